/** What a check here expects of a fixture stays true for good. A check for a later kind of record asks its notes first. */

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect, eventually } from "../support/client.ts";
import { startNode } from "../support/node.ts";
import { writeFiles } from "../support/project.ts";
import { millrace } from "../support/runtime.ts";
import { startSmtp } from "../support/smtp-server.ts";
import { visitor } from "../support/visitor.ts";
import { AWKWARD, DUMP, FIXTURES, FOLDER, LARGE_INPUT, MILLRACE_SECRET_KEY, PASSWORD } from "./fixture.ts";
import { addRow } from "./project.ts";
import { contentOf, loadSql, unpackFolder } from "./unpack.ts";

const withoutData = (fixture) => unpackFolder(fixture, "--exclude=./data");

const FORMS = {
  "data folder": async (fixture) => ({ folder: unpackFolder(fixture) }),
  "PostgreSQL database": async (fixture) => ({
    folder: withoutData(fixture),
    env: { MILLRACE_SECRET_KEY, MILLRACE_DATABASE: await loadSql(fixture) },
  }),
  async dump(fixture) {
    const [folder, env] = [withoutData(fixture), { MILLRACE_SECRET_KEY }];
    expect(await millrace(["restore", "-", folder], { env, stdin: contentOf(fixture, DUMP) })).toMatchObject({
      code: 0,
    });
    return { folder };
  },
};

const fixtures = readdirSync(FIXTURES).filter((name) => existsSync(join(FIXTURES, name, FOLDER)));
const cases = fixtures.flatMap((fixture) => Object.keys(FORMS).map((form) => [form, fixture]));

test.each(cases)("the %s of %s opens whole, and its work goes on", async (form, fixture) => {
  const node = await startNode(await FORMS[form](fixture));
  const notes = (await itemsOf(node, "/jobs?queue=notes"))[0].output;
  for (const check of [definitions, access, jobs, rules, backups, reports, waitingWork, mail]) await check(node, notes);
  expect(node.printed.stdout).not.toContain('"level":"error"');
});

const itemsOf = async (node, path) => (await node.get(path)).items;
const finds = (node, text, jobId) =>
  eventually(async () => expect(await itemsOf(node, `/backups?q=${text}`)).toMatchObject([{ jobId }]));
async function download(node, path) {
  return (await fetch(`${node.url}/api/v1${path}`, { headers: { authorization: `Bearer ${node.token}` } })).text();
}

async function definitions(node) {
  // The file, which does not pause it, has been applied again by this start.
  expect(await itemsOf(node, "/queues/held/versions")).toMatchObject([
    { version: 2, source: "api", spec: { enabled: false } },
    { version: 1, source: "file" },
  ]);
  expect((await node.get("/providers/corp")).spec.clientSecret).toEqual({ secret: "named" });
  expect((await node.get("/services/generalMain")).status.stoppedBy).toBe("generalMain");
  expect((await node.get("/services/hourly")).status.lastSuccess).toEqual(expect.any(String));
}

async function access(node, { token, firstAuditKey }) {
  const browser = visitor(node.url);
  await browser.signIn("operator", PASSWORD);
  expect(await browser.role()).toBe("operator");
  expect(await connect(node.url, token).get("/me")).toMatchObject({ role: "trigger", activities: ["core.echo"] });
  expect(await itemsOf(node, "/audit?action=createUser")).toHaveLength(1);
  const verdict = await node.get(`/audit/verify${firstAuditKey ? `?trust=${firstAuditKey}` : ""}`);
  expect([verdict.seals > 0, verdict.findings]).toEqual([true, []]);
}

async function jobs(node, { succeeded, broken, locked, cancelled, scheduled }) {
  expect((await node.request("GET", `/jobs/${succeeded}`)).text).toContain(`"output":${AWKWARD}`);
  const repeat = `{"activity":"core.echo","input":${AWKWARD},"idempotencyKey":"once"}`;
  expect((await node.request("POST", "/jobs", repeat)).body.id).toBe(succeeded);
  expect((await node.get(`/jobs/${cancelled}`)).state).toBe("cancelled");
  expect(await node.get(`/jobs/${scheduled}`)).toMatchObject({
    state: "scheduled",
    deadline: "2099-01-01T01:00:00.000Z",
  });
  expect((await node.get("/queues/held")).status.counts).toMatchObject({ queued: 5, cancelled: 1 });
  expect(await itemsOf(node, `/jobs/${broken}/attempts`)).toMatchObject([{ error: { message: "not mended" } }]);
  expect(await itemsOf(node, `/jobs/${broken}/logs`)).toMatchObject([{ message: "counted", fields: { runs: 1 } }]);
  expect(await node.get(`/jobs/${locked}/why`)).toMatchObject({ reason: "locked", holder: broken });
}

