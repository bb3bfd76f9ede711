import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import {
  begun,
  ended,
  enqueueAll,
  expectUncharged,
  letTimePass,
  logOf,
  open,
  outcomesOf,
  probePlugin,
  textOf,
} from "./probe.ts";

const stubborn = `
import { exec, execSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const script = (file) => "(while :; do printf 1 >> " + file + "; sleep 0.02; done); true";
const ways = {
  async heeds(file, job) { for (;;) { appendFileSync(file, "1"); await sleep(20, undefined, { signal: job.signal }); } },
  async ignores(file) { for (;;) { appendFileSync(file, "1"); await sleep(20); } },
  spins(file) { let last = 0; while (true) if (Date.now() - last > 20) { last = Date.now(); appendFileSync(file, "1"); } },
  blocks(file) { for (;;) { appendFileSync(file, "1"); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20); } },
  execSync: (file) => execSync(script(file)),
  exec: (file) => promisify(exec)(script(file)),
};
async function run({ way, file }, job) {
  if (job.attempt === 1) return ways[way](file, job);
  for (let beat = 0; beat < 5; beat++) { appendFileSync(file, "2"); await sleep(20); }
}
export default {
  name: "stubborn",
  activities: {
    run: { run },
    together: { jobsPerThread: 10, run: ({ spin }) => sleep(300).then(() => { while (spin); }) },
    halfDone: { run: (_input, job) => new Promise((resolve) => job.signal.addEventListener("abort", () => { console.log("giving up"); resolve("half"); })) },
  },
};`;

const node = await shareNode(afterAll, { files: { "plugins/probe.ts": probePlugin, "plugins/stubborn.ts": stubborn } });
await node.put("/queues/hasty", { timeout: "500ms", retry: { attempts: 2, initialDelay: "0ms" } });

test.each([
  ["heeds its signal", "heeds"],
  ["ignores its signal", "ignores"],
  ["is in while (true) {}", "spins"],
  ["is blocked in Atomics.wait", "blocks"],
  ["is blocked in execSync", "execSync"],
  ["awaits a program that it started", "exec"],
])("cancel and timeout stop a job that %s, before its retry and at no cost to others", async (_what, way) => {
  const bystander = await node.enqueue("probe.hold", { gate: way });
  const cancelled = await node.enqueue("stubborn.run", { way, file: `${way}.cancelled` });
  await begun(node, way);
  await eventually(() => expect(textOf(node, `${way}.cancelled`)).not.toBe(""));
  const timedOut = await node.enqueue("stubborn.run", { way, file: `${way}.timed-out` }, { queue: "hasty" });

  await node.post(`/jobs/${cancelled}/cancel`);
  await node.reach(cancelled, "cancelled");
  const beats = textOf(node, `${way}.cancelled`);

  expect(await ended(node, timedOut)).toMatchObject({ state: "succeeded", attempts: 2 });
  const { items } = await node.get(`/jobs/${timedOut}/attempts`);
  expect(items.find(({ outcome }) => outcome === "failed").error.message).toMatch(/timed out.*500ms/);
  await letTimePass(node, 100);
  expect(textOf(node, `${way}.timed-out`)).toMatch(/^1+2+$/);
  expect(textOf(node, `${way}.cancelled`)).toBe(beats);

  open(node, way);
  await expectUncharged(node, [bystander]);
});

test("what a job returns after its abort signal is not taken for its result", async () => {
  const job = await node.run("stubborn.halfDone", {}, { queue: "hasty" });
  expect(job).toMatchObject({ state: "broken", output: null });
  expect(await logOf(node, job.id)).toMatchObject([1, 2].map((attempt) => ({ attempt, message: "giving up" })));
});

test("a job that heeds a cancel leaves the others in its thread running", async () => {
  const job = { activity: "probe.holdTogether", input: { gate: "shared" } };
  const [cancelled, other] = await enqueueAll(node, [job, job]);
  await begun(node, "shared", 2);
  expect(await node.post(`/jobs/${cancelled}/cancel`)).toMatchObject({ state: "cancelled" });
  open(node, "shared");
  await expectUncharged(node, [other]);
  expect(await outcomesOf(node, other)).toEqual(["succeeded"]);
});

test("a job that blocks a thread which it shares is the only one to time out", async () => {
  await node.put("/queues/shared", { timeout: "1500ms", retry: { attempts: 1 }, threads: { max: 1 } });
  const [spinner, other] = await enqueueAll(
    node,
    [true, false].map((spin) => ({ activity: "stubborn.together", queue: "shared", input: { spin } })),
  );
  await expectUncharged(node, [other]);
  expect(await ended(node, spinner)).toMatchObject({ state: "broken", attempts: 1, error: { name: "TimeoutError" } });
});
