import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { ended, enqueueAll, logOf, open, outcomesOf, textOf } from "../runner/probe.ts";

const work = `
import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { definePlugin, PermanentError, Snooze } from "@millrace/sdk";

const cycle = {};
cycle.self = cycle;
const activities = {
  log(_input, job) {
    job.log.info("fields", { id: 8202522731445525542n, error: new Error("inner") });
    job.log.warn("cycle", cycle);
    console.log("%d apples", 3, { a: 1 });
    console.debug("debug");
    console.warn("warn");
    console.error("error");
    process.stdout.write("raw \\0 \\n");
    job.log.info("x".repeat(20_000));
  },
  flood() { for (let line = 0; line < 20_000; line++) console.log(line); },
  async progress({ gate }, { progress }) {
    for (let done = 1; done <= 100; done++) progress({ done });
    while (!existsSync(gate)) await sleep(20);
  },
  async steps(_input, job) {
    const first = await job.step("first", () => { appendFileSync("steps", "1"); return { at: new Date(0), by: job.attempt }; });
    await job.step("nothing", () => appendFileSync("steps", "2"));
    if (job.attempt === 1) process.exit(1);
    return first;
  },
  async stepEnqueues(_input, job) {
    await job.step("child", () => job.enqueue("core.echo", { by: job.attempt }));
    if (job.attempt === 1) throw new Error("not yet");
  },
  async stepTwice(_input, job) { await job.step("a", () => 1); await job.step("a", () => 2); },
  async count(_input, { state }) { await state.set("count", ((await state.get("count")) ?? 0) + 1); return state.get("count"); },
  forget: (_input, { state }) => state.delete("count"),
  parent({ children, failFirst }, job) {
    for (const [activity, input, options] of children) job.enqueue(activity, input, options);
    if (failFirst && job.attempt === 1) throw new Error("not yet");
  },
  permanent() { throw new PermanentError("no such customer"); },
  snooze(_input, job) {
    if (existsSync("snoozed")) return job.attempt;
    appendFileSync("snoozed", "");
    throw new Snooze("50ms");
  },
  throwValue({ value }) { throw value; },
  cycle: () => cycle,
  huge: () => "x".repeat(11 * 2 ** 20),
};
export default definePlugin({
  name: "work",
  activities: {
    ...Object.fromEntries(Object.entries(activities).map(([name, run]) => [name, { run }])),
    chat: {
      jobsPerThread: 10,
      async run(_input, job) { for (let turn = 0; turn < 3; turn++) await sleep(10).then(() => console.log(job.id)); },
    },
  },
});`;
const other =
  'export default { name: "other", activities: { count: { run: (_input, job) => job.state.get("count") } } };';

const node = await shareNode(afterAll, { files: { "plugins/work.ts": work, "plugins/other.ts": other } });
await node.put("/queues/standard", { retry: { attempts: 2, initialDelay: "0ms" } });

async function childrenOf({ id }) {
  return (await node.get("/jobs?limit=1000")).items.filter(({ parentId }) => parentId === id);
}

test("job.log, console and stdout write to the job's log, in order and with their levels", async () => {
  const { id } = await node.run("work.log");
  const lines = await logOf(node, id);
  expect(lines.map(({ level, message }) => `${level} ${message}`)).toEqual([
    "info fields",
    "warn cycle",
    "info 3 apples { a: 1 }",
    "debug debug",
    "warn warn",
    "error error",
    "info raw \0 ",
    `info ${"x".repeat(16_000)}… (4000 more characters)`,
  ]);
  expect(lines[0].fields.error.message).toBe("inner");
  expect(lines[1].fields.text).toContain("Circular");
  expect((await node.request("GET", `/jobs/${id}/logs`)).text).toContain('"id":8202522731445525542');
});

test("jobs that share a thread each get their own console lines", async () => {
  for (const id of await enqueueAll(node, Array(5).fill({ activity: "work.chat" }))) {
    await ended(node, id);
    expect((await logOf(node, id)).map(({ message }) => message)).toEqual([id, id, id]);
  }
});

