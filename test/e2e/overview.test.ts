import { afterAll, expect, test } from "vitest";
import { files } from "../browser/shop.ts";
import { eventually } from "../support/client.ts";
import { shareNode } from "../support/node.ts";

const rule =
  "kind: rule\nname: nightly\nspec: {enabled: false, schedule: {type: daily, from: '02:00'}, task: {activity: core.echo, queue: ruled}}";
const node = await shareNode(afterAll, {
  files: { ...files, "definitions/more.yaml": `{kind: queue, name: ruled}\n---\n${rule}` },
});

test("the history has each queue's ends, backlog, wait and threads, with nobody watching", async () => {
  for (const [name, spec] of Object.entries({ busy: {}, stuck: { enabled: false } }))
    await node.put(`/queues/${name}`, spec);
  const oldest = await node.enqueue("core.echo", {}, { queue: "stuck" });
  await node.enqueue("core.echo", {}, { queue: "stuck", priority: 1 });
  await node.run("core.echo", {}, { queue: "busy" });
  await node.run("shop.complain", { text: "no" }, { queue: "busy" });
  await node.enqueue("core.sleep", { ms: 600_000 }, { queue: "busy" });

  const sum = (samples, figure) => samples.reduce((total, sample) => total + sample[figure], 0);
  await eventually(async () => {
    const { samples } = await node.get("/history?queue=busy");
    expect([sum(samples, "succeeded"), sum(samples, "broken")]).toEqual([1, 1]);
    expect(samples.at(-1)).toMatchObject({ backlog: 0, wait: 0, threads: 1 });
  });
  const { samples, waiting } = await node.get("/history?queue=stuck&span=24h");
  expect(samples).toMatchObject([{ backlog: 2, succeeded: 0, threads: 0 }]);
  expect(waiting).toEqual([{ queue: "stuck", jobId: oldest, wait: samples[0].wait }]);
  expect(samples[0].wait).toBeGreaterThan(0);
});

test("jobs are counted by queue, activity and origin", async () => {
  await node.post("/rules/nightly/run");
  await node.run("core.echo", {}, { queue: "ruled" });
  await node.enqueue("core.echo", {}, { queue: "ruled", delay: "1d" });
  await node.reach(await node.enqueue("core.sleep", { ms: 600_000 }, { queue: "ruled" }), "running");
  const counted = async (query) =>
    Object.fromEntries(Object.entries((await node.get(`/job-counts?${query}`)).counts).filter(([, count]) => count));
  await eventually(async () =>
    expect(await counted("queue=ruled")).toEqual({ scheduled: 1, running: 1, succeeded: 2 }),
  );
  expect(await counted("queue=ruled&activity=core.sleep")).toEqual({ running: 1 });
  expect(await counted("rule=nightly")).toEqual({ succeeded: 1 });
  expect(await counted("rule=nightly&queue=standard")).toEqual({});
});

test("a queue's broken jobs are grouped by error, however long or odd the message", async () => {
  const ids = [];
  for (const text of ["order 1 is unknown", `\0"\\${"ž".repeat(5000)}`, "order 2 is unknown"])
    ids.push((await node.run("shop.complain", { text })).id);
  expect(await node.get("/queues/standard/errors")).toMatchObject({
    items: [
      { activity: "shop.complain", message: "order 2 is unknown", varied: true, ids: [ids[2], ids[0]] },
      { message: `\0"\\${"ž".repeat(297)}`, varied: false, ids: [ids[1]] },
    ],
    examined: 3,
    partial: false,
  });
});
