import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { startNode } from "../../support/node.ts";
import { begun, enqueueAll, expectUncharged, isAlive, linesOf, open, outcomesOf, probePlugin, times } from "./probe.ts";

const busy = `
import { spawn } from "node:child_process";
import { appendFileSync, existsSync } from "node:fs";

export default {
  name: "busy",
  activities: {
    spin: {
      run() {
        if (existsSync("pids")) return;
        appendFileSync("pids", process.pid + "\\n" + spawn("sleep", ["600"]).pid + "\\n");
        while (true) {}
      },
    },
  },
};`;
const files = { "plugins/probe.ts": probePlugin, "plugins/busy.ts": busy };

async function startSpinning(node) {
  const id = await node.enqueue("busy.spin");
  await node.reach(id, "running");
  await eventually(() => expect(linesOf(node, "pids").filter(isAlive)).toHaveLength(2));
  return id;
}

test("SIGTERM lets running jobs finish, and starts no others", async () => {
  const node = await startNode({ files, args: ["--grace", "50s"] });
  await node.put("/queues/standard", { threads: { max: 1 } });
  const [running, waiting] = await enqueueAll(node, times(2, { activity: "probe.hold", input: { gate: "gate" } }));
  await begun(node, "gate");
  const stopped = node.stop();
  await eventually(() => expect(node.printed.stdout).toContain("stopping"));
  open(node, "gate");
  expect((await stopped).code).toBe(0);
  expect(await begun(node, "gate")).toHaveLength(1);

  const next = await startNode({ folder: node.folder });
  await expectUncharged(next, [running, waiting]);
  expect(await outcomesOf(next, running)).toEqual(["succeeded"]);
});

test("jobs that outlast the grace are stopped and handed back uncharged", async () => {
  const node = await startNode({ files, args: ["--grace", "100ms"] });
  const ids = [await node.enqueue("probe.hold", { gate: "gate" }), await startSpinning(node)];
  await node.reach(ids[0], "running");
  expect((await node.stop()).code).toBe(0);
  await eventually(() => expect(linesOf(node, "pids").filter(isAlive)).toEqual([]));

  open(node, "gate");
  const next = await startNode({ folder: node.folder });
  await expectUncharged(next, ids);
  for (const id of ids) expect(await outcomesOf(next, id)).toEqual(["interrupted", "succeeded"]);
});

test("a runner ends with a node that is killed before it has read the runner's last message", async () => {
  const node = await startNode({ files });
  const id = await node.enqueue("probe.hold", { gate: "gate" });
  const [{ pid }] = await begun(node, "gate");
  onTestFinished(() => void (isAlive(pid) && process.kill(pid, "SIGKILL")));
  await node.reach(id, "running");
  process.kill(node.pid, "SIGSTOP");
  open(node, "gate");
  // Nothing outside the runner shows when it has sent the outcome and fallen silent.
  await setTimeout(500);
  await node.stop("SIGKILL");
  await eventually(() => expect(isAlive(pid)).toBe(false), 10_000);
});

test("kill -9 under load loses no accepted job, and leaves no runner or program behind", async () => {
  const node = await startNode({ files });
  const interrupted = [await startSpinning(node), await node.enqueue("probe.holdApart", { gate: "gate" })];
  const [apart] = await begun(node, "gate");

  const accepted = [];
  const senders = times(4, async () => {
    for (;;)
      accepted.push(...(await enqueueAll(node, times(20, { activity: "probe.mark", input: { file: "marks" } }))));
  }).map((send) => send().catch((error) => error));
  await eventually(() => expect(linesOf(node, "marks").length).toBeGreaterThan(500));
  await node.stop("SIGKILL");
  for (const error of await Promise.all(senders)) expect(error.code).toMatch(/^(ECONNRESET|ECONNREFUSED|EPIPE)$/);
  await eventually(() => expect([...linesOf(node, "pids"), apart.pid].filter(isAlive)).toEqual([]));

  open(node, "gate");
  const next = await startNode({ folder: node.folder });
  await expectUncharged(next, interrupted);
  await eventually(async () => {
    const { succeeded, ...others } = (await next.get("/queues/standard")).status.counts;
    expect(others).toEqual({ scheduled: 0, queued: 0, running: 0, broken: 0, cancelled: 0 });
    expect(succeeded).toBeGreaterThanOrEqual(accepted.length + interrupted.length);
  });
  const ran = new Set(linesOf(node, "marks"));
  expect(accepted.filter((id) => !ran.has(id))).toEqual([]);
});
