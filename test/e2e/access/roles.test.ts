import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { listen, newToken, newUser, visitor } from "../../support/visitor.ts";
import { files, newQueue, refusal, whyIs } from "../api/trial.ts";
import { EXPECTED_ROLES } from "./expected-roles.ts";

const PRIVATE = "private-matter";
const node = await shareNode(afterAll, {
  files: { ...files, "plugins/faulty.ts": `throw new Error("${PRIVATE}");` },
  args: ["--node-name", "real"],
});
const ROLES = ["admin", "operator", "viewer", "trigger"];
const operations = Object.entries((await node.get("/openapi.json")).paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ path, method: method.toUpperCase(), ...operation })),
);

test("the document declares the expected roles for every operation", () => {
  const declared = operations.map(({ operationId, security, "x-roles": roles }) => [
    operationId,
    security?.length === 0 ? ["open"] : roles,
  ]);
  expect(Object.fromEntries(declared)).toEqual(EXPECTED_ROLES);
});

test("every operation lets in its roles and no other, before it reads the request or looks anything up", async () => {
  const callers = [{ role: undefined, headers: {} }];
  for (const role of ROLES) {
    const person = visitor(node.url);
    await person.signIn(await newUser(node, { role }));
    callers.push({ role, headers: { authorization: `Bearer ${(await newToken(node, role)).token}` } });
    callers.push({ role, headers: { cookie: person.cookieHeader(), origin: node.url } });
  }
  await node.put("/queues/real", {});
  const real = { id: (await node.run("core.echo")).id, name: "real", n: 1 };
  const unreal = { id: 987654321, name: "unreal", n: 987654321 };

  for (const { operationId, method, path } of operations) {
    const allowed = EXPECTED_ROLES[operationId] ?? [];
    for (const { role, headers } of callers) {
      async function ask(values, query, body) {
        const url = node.url + path.replace(/\{(\w+)\}/g, (_all, name) => values[name]) + query;
        const answer = await fetch(url, { method, headers, body: method === "GET" ? undefined : body });
        return { status: answer.status, text: await answer.text() };
      }
      const who = `${operationId} as ${role} with ${Object.keys(headers)}`;
      // A request that is wrong in every way, so that it changes nothing where it is let in.
      const faulty = await ask(unreal, "?twice=1&twice=2", "{");
      if (allowed.includes("open") || allowed.includes(role)) expect(faulty.status, who).toBe(422);
      else {
        expect(faulty.status, who).toBe(role ? 403 : 401);
        expect(await ask(unreal, "", "{}"), who).toEqual(faulty);
        expect(await ask(real, "", "{}"), who).toEqual(faulty);
      }
    }
  }
}, 180_000);

test("the metrics are for every role but a trigger", async () => {
  const statuses = [(await fetch(`${node.url}/metrics`)).status];
  for (const role of ROLES) {
    const headers = { authorization: `Bearer ${(await newToken(node, role)).token}` };
    statuses.push((await fetch(`${node.url}/metrics`, { headers })).status);
  }
  expect(statuses).toEqual([401, 200, 200, 200, 403]);
});

test("no answer, event or metric shows a viewer an input, an output, a log, an error or a lock key", async () => {
  const [viewer, operator] = [await newToken(node, "viewer"), await newToken(node, "operator")];
  const headers = { authorization: `Bearer ${viewer.token}` };
  const stream = await listen(node.url, headers);
  await node.put(`/contexts/${PRIVATE}`, {});
  const broken = await node.run("trial.fail", { message: PRIVATE }, { lockKey: PRIVATE });
  const ids = [
    broken.id,
    await node.enqueue("core.echo", PRIVATE, { lockKey: PRIVATE }),
    (await node.run("core.echo", PRIVATE)).id,
    (await node.run("trial.log", { lines: [PRIVATE] })).id,
  ];
  const reads = operations.filter(({ method, operationId }) => method === "GET" && operationId !== "streamEvents");
  const paths = new Set(
    reads.flatMap(({ path }) =>
      ids.map((id) =>
        path
          .slice(7)
          .replace("{id}", id)
          .replace(/\{\w+\}/g, "1"),
      ),
    ),
  );
  async function revealing(caller) {
    const found = new Set();
    for (const path of paths)
      if ((await caller.request("GET", path)).text.includes(PRIVATE)) found.add(path.replace(/\d+/, "N"));
    return [...found];
  }
  expect(await revealing(viewer)).toEqual([]);
  expect(await revealing(operator)).toEqual(
    expect.arrayContaining(["/jobs", "/jobs/N", "/jobs/N/attempts", "/jobs/N/logs", "/jobs/N/why", "/plugins"]),
  );
  expect(await viewer.get(`/jobs/${broken.id}?wait=1s`)).toMatchObject({
    state: "broken",
    withheld: true,
    error: null,
  });
  expect((await viewer.get("/plugins")).items).toContainEqual(
    expect.objectContaining({ name: "faulty", state: "failed" }),
  );

  const queue = await newQueue(node);
  await eventually(() => expect(stream.text()).toContain(queue));
  expect(stream.text() + (await (await fetch(`${node.url}/metrics`, { headers })).text())).not.toContain(PRIVATE);
});

