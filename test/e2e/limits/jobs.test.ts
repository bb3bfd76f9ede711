import { afterAll, expect, test } from "vitest";
import { startNode } from "../../support/node.ts";
import { makeProject } from "../../support/project.ts";
import { spawnMillrace } from "../../support/runtime.ts";
import { allPages, newQueue, refusal, times } from "../api/trial.ts";
import { cappedNode, heapOf, MB } from "./capped.ts";

const files = {
  "plugins/much.ts": `
    import { definePlugin, PermanentError } from "@millrace/sdk";

    /** As JSON, it has that many bytes. */
    const text = (bytes) => "x".repeat(bytes - 2);
    const runs = {
      output: ({ bytes }) => text(bytes),
      step: async ({ bytes }, job) => void (await job.step("a", () => text(bytes))),
      state: ({ bytes }, job) => job.state.set("a", text(bytes)),
      progress: ({ bytes }, job) => job.progress(text(bytes)),
      name: ({ bytes }, job) => job.step("x".repeat(bytes), () => 1),
      nested: ({ bytes }) => JSON.parse("[".repeat(bytes) + "]".repeat(bytes)),
      log({ lines, length }, job) {
        for (let line = 0; line < lines; line++) job.log.info("x".repeat(length));
      },
      fail() {
        throw new PermanentError(text(5_000_000));
      },
      spread({ jobs, bytes, queue }, job) {
        for (let made = 0; made < jobs; made++) job.enqueue("core.echo", text(bytes), { queue });
      },
    };
    export default definePlugin({
      name: "much",
      activities: Object.fromEntries(Object.entries(runs).map(([name, run]) => [name, { run }])),
    });`,
};
const node = await cappedNode(afterAll, { files });

test.each([
  ["output", 10 * MB],
  ["step", MB],
  ["state", MB / 4],
  ["progress", 4096],
  ["name", 256],
  ["nested", 200],
])("%s: a job may go up to %i, and breaks past that", async (activity, bytes) => {
  expect((await node.run(`much.${activity}`, { bytes })).state).toBe("succeeded");
  const { state, attempts, error } = await node.run(`much.${activity}`, { bytes: bytes + 1 });
  expect([state, attempts, error.message]).toEqual(["broken", 1, expect.stringContaining(String(bytes))]);
});

test.each([
  [1_000_000, 1, 10_000],
  [2000, 100_000, 625],
])("of %i log lines of %i characters %i are kept, and the job goes on", async (lines, length, kept) => {
  const { id, state } = await node.run("much.log", { lines, length });
  const log = await allPages(node, `/jobs/${id}/logs?order=oldest`);
  expect([state, log.length, log.at(-1).message]).toEqual([
    "succeeded",
    kept + 1,
    expect.stringContaining("log is full"),
  ]);
  expect(log[0].message.split("…")[0]).toHaveLength(Math.min(length, 16_000));
});

test("a huge error is cut", async () => {
  const { error } = await node.run("much.fail");
  expect([error.message, error.stack].map((text) => text.split("…")[0].length)).toEqual([8000, 16_000]);
});

test("a job may enqueue 100,000 others", async () => {
  const queue = await newQueue(node, { enabled: false });
  expect((await node.run("much.spread", { jobs: 100_000, bytes: 10, queue })).state).toBe("succeeded");
  expect((await node.get(`/queues/${queue}`)).status.counts.queued).toBe(100_000);
});

test("a job may enqueue others of nearly 100 MB together, given a heap of 512 MB", async () => {
  const node = await startNode({ files, env: heapOf(512) });
  const queue = await newQueue(node, { enabled: false });
  expect((await node.run("much.spread", { jobs: 95, bytes: MB, queue })).state).toBe("succeeded");
});

test.each([
  ["small jobs", 10],
  ["large jobs", MB],
])("a job that enqueues %s without end breaks, and adds none", async (_what, bytes) => {
  const queue = await newQueue(node, { enabled: false });
  const { state, error } = await node.run("much.spread", { jobs: 1e12, bytes, queue });
  expect([state, error.message]).toEqual(["broken", expect.stringContaining("may enqueue 100000 others")]);
  expect((await node.get(`/jobs?queue=${queue}`)).items).toEqual([]);
});

test.each([
  ["idempotencyKey", "k".repeat(256), "k".repeat(257)],
  ["lockKey", "k".repeat(256), "k".repeat(257)],
  ["delay", "36500d", "36501d"],
])("a job's %s is taken at its limit, and refused past it", async (field, most, more) => {
  await node.enqueue("core.echo", {}, { [field]: most });
  refusal(await node.request("POST", "/jobs", { activity: "core.echo", [field]: more }), 422, field);
});

test("a page may have 1,000 items, a wait 5 minutes, and an apply 10,000 definitions", async () => {
  refusal(await node.request("GET", "/jobs?limit=1001"), 422, "limit");
  refusal(await node.request("GET", "/jobs/1?wait=301s"), 422, "wait");
  const documents = times(10_001, () => ({ kind: "queue", name: "a", spec: {} }));
  expect(refusal(await node.request("POST", "/definitions/apply", { documents }), 422, "documents")).toContain("10000");
});

test("restore refuses a line that never ends", async () => {
  const { child, ended } = spawnMillrace(["restore", "-", makeProject()], { env: heapOf(256) });
  const more = () => child.stdin.write(Buffer.alloc(MB, "x"), (error) => error || more());
  child.stdin.on("error", () => {}).write('{"millrace":"dump",', more);
  expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining("a line is longer than 128 MB") });
});
