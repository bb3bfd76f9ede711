import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { feed } from "../../support/hooks.ts";
import { shareNode } from "../../support/node.ts";
import { newToken, newUser, PASSWORD, visitor } from "../../support/visitor.ts";
import { postPlugin } from "../alerts/post-plugin.ts";
import { files, refusal } from "./trial.ts";

const node = await shareNode(afterAll, {
  files: { ...files, ...postPlugin },
  args: ["--node-name", "described"],
  env: { MILLRACE_SECRET_KEY: "k".repeat(32) },
});
// The settings below get random hosts, which nothing may call; and a deferred change must stay to be cancelled.
for (const sid of ["mailSender", "systemAlert", "deferred"]) await node.post(`/services/${sid}/disable`);
const document = await node.get("/openapi.json");
const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    path: path.slice("/api/v1".length),
    method: method.toUpperCase(),
    ...operation,
  })),
);
const answering = operations.filter(({ operationId }) => !operationId.startsWith("stream"));
const ajv = new Ajv2020({ validateFormats: false, allowUnionTypes: true, keywords: ["x-secret"] });

function expectAsDescribed({ responses }, { status, headers, body, text }) {
  const { content } = status < 400 ? responses[status] : document.components.responses.Problem;
  if (!content) return expect(text).toBe("");
  expect(ajv.validate(content[headers.get("content-type")].schema, body) || ajv.errorsText(), text.slice(0, 500)).toBe(
    true,
  );
}

test("the document is valid OpenAPI 3.1, and no two operations share an id", async () => {
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
});

test("every operation refuses a missing or wrong token before it looks at anything else", async () => {
  const wrong = [
    "",
    node.token,
    `Basic ${node.token}`,
    `Bearer ${node.token}x`,
    `Bearer ${"x".repeat(node.token.length)}`,
  ];
  for (const { method, path } of [
    ...operations.filter(({ security }) => !security),
    { method: "GET", path: "/unknown" },
  ]) {
    for (const authorization of wrong) {
      const answer = await node.request(method, `${path.replace(/\{\w+\}/g, "1")}?token=${node.token}`, undefined, {
        authorization,
      });
      refusal(answer, 401);
      expect(answer.headers.get("www-authenticate")).toBe("Bearer");
    }
  }
});

/** These have only one side to record. Any other change must have both. */
const NO_BEFORE =
  /^(create|enqueue|restartJob$|replayJob|rebuild|reload|startRun|runRule|signIn|applyDefinitions|changeOwnPassword|rotateSecretKey)/;
const NO_AFTER = /^(delete|revoke|removeJob$|signOut)/;

async function expectAudited({ operationId, path }, name, since) {
  const [entry] = (await node.get("/audit?limit=1")).items;
  expect(entry, operationId).toMatchObject({ action: operationId, by: { name }, node: "described" });
  expect(entry.target, operationId).toMatch(new RegExp(`^/(${path.split("/")[1]}|jobs|queues|users|tokens)\\b`));
  expect(Math.abs(Date.parse(entry.at) - since), operationId).toBeLessThan(60_000);
  if (!NO_BEFORE.test(operationId)) expect(entry.before, operationId).not.toBeNull();
  if (!NO_AFTER.test(operationId)) expect(entry.after, operationId).not.toBeNull();
}