test("a log ends after 10,000 lines and says so, and the job goes on", async () => {
  const { id, state } = await node.run("work.flood");
  expect(state).toBe("succeeded");
  const { items } = await node.get(`/jobs/${id}/logs?limit=2`);
  expect(items.map(({ message }) => message)).toEqual([expect.stringContaining("The log is full"), "9999"]);
});

test("the latest progress shows while the job runs", async () => {
  const id = await node.enqueue("work.progress", { gate: "progress" });
  await eventually(async () =>
    expect(await node.get(`/jobs/${id}`)).toMatchObject({ state: "running", progress: { done: 100 } }),
  );
  open(node, "progress");
});

test("a retry gets the saved result of a step and does not repeat it, even after a crash", async () => {
  expect(await node.run("work.steps")).toMatchObject({
    attempts: 2,
    output: { at: "1970-01-01T00:00:00.000Z", by: 1 },
  });
  expect(textOf(node, "steps")).toBe("12");
});

test("a job that a saved step enqueued is committed once, with the attempt that skips the step", async () => {
  const parent = await node.run("work.stepEnqueues");
  expect(parent.attempts).toBe(2);
  expect(await childrenOf(parent)).toMatchObject([{ input: { by: 1 } }]);
});

test("a plugin's state lasts from job to job, and no other plugin sees it", async () => {
  await node.run("work.count");
  expect((await node.run("work.count")).output).toBe(2);
  expect(await node.run("other.count")).toMatchObject({ state: "succeeded", output: null });
  await node.run("work.forget");
  expect((await node.run("work.count")).output).toBe(1);
});

test("only the attempt that succeeds enqueues its jobs, with their options", async () => {
  const children = [["core.echo", { n: 1 }, { delay: "1h", priority: 2, lockKey: "k" }]];
  const parent = await node.run("work.parent", { children, failFirst: true });
  expect(parent.attempts).toBe(2);
  expect(await childrenOf(parent)).toMatchObject([{ state: "scheduled", input: { n: 1 }, priority: 2, lockKey: "k" }]);
});

test.each([
  ["an unknown activity", ["core.ecko", {}], /core\.ecko/],
  ["bad input", ["core.sleep", { ms: "soon" }], /input\.ms/],
  ["a key that was used for other input", ["core.echo", 2, { idempotencyKey: "once" }], /idempotencyKey/],
])("a child with %s breaks its parent, and none is enqueued", async (_what, child, message) => {
  const parent = await node.run("work.parent", { children: [["core.echo", 1, { idempotencyKey: "once" }], child] });
  expect(parent).toMatchObject({ state: "broken", attempts: 1 });
  expect(parent.error.message).toMatch(/^call 2 of job\.enqueue was refused/);
  expect(parent.error.message).toMatch(message);
  expect(await childrenOf(parent)).toEqual([]);
});

test.each([
  ["a PermanentError", "permanent", /^no such customer$/],
  ["a step's name that is used twice", "stepTwice", /"a" is used twice/],
  ["an output with a cycle", "cycle", /the output cannot be stored/],
  ["an output past 10 MB", "huge", /the output cannot be stored.*limit/],
])("%s breaks the job without a retry", async (_what, activity, message) => {
  const job = await node.run(`work.${activity}`);
  expect(job).toMatchObject({ state: "broken", attempts: 1, error: { message: expect.stringMatching(message) } });
});

test("a Snooze runs the job again without charging an attempt", async () => {
  const job = await node.run("work.snooze");
  expect(job).toMatchObject({ state: "succeeded", attempts: 1, output: 1 });
  expect(await outcomesOf(node, job.id)).toEqual(["snoozed", "succeeded"]);
});

test.each([
  ["text", "text"],
  [null, "null"],
  [{ code: 7 }, "{ code: 7 }"],
])("a thrown %j, which is no Error, is kept as the message", async (value, message) => {
  expect(await node.run("work.throwValue", { value })).toMatchObject({ attempts: 2, error: { message } });
});

test("a value larger than a thread's pipe comes through whole", async () => {
  const input = { text: "é😀\n\ud800".repeat(100_000) };
  expect((await node.run("core.echo", input)).output.text === input.text).toBe(true);
});
