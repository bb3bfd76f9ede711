import { afterAll, expect, onTestFinished, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { runtime } from "../../support/runtime.ts";
import {
  begun,
  ended,
  enqueueAll,
  expectUncharged,
  isAlive,
  linesOf,
  logOf,
  open,
  outcomesOf,
  probePlugin,
  times,
} from "./probe.ts";

const crash = `
import { exec, spawn } from "node:child_process";
import { existsSync, readFile } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const forever = () => new Promise(() => {});
const fail = () => { throw new Error("boom"); };
const ways = {
  async slowly() { for (const kept = []; ; await sleep(1)) kept.push(new Array(500_000).fill(0.5)); },
  atOnce: () => new Array(30_000_000).fill(0.5).concat(new Array(30_000_000).fill(0.5)).map((each) => [each]).length,
  async buffers() { for (const kept = []; ; await sleep(1)) kept.push(Buffer.alloc(16_000_000, 1)); },
  exit: () => process.exit(3),
  denoExit: () => Deno.exit(3),
  kill() { console.log("last words"); process.kill(process.pid, "SIGKILL"); return forever(); },
  timer() { setTimeout(fail); return forever(); },
  immediate() { setImmediate(fail); return forever(); },
  callback() { readFile(".", fail); return forever(); },
  rejection() { Promise.reject(new Error("boom")); return forever(); },
  rejectionAndReturn() { Promise.reject(new Error("boom")); return "fine"; },
};
export default {
  name: "crash",
  activities: {
    now: { run: ({ way }) => ways[way]() },
    withPrograms: {
      async run(_input, job) {
        job.log.info(String(spawn("sleep", ["30"], { detached: true, stdio: "ignore" }).pid));
        const shell = exec("sleep 30 & echo $!; wait");
        job.log.info(await new Promise((resolve) => shell.stdout.once("data", (pid) => resolve(pid.trim()))));
        process.exit(1);
      },
    },
    later: {
      run({ way, gate }) {
        const timer = setInterval(() => { if (existsSync(gate)) { clearInterval(timer); ways[way](); } }, 10);
      },
    },
  },
};`;

const node = await shareNode(afterAll, {
  files: { "plugins/probe.ts": probePlugin, "plugins/crash.ts": crash },
  args: ["--max-memory", "512", "--max-threads", "3"],
});
await node.put("/queues/standard", { retry: { attempts: 1 } });

/** Runs a crash in the middle of a batch of quick jobs, beside a long one, and checks that only the crash is charged. */
async function crashAmongOthers(way) {
  const long = await node.enqueue("probe.hold", { gate: way });
  await begun(node, way);
  const quick = times(30, { activity: "probe.mark", input: { file: `${way}.marks` } });
  const ids = await enqueueAll(node, [...quick, { activity: "crash.now", input: { way } }, ...quick]);
  const [culprit] = ids.splice(quick.length, 1);
  const job = await ended(node, culprit);
  open(node, way);
  await expectUncharged(node, [long, ...ids]);
  expect(job).toMatchObject({ state: "broken", attempts: 1 });
  return { job, ids };
}

test.each([
  ["calls process.exit", "exit", /^the job called process\.exit\(3\)/],
  ...(runtime === "deno" ? [["calls Deno.exit", "denoExit", /^the job called Deno\.exit\(3\)/]] : []),
  ["throws in a timer", "timer", /^the job left an uncaught error: boom/],
  ["throws in setImmediate", "immediate", /^the job left an uncaught error: boom/],
  ["throws in a callback", "callback", /^the job left an uncaught error: boom/],
  ["leaves a rejection unhandled", "rejection", /^the job left an uncaught error: boom/],
  ["leaves a rejection unhandled and returns", "rejectionAndReturn", /^the job left an uncaught error: boom/],
])("a job that %s fails alone, and no job of its batch runs twice", async (_what, way, message) => {
  const { job, ids } = await crashAmongOthers(way);
  expect(job.error.message).toMatch(message);
  expect(job.error.stack).toContain("crash.ts:");
  expect(linesOf(node, `${way}.marks`).sort()).toEqual(ids.toSorted());
});

// A thread's heap limit stops only the first of these, and on Deno none.
test.each([
  ["slowly", "slowly"],
  ["at once", "atOnce"],
  ["in Buffers", "buffers"],
])("a job that exhausts memory %s fails alone", async (_how, way) => {
  expect((await crashAmongOthers(way)).job.error.message).toMatch(/^the job ran out of memory/);
});

test("a job that kills its process fails alone, and its last words are kept", async () => {
  const { job } = await crashAmongOthers("kill");
  expect(job.error.message).toBe("the job killed its runner process (SIGKILL)");
  expect(await logOf(node, job.id)).toContainEqual(expect.objectContaining({ message: "last words" }));
});

test.each([
  ["an uncaught error", "timer", /uncaught error: boom/],
  ["an unhandled rejection", "rejection", /uncaught error: boom/],
  ["a call of process.exit", "exit", /process\.exit/],
])(
  "%s from a job that has ended is logged with that job, and costs the next in its thread nothing",
  async (_what, way, message) => {
    const gate = `late-${way}`;
    const first = await node.run("crash.later", { way, gate: `${gate}.began` });
    const next = await node.enqueue("probe.hold", { gate });
    await eventually(async () => expect((await logOf(node, first.id))[0].message).toMatch(message), 10_000);
    open(node, gate);
    await expectUncharged(node, [first.id, next]);
  },
);

test("the programs that a job started end with its thread, unless they are detached", async () => {
  const { id } = await node.run("crash.withPrograms");
  const [detached, grandchild] = (await logOf(node, id)).map(({ message }) => Number(message));
  onTestFinished(() => void process.kill(detached));
  await eventually(() => expect([detached, grandchild].map(isAlive)).toEqual([true, false]), 10_000);
});

test("a runner that is killed from outside charges nobody", async () => {
  const ids = await enqueueAll(node, times(2, { activity: "probe.hold", input: { gate: "outside" } }));
  const [{ pid }] = await begun(node, "outside", 2);
  for (const id of ids) await node.reach(id, "running");
  process.kill(pid, "SIGKILL");
  const again = (await begun(node, "outside", 4)).slice(2);
  expect(again[0].pid).not.toBe(again[1].pid);
  open(node, "outside");
  await expectUncharged(node, ids);
  expect(await outcomesOf(node, ids[0])).toEqual(["interrupted", "succeeded"]);
});

test("a job in a runner that is frozen can still be cancelled", async () => {
  const id = await node.enqueue("probe.hold", { gate: "frozen" });
  const [{ pid }] = await begun(node, "frozen");
  await node.reach(id, "running");
  process.kill(pid, "SIGSTOP");
  await node.post(`/jobs/${id}/cancel`);
  await node.reach(id, "cancelled");
  expect((await node.run("probe.where")).output.pid).not.toBe(pid);
});