test("every operation takes and answers what the document says, and every change is audited", async () => {
  const admin = await newUser(node, { role: "admin" });
  const [browser, leaving] = [visitor(node.url), visitor(node.url)];
  for (const each of [browser, leaving]) await each.signIn(admin);
  const token = await newToken(node, "viewer", { name: admin });
  const withToken = { request: () => visitor(node.url).signInWith(token.token) };
  // It leads to this node, which is no provider.
  const provider = { issuer: node.url, clientId: "a", clientSecret: { secret: "described" } };
  const { id } = await node.run("trial.flaky", { failures: 0 });
  const broken = (await node.run("trial.fail")).id;
  const waiting = await node.enqueue("core.echo", 1, { delay: "1h" });
  const rule = { schedule: { type: "daily", from: "08:00" }, validFrom: "2999-01-01", task: { activity: "core.echo" } };
  const flow = { steps: { one: { activity: "core.echo", forEach: [1] } } };
  for (const name of ["described", "spare"]) await node.put(`/flows/${name}`, flow);
  await node.put("/flows/failing", { steps: { one: { activity: "trial.fail", input: {} } } });
  const brokenRun = { id: (await node.post("/flows/failing/runs?wait=50s")).id };
  const service = { activity: "core.echo", every: "1d", servers: ["elsewhere"] };
  for (const name of ["described", "spare"]) await node.put(`/services/${name}`, service);
  await node.run("post.send", { mails: [{ to: "ann@example.com", subject: "described" }] });
  await node.run("post.send", { mails: [], fail: true });
  const alert = await eventually(async () => ({
    id: (await node.get("/alerts")).items.find(({ subject }) => subject === "post.send").id,
  }));
  const change = { action: "remove", filter: { state: "cancelled" } };
  const first = { id: (await node.post("/deferred", change)).id };
  const watched = { paths: [{ directory: "plugins" }], settle: "0s" };
  await node.put("/rules/watching", { ...rule, files: watched });
  await node.post("/rules/watching/run");
  const profile = { receive: { channel: "http" }, parse: { format: "ndjson" }, onRecordError: "reject" };
  for (const name of ["described", "spare"]) await node.put(`/profiles/${name}`, profile);
  const converted = { id: (await feed(node, "described", "1\n{")).id };
  const calls = {
    ...Object.fromEntries(
      ["getMail", "retryMail", "cancelMail", "getDeferred", "cancelDeferred"].map((id) => [id, [first]]),
    ),
    ...{ getAlert: [alert], dismissAlert: [alert], countDeferred: [{}, change], createDeferred: [{}, change] },
    saveProfile: [{}, { ...profile, description: "Described" }],
    deleteProfile: [{ name: "spare" }],
    previewProfileDraft: [{}, { spec: profile, sample: "1" }],
    restartJob: [{ id: (await feed(node, "described", "1")).id }],
    restartJobs: [{}, { profile: "described", confirm: "1" }],
    ...Object.fromEntries(["getProfileJob", "listRejectedRecords", "replayJob"].map((id) => [id, [converted]])),
    saveFlow: [{}, { ...flow, description: "Described" }],
    deleteFlow: [{ name: "spare" }],
    startRun: [{ query: "?wait=50s" }, { batch: { key: "described" } }],
    ...Object.fromEntries(["getRun", "listRunSteps", "resumeRun", "cancelRun"].map((id) => [id, [brokenRun]])),
    saveRule: [{}, { ...rule, group: "described" }],
    deleteRule: [{ name: "spare" }],
    runRule: [{}, { confirmed: true }],
    previewFiles: [{}, { files: watched }],
    listProcessedFiles: [{ name: "watching" }],
    deleteProcessedFile: [{ name: "watching", id: (await node.get("/rules/watching/files")).items[0].id }],
    previewSchedule: [{}, { schedule: rule.schedule }],
    saveCalendar: [{}, { dates: ["2027-12-24"] }],
    previewCalendar: [{}, { dates: ["2027-12-24"] }],
    deleteCalendar: [{ name: "spare" }],
    enqueueJob: [{}, { activity: "core.echo", priority: 1, delay: "1s" }],
    enqueueInput: [{ name: "core.echo", query: "?wait=50s" }, [1]],
    enqueueJobs: [{}, { jobs: [{ activity: "core.echo" }] }],
    listAttempts: [{ id: broken }],
    removeJob: [{ id: (await node.run("core.echo")).id }],
    cancelJob: [{ id: waiting }],
    retryJob: [{ id: broken }, { input: {} }],
    retryJobs: [{}, { state: "cancelled" }],
    cancelJobs: [{}, { state: "scheduled" }],
    removeJobs: [{}, { state: "cancelled" }],
    saveQueue: [{}, { rate: { limit: 1, per: "1s" }, extensions: [] }],
    deleteQueue: [{ name: "spare" }],
    saveContext: [{}, { plugins: ["core"], hosts: ["*"] }],
    deleteContext: [{ name: "spare" }],
    getPlugin: [{ name: "trial" }],
    reloadPlugins: [],
    switchPlugin: [{ name: "trial" }, { background: true }],
    signIn: [{}, { name: admin, password: PASSWORD }],
    signInByToken: [{ by: withToken }],
    signOut: [{ by: leaving }],
    changeOwnPassword: [{}, { current: PASSWORD, password: `${PASSWORD} staple` }],
    createUser: [{}, { name: "described", role: "viewer" }],
    changeUser: [{}, { role: "trigger", activities: ["core.*"] }],
    createToken: [{}, { name: "described", role: "viewer", expiresIn: "1d" }],
    getToken: [{ id: token.id }],
    rotateToken: [{ id: token.id }],
    revokeToken: [{ id: (await newToken(node, "viewer")).id }],
    saveProvider: [{}, { ...provider, label: "Described" }],
    deleteProvider: [{ name: "spare" }],
    saveService: [{}, { ...service, window: { all: { from: "08:00" } } }],
    deleteService: [{ name: "spare" }],
    saveThrottle: [{}, { simulate: false }],
    saveSettings: [{}, { alerts: { to: "ann@example.com" } }],
    saveSecret: [{}, { value: "described" }],
    applyDefinitions: [
      {},
      {
        documents: [
          { kind: "queue", name: "filed" },
          { kind: "none", name: "a" },
        ],
      },
    ],
  };
  for (const name of ["described", "spare"]) await node.put(`/queues/${name}`, {});
  await node.put("/secrets/described", { value: "described" });
  for (const name of ["described", "spare"]) await node.put(`/contexts/${name}`, {});
  for (const name of ["described", "spare"]) await node.put(`/providers/${name}`, provider);
  for (const name of ["described", "spare"]) await node.put(`/rules/${name}`, rule);
  for (const name of ["described", "spare"]) await node.put(`/calendars/${name}`, {});
  for (const operation of answering) {
    const [given, body] = calls[operation.operationId] ?? [];
    const values = { id, name: "described", n: 1, query: "", by: browser, ...given };
    const path = operation.path.replace(/\{(\w+)\}/g, (_all, name) => values[name]) + values.query;
    const since = Date.now();
    const answer = await values.by.request(operation.method, path, body);
    expect(answer.status, `${operation.operationId}: ${answer.text.slice(0, 500)}`).toBeLessThan(400);
    expectAsDescribed(operation, answer);
    if (body) expect(ajv.validate(operation.requestBody.content["application/json"].schema, body)).toBe(true);
    if (operation.method !== "GET" && !/^(preview|count)/.test(operation.operationId))
      await expectAudited(operation, admin, since);
  }
});