async function rules(node, { ofRule }) {
  expect((await node.get("/rules/yearly")).status).toMatchObject({ nextRunAt: "2099-01-02T08:00:00.000Z", running: 1 });
  expect(await itemsOf(node, "/rules/yearly/occurrences")).toMatchObject([{ reason: "manual", jobId: ofRule }]);
  const taken = await itemsOf(node, "/rules/statements/files");
  expect(taken.map(({ name, state }) => `${name} ${state}`).sort()).toEqual(["1_a.txt done", "1_b.txt done"]);
  writeFiles(node.folder, { "inbox/3_a.txt": "a", "inbox/3_b.txt": "b" });
  await eventually(async () => {
    // By hand too, since no schedule is due while the clock shows a time before the fixture's.
    await node.request("POST", "/rules/statements/run", {});
    expect(await itemsOf(node, "/jobs?rule=statements&state=succeeded")).toMatchObject([
      { output: { day: "3" } },
      { output: { day: "1" } },
    ]);
  });
}

async function backups(node, { converted, large }) {
  expect(await download(node, `/jobs/${converted}/backup`)).toBe("OrderNo;Qty\nPO-4711;2\nPO-4712;many\n");
  expect((await download(node, `/jobs/${large}/backup`)) === LARGE_INPUT).toBe(true);
  await node.post("/services/fulltext/resume");
  await finds(node, "po-4711", converted);
  await finds(node, "po-large", large);

  expect(await itemsOf(node, `/jobs/${converted}/rejected`)).toMatchObject([{ line: 3, phase: "map" }]);
  await node.put("/profiles/orders", { receive: { channel: "http" }, parse: { format: "csv" } });
  const { id } = await node.reach((await node.post(`/jobs/${converted}/replay`)).id, "succeeded");
  expect(JSON.parse(await download(node, `/jobs/${id}/result`))).toEqual([{ OrderNo: "PO-4712", Qty: "many" }]);

  await addRow(node, 2);
  await eventually(async () => {
    const inputs = (await itemsOf(node, "/backups?profile=rows")).map(({ jobId }) =>
      download(node, `/jobs/${jobId}/backup`),
    );
    expect((await Promise.all(inputs)).map((text) => JSON.parse(text))).toEqual([[{ id: 2 }], [{ id: 1 }]]);
  });
}

async function reports(node) {
  expect(JSON.stringify(await itemsOf(node, "/alerts"))).toContain("not mended");
  expect(await itemsOf(node, "/deferred")).toMatchObject([{ action: "cancel", state: "succeeded", done: 1 }]);
}

async function waitingWork(node, { broken, locked, queued, run, ofRule, large }) {
  writeFiles(node.folder, { mended: "" });
  await node.post(`/jobs/${broken}/retry`);
  await node.post("/queues/held/resume");
  const outputOf = async (id) => (await node.reach(id, "succeeded")).output;
  expect(await outputOf(broken)).toEqual({ first: 1, runs: 2 });
  await outputOf(locked);
  const secrets = (await outputOf(queued)).map((text) => [...text].reverse().join(""));
  expect(secrets).toEqual(["an inline value", "a named secret", "of the configuration"]);
  expect(await outputOf(ofRule)).toBe("of the rule");
  expect((await outputOf(large)).counts.bytesRead).toBe(LARGE_INPUT.length);
  expect(await outputOf(run)).toEqual({ load: [2, 4], report: { print: 6 } });
  const again = await node.post("/flows/closing/runs", { input: { parts: [] }, batch: { key: "january" } });
  expect(again).toMatchObject({ batchId: 1, revisionId: 2 });
}

async function mail(node) {
  const { host, port, received } = await startSmtp();
  await node.run("kept.mail", { key: "sent" });
  await node.put("/settings", { smtp: { host, port } });
  await eventually(async () => expect(await itemsOf(node, "/mail?state=pending")).toEqual([]));
  expect(received).toMatchObject([{ subject: "pending", attachments: [{ filename: "a.txt" }] }]);
}
