import { availableParallelism } from "node:os";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode, startNode } from "../../support/node.ts";
import { begun, enqueueAll, expectUncharged, letTimePass, open, outcomesOf, probePlugin, times } from "./probe.ts";

const compute = `export default {
  name: "compute",
  activities: { spin: { run({ ms }) { for (const end = Date.now() + ms; Date.now() < end; ); } } },
};`;
const files = { "plugins/probe.ts": probePlugin, "plugins/compute.ts": compute };
const node = await shareNode(afterAll, { files, args: ["--max-threads", "4"] });

const threadsOf = async (node) => (await node.get("/nodes")).items[0].threads;
const countsOf = async (node, queue) => (await node.get(`/queues/${queue}`)).status.counts;
const holding = (count, gate, queue = "standard", activity = "probe.hold") =>
  enqueueAll(node, times(count, { activity, queue, input: { gate } }));

test("a queue's threads.min starts threads ahead of any job", async () => {
  await node.put("/queues/warm", { threads: { min: 2 } });
  await eventually(async () => expect(await threadsOf(node)).toBe(2));
});

test("the pool grows to --max-threads, and past it only by one thread for a queue that has none", async () => {
  const ids = await holding(8, "full");
  await begun(node, "full", 4);
  expect(await threadsOf(node)).toBe(4);

  await node.put("/queues/starved", { threads: { min: 3, max: 3 } });
  ids.push(...(await holding(3, "full", "starved")));
  await begun(node, "full", 5);
  await node.run("core.sleep", { ms: 500 }, { queue: "warm" });
  expect(await begun(node, "full")).toHaveLength(5);

  await node.put("/queues/starved", {});
  open(node, "full");
  await expectUncharged(node, ids);
});

test("threads.max changes live, without disturbing running jobs", async () => {
  await node.put("/queues/live", { threads: { max: 1 } });
  const first = await holding(3, "first", "live");
  const second = await holding(3, "second", "live");
  await begun(node, "first");
  await letTimePass(node);
  expect(await begun(node, "first")).toHaveLength(1);

  await node.put("/queues/live", { threads: { max: 3 } });
  await begun(node, "first", 3);
  await node.put("/queues/live", { threads: { max: 1 } });
  await letTimePass(node);
  open(node, "first");
  await expectUncharged(node, first);
  for (const id of first) expect(await outcomesOf(node, id)).toEqual(["succeeded"]);

  await begun(node, "second");
  await letTimePass(node);
  expect(await begun(node, "second")).toHaveLength(1);
  open(node, "second");
  await expectUncharged(node, second);
});

test("a huge backlog in one queue does not hold up another", async () => {
  await node.put("/queues/huge", {});
  await enqueueAll(node, times(10_000, { activity: "core.sleep", queue: "huge", input: { ms: 50 } }));
  await eventually(async () => expect((await countsOf(node, "huge")).succeeded).toBeGreaterThan(4));
  await expectUncharged(node, await enqueueAll(node, times(20, { activity: "core.echo" })));
  expect((await node.post("/jobs/cancel", { state: "queued", queue: "huge" })).count).toBeGreaterThan(5000);
});

test("quick jobs that were batched behind a slow one run elsewhere", async () => {
  await node.put("/queues/mixed", {});
  const quick = times(300, { activity: "probe.markOrHold", queue: "mixed", input: {} });
  const slow = { activity: "probe.markOrHold", queue: "mixed", input: { gate: "slow" } };
  const ids = await enqueueAll(node, [...quick, slow, ...quick]);
  await eventually(async () => expect(await countsOf(node, "mixed")).toMatchObject({ succeeded: 600, running: 1 }));
  open(node, "slow");
  await expectUncharged(node, [ids[300]]);
});

test("jobsPerThread lets that many jobs share a thread, and no more", async () => {
  const ids = await holding(25, "together", "standard", "probe.holdTogether");
  const threads = (await begun(node, "together", 25)).map(({ thread }) => thread);
  const sizes = [...new Set(threads)].map((thread) => threads.filter((each) => each === thread).length);
  expect(Math.max(...sizes)).toBe(10);
  open(node, "together");
  await expectUncharged(node, ids);
});

test("ownRunner gives each job a process that holds no other", async () => {
  const ids = [...(await holding(2, "apart", "standard", "probe.holdApart")), ...(await holding(1, "apart"))];
  const pids = (await begun(node, "apart", 3)).map(({ pid }) => pid);
  expect(new Set([...pids, node.pid]).size).toBe(4);
  open(node, "apart");
  await expectUncharged(node, ids);
});

test("the pool stops growing under jobs that keep the CPU busy", async () => {
  const most = 16 * availableParallelism();
  const busy = await startNode({ files, args: ["--max-threads", String(most)] });
  await enqueueAll(busy, times(5000, { activity: "compute.spin", input: { ms: 100 } }));
  await eventually(async () =>
    expect((await countsOf(busy, "standard")).succeeded).toBeGreaterThan(25 * availableParallelism()),
  );
  expect(await threadsOf(busy)).toBeGreaterThanOrEqual(availableParallelism());
  expect(await threadsOf(busy)).toBeLessThan(most / 2);
});

test("an idle pool shrinks to its queues' minimum", async () => {
  const ids = await holding(4, "last");
  await begun(node, "last", 4);
  open(node, "last");
  await expectUncharged(node, ids);
  expect(await threadsOf(node)).toBeGreaterThanOrEqual(4);
  await eventually(async () => expect(await threadsOf(node)).toBe(2));
  await node.put("/queues/warm", {});
  await eventually(async () => expect(await threadsOf(node)).toBe(1));
});