test("a trigger starts only what it was granted, by any route", async () => {
  const trigger = await newToken(node, "trigger", { activities: ["core.echo"] });
  expect(await trigger.run("core.echo", 7)).toMatchObject({ output: 7, owner: `token:${trigger.id}` });
  refusal(await trigger.request("POST", "/jobs", { activity: "trial.fail" }), 403, "activity");
  refusal(await trigger.request("POST", "/activities/trial.fail/jobs", {}), 403, "activity");
  const jobs = [{ activity: "core.echo" }, { activity: "trial.fail" }];
  refusal(await trigger.request("POST", "/jobs/batch", { jobs }), 403, "jobs.1.activity");
  expect((await trigger.get("/jobs")).items).toHaveLength(1);
});

test("to a trigger, another's job is one that does not exist", async () => {
  const [one, other] = [await newToken(node, "trigger", { activities: ["core.*"] }), await newToken(node, "trigger")];
  const { id } = await one.run("core.echo");
  for (const below of ["", "?wait=1s", "/attempts", "/logs", "/why"]) {
    await one.get(`/jobs/${id}${below}`);
    const [hidden, missing] = [
      await other.request("GET", `/jobs/${id}${below}`),
      await other.request("GET", `/jobs/987654321${below}`),
    ];
    expect(refusal(hidden, 404)).toBe(refusal(missing, 404).replace("987654321", id));
  }
  for (const query of ["", "?state=succeeded", "?activity=core.echo", "?queue=standard", "?queue=standrd"])
    expect((await other.get(`/jobs${query}`)).items).toEqual([]);
});

test("no refusal and no `why` tells a trigger of other activities, queues, contexts or jobs", async () => {
  const trigger = await newToken(node, "trigger", { activities: ["core.*"] });
  await node.put("/queues/payroll", { activity: "trial.divide" });
  await node.put("/contexts/payroll", {});
  for (const near of [{ activity: "core.ech" }, { queue: "payrol" }, { queue: "payroll" }, { context: "payrol" }]) {
    const { status, body } = await trigger.request("POST", "/jobs", { activity: "core.echo", ...near });
    expect([403, 422]).toContain(status);
    expect(body.detail).not.toMatch(/Did you mean|trial/);
  }
  const holder = await node.run("trial.fail", {}, { lockKey: "shared" });
  const id = await trigger.enqueue("core.echo", 1, { lockKey: "shared" });
  expect((await whyIs(node, id, "locked")).holder).toBe(holder.id);
  expect(await trigger.get(`/jobs/${id}/why`)).toEqual({
    reason: "locked",
    message: expect.not.stringMatching(/\d|trial/),
  });
});

test("one caller's idempotency key never returns another's job, or tells that it is taken", async () => {
  const person = visitor(node.url);
  await person.signIn(await newUser(node));
  const namesakes = [await newToken(node, "operator"), await newToken(node, "operator")];
  const callers = [node, person, ...namesakes, await newToken(node, "trigger", { activities: ["core.echo"] })];
  const enqueue = async (caller, input) => {
    const answer = await caller.request("POST", "/jobs", {
      activity: "core.echo",
      input,
      idempotencyKey: `order-${typeof input}`,
    });
    expect(answer.status, answer.text).toBe(202);
    return answer.body.id;
  };
  const ids = await Promise.all(callers.map((caller) => enqueue(caller, "same")));
  expect(new Set(ids).size).toBe(callers.length);
  expect(await Promise.all(callers.map((caller) => enqueue(caller, "same")))).toEqual(ids);
  for (const [input, caller] of callers.entries()) await enqueue(caller, input);
});
