import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { connect, eventually } from "../../support/client.ts";
import { shareNode, startNode } from "../../support/node.ts";
import { millrace } from "../../support/runtime.ts";
import { newToken } from "../../support/visitor.ts";
import { newQueue } from "../api/trial.ts";
import { runCycle } from "../services/project.ts";

const node = await shareNode(afterAll);
const cli = (...words) => millrace(words, { cwd: node.folder });

async function backlog(on, count) {
  const queue = await newQueue(on, { enabled: false });
  await on.post("/jobs/batch", { jobs: Array(count).fill({ activity: "core.echo", queue }) });
  return { queue, counts: async (via = on) => (await via.get(`/queues/${queue}`)).status.counts };
}

test("a bulk change is counted first, followed to its end, and leaves later jobs alone", async () => {
  const { queue, counts } = await backlog(node, 2500);
  const start = (action, state, ...more) =>
    cli("deferred", "start", action, "--queue", queue, "--state", state, ...more);
  expect((await start("cancel", "queued", "--count")).stdout).toBe("2500\n");

  await node.post("/services/deferred/stop");
  const first = await node.post("/deferred", { action: "cancel", filter: { queue, state: "queued" } });
  const unwanted = await node.post("/deferred", { action: "retry", filter: { queue, state: "cancelled" } });
  expect(first).toMatchObject({ state: "queued", total: 2500, done: 0, by: "admin-token" });
  expect(await node.post(`/deferred/${unwanted.id}/cancel`)).toMatchObject({ state: "cancelled" });
  await node.enqueue("core.echo", {}, { queue });
  await node.post("/services/deferred/resume");

  await cli("deferred", "follow", first.id);
  expect(await start("delete", "cancelled")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("succeeded: 2,500 of 2,500 jobs"),
  });
  expect(await counts()).toMatchObject({ queued: 1, cancelled: 0 });
  const viewer = connect(node.url, (await newToken(node, "viewer")).token);
  expect(await viewer.get(`/deferred/${first.id}`)).toMatchObject({ state: "succeeded", done: 2500, filter: null });
});

test.each([
  [{ action: "cancle", filter: {} }, 'action: "cancle" is unknown. Did you mean "cancel"?'],
  [{ action: "retry", filter: { state: "queued" } }, "filter.state: must be one of: broken, cancelled"],
  [{ action: "cancel", filter: { state: "queued", queue: "standrd" } }, 'filter.queue: "standrd" is unknown'],
])("the change %j is refused", async (asked, detail) => {
  const { status, body } = await node.request("POST", "/deferred", asked);
  expect([status, body.detail]).toEqual([422, expect.stringContaining(detail)]);
});

test("a bulk change goes on after its node was killed, and counts each job once", async () => {
  const first = await startNode();
  const { queue, counts } = await backlog(first, 10_000);
  const { id } = await first.post("/deferred", { action: "cancel", filter: { queue, state: "queued" } });
  while ((await first.get(`/deferred/${id}`)).done === 0);
  await first.stop("SIGKILL");
  const second = await startNode({ folder: first.folder });
  await eventually(async () =>
    expect(await second.get(`/deferred/${id}`)).toMatchObject({ state: "succeeded", done: 10_000 }),
  );
  expect(await counts(second)).toMatchObject({ queued: 0, cancelled: 10_000 });
});

test("`audit verify` passes what transactionLog has sealed, and names an entry that was changed", async () => {
  await node.put("/queues/sealed", {});
  const [entry] = (await node.get("/audit?target=/queues/sealed")).items;
  await runCycle(node, "transactionLog");
  expect(await cli("audit", "verify")).toMatchObject({ code: 0, stdout: expect.stringContaining("is intact") });

  const data = join(node.folder, "data");
  const day = `${entry.at.slice(0, 10)}.ndjson`;
  const file = join(
    data,
    readdirSync(data, { recursive: true }).find((path) => path.endsWith(day)),
  );
  writeFileSync(file, readFileSync(file, "utf8").replace("/queues/sealed", "/queues/other"));
  expect(await cli("audit", "verify")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`${day}: entry ${entry.id} was changed`),
  });
});