const AWKWARD = [
  "",
  " ",
  "\0",
  "\ud800",
  "__proto__",
  "constructor",
  "%",
  "'",
  "a".repeat(300),
  "-1",
  "1e9",
  "2147483648",
  "999999999999999",
  "9".repeat(20),
  "0ms",
  "36500d",
  "0000-01-01T00:00:00+23:59",
];
const text = fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: "binary", maxLength: 8 }));
const junk = fc.oneof(text, fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(2 ** 31, 2 ** 53 - 1, 1e20, -1, 0.5));
const mostly = (arbitrary, other) => fc.oneof({ arbitrary, weight: 6 }, { arbitrary: other, weight: 1 });
const LIKELY = {
  activity: ["core.echo", "trial.divide", "trial.fail"],
  queue: ["standard", "system", "fuzzed"],
  name: ["standard", "fuzzed", "core.echo", "settings", "described"],
  kind: ["queue", "settings"],
  runAt: ["2001-01-01T00:00:00Z", "2099-01-01T00:00:00.123456789+14:00"],
  wait: ["1ms"],
  // Hashing a hundred passwords would take half a minute.
  password: ["short"],
  Origin: [node.url],
};

/** Values that mostly fit a schema, so that they get past the first check and meet the later ones. */
function near(schema, name) {
  const fitting = () => {
    if (LIKELY[name] ?? schema.enum) return fc.constantFrom(...(LIKELY[name] ?? schema.enum));
    if (schema.format === "millrace-duration") return fc.constantFrom("1ms", "1.5s", "365d", "36500d");
    if (schema.properties) {
      const fields = Object.entries(schema.properties).map(([field, inner]) => [field, near(inner, field)]);
      return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
    }
    if (schema.type === "array") return fc.array(near(schema.items, ""), { maxLength: 3 });
    if (schema.type === "boolean") return fc.boolean();
    // A queue with the greatest `threads.min` would keep all of the node's threads alive.
    if (name === "min") return fc.constant(0);
    if (schema.maximum !== undefined) return fc.constantFrom(schema.minimum, 1, schema.maximum);
    return schema.type === "string" ? fc.oneof(fc.nat(12).map(String), text) : junk;
  };
  return mostly(fitting(), junk);
}

const inUrl = (value) => encodeURIComponent((typeof value === "string" ? value : JSON.stringify(value)).toWellFormed());

test("no caller's mistake is a 500, on any operation", { timeout: 300_000 }, async () => {
  for (const operation of answering) {
    const { method, parameters, requestBody } = operation;
    const among = (place) =>
      Object.fromEntries(
        parameters.filter((each) => each.in === place).map(({ name, schema }) => [name, near(schema, name)]),
      );
    const requests = fc.record({
      path: fc.record(among("path")),
      query: fc.record(among("query"), { requiredKeys: [] }),
      headers: fc.record(among("header"), { requiredKeys: [] }),
      body: requestBody
        ? mostly(
            near(Object.values(requestBody.content)[0].schema, "").map((value) => JSON.stringify(value)),
            fc.uint8Array(),
          )
        : fc.constant(undefined),
    });
    const check = async ({ path, query, headers, body }) => {
      const filled = operation.path.replace(/\{(\w+)\}/g, (_all, name) => inUrl(path[name]));
      const search = Object.entries(query)
        .map(([name, value]) => `${name}=${inUrl(value)}`)
        .join("&");
      const sent = Object.fromEntries(
        Object.entries(headers).map(([name, value]) => [name, value === node.url ? value : inUrl(value)]),
      );
      const answer = await node.request(method, `${filled}?${search}`, body, sent);
      expect(answer.status, `${method} ${filled}?${search}`).toBeLessThan(500);
      expectAsDescribed(operation, answer);
    };
    // An operation that takes nothing, such as the reload of all plugins, has only one request to try.
    const numRuns = requestBody ? 100 : parameters.length > 0 ? 30 : 1;
    await fc.assert(fc.asyncProperty(requests, check), { seed: 7, numRuns, endOnFailure: true });
  }
  expect(node.printed.stdout).not.toContain('"level":"error"');
  expect((await fetch(`${node.url}/healthz`)).status).toBe(200);
});
