import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { makeProject } from "../support/project.ts";
import { freeze, knows, makeCluster } from "./cluster.ts";
import { labPlugin } from "./lab.ts";

const NEXT_RELEASE = { "plugins/lab.ts": labPlugin("fresh: defineActivity({ run: () => ({ node }) }),") };

test.concurrent("a job waits for a node of its queue's type, and `why` names the type", async ({ onTestFinished }) => {
  const cluster = await makeCluster(onTestFinished);
  const front = await cluster.start("front", { types: "web" });
  await front.put("/queues/print", { nodeType: "printer" });
  const plain = await front.enqueue("lab.work");
  const print = await front.enqueue("lab.work", {}, { queue: "print" });
  const why = (id) => front.get(`/jobs/${id}/why`);
  expect(await why(plain)).toMatchObject({ reason: "no-node", message: expect.stringContaining('"background"') });
  await front.put("/queues/pages", { nodeType: "web" });
  const page = await front.enqueue("lab.work", {}, { queue: "pages" });
  expect((await why(page)).message).toContain("--node-types web,background");

  await cluster.start("worker", { types: "web,background" });
  expect((await front.reach(page, "succeeded")).node).toBe("worker");
  expect((await front.reach(plain, "succeeded")).node).toBe("worker");
  expect(await why(print)).toMatchObject({ reason: "no-node", message: expect.stringContaining('"printer"') });

  await cluster.start("office", { types: "printer", on: "deno" });
  expect((await front.reach(print, "succeeded")).node).toBe("office");
  for (let count = 0; count < 10; count++) expect((await front.run("lab.work")).node).toBe("worker");
});

test.concurrent("in a rolling deploy, a new activity's jobs wait for a node that has it", async ({
  onTestFinished,
}) => {
  const cluster = await makeCluster(onTestFinished);
  const folder = makeProject(NEXT_RELEASE, onTestFinished);
  const old = await cluster.start("old", { on: "deno" });
  const first = await cluster.start("new", { folder });
  await eventually(() => old.enqueue("lab.fresh"));
  for (let count = 0; count < 10; count++) expect((await old.run("lab.fresh")).output).toEqual({ node: "new" });

  await first.stop();
  const id = await old.enqueue("lab.fresh");
  expect((await old.run("lab.work")).node).toBe("old");
  expect(await old.get(`/jobs/${id}/why`)).toMatchObject({
    reason: "no-node",
    message: expect.stringMatching(/lab\.fresh, of the plugin "lab"/),
  });

  const held = await old.enqueue("lab.hold");
  await old.reach(held, "running");
  copyFileSync(join(folder, "plugins/lab.ts"), join(cluster.folder, "plugins/lab.ts"));
  const second = await cluster.start("new");
  expect((await old.stop()).code).toBe(0);
  cluster.openGate();
  for (const each of [id, held])
    expect(await second.reach(each, "succeeded")).toMatchObject({ node: "new", attempts: 1 });
});

test.concurrent("a new activity can be enqueued again once its node is back, though an old node started meanwhile", async ({
  onTestFinished,
}) => {
  const cluster = await makeCluster(onTestFinished);
  const fresh = await cluster.start("new", { folder: makeProject(NEXT_RELEASE, onTestFinished) });
  const front = await cluster.start("front", { types: "web" });
  const thaw = freeze(onTestFinished, fresh.pid);
  await front.sees("new", "dead");
  const old = await cluster.start("old", { types: "web" });
  expect((await old.request("POST", "/jobs", { activity: "lab.fresh" })).status).toBe(422);

  thaw();
  expect((await eventually(() => old.run("lab.fresh"))).output).toEqual({ node: "new" });
});

test.concurrent("a drained node lets its jobs end and takes no more, until it is resumed", async ({
  onTestFinished,
}) => {
  const cluster = await makeCluster(onTestFinished);
  const a = await cluster.start("a", { on: "deno" });
  const held = await a.enqueue("lab.hold");
  await a.reach(held, "running");
  const b = await cluster.start("b");

  const draining = b.cli("nodes", "drain", "a");
  await a.sees("a", "draining");
  await eventually(async () => expect(await a.readyz()).toBe(503));
  for (let count = 0; count < 10; count++) expect((await a.run("lab.work")).node).toBe("b");
  expect((await b.get("/nodes/a")).state).toBe("draining");
  cluster.openGate();
  expect(await draining).toMatchObject({ code: 0, stdout: "Node a is drained.\n" });
  expect(await b.get(`/jobs/${held}`)).toMatchObject({ state: "succeeded", node: "a" });

  expect((await a.cli("nodes", "drain", "b")).code).toBe(0);
  const waiting = await b.enqueue("lab.work");
  expect(await b.get(`/jobs/${waiting}/why`)).toMatchObject({
    reason: "no-node",
    message: expect.stringContaining('"a" is drained'),
  });
  expect(await b.cli("nodes", "resume", "a")).toMatchObject({ code: 0, stdout: "Node a is up.\n" });
  expect((await b.reach(waiting, "succeeded")).node).toBe("a");
  expect(await a.readyz()).toBe(200);

  await a.stop();
  expect((await b.request("POST", "/nodes/a/drain")).status).toBe(409);
  expect((await b.request("POST", "/nodes/nobody/drain")).status).toBe(404);
});

test.concurrent("a node that is resumed and drained in quick succession is not called drained while it runs a job", async ({
  onTestFinished,
}) => {
  const cluster = await makeCluster(onTestFinished);
  const a = await cluster.start("a");
  const front = await cluster.start("front", { types: "web" });
  await front.put("/queues/warm", { threads: { min: 1 } });
  await knows(a, "warm");
  await front.post("/nodes/a/drain");
  await front.sees("a", "drained");

  for (let round = 0; round < 5; round++) {
    const id = await front.enqueue("lab.hold", {}, { queue: "warm" });
    await front.post("/nodes/a/resume");
    await cluster.traced({ id });
    expect((await front.post("/nodes/a/drain")).state).toBe("draining");
    await front.post(`/jobs/${id}/cancel`);
    await front.sees("a", "drained");
  }
});

test.concurrent("nodes whose clocks are minutes apart keep delays, leases and job times alike", async ({
  onTestFinished,
}) => {
  const shift = `
    const [Real, shift] = [Date, Number(process.env.CLOCK_SHIFT)];
    globalThis.Date = class extends Real {
      constructor(...given) { super(...(given.length > 0 ? given : [Real.now() + shift])); }
      static now() { return Real.now() + shift; }
    };`;
  const cluster = await makeCluster(onTestFinished, { files: { "shift.cjs": shift } });
  const shifts = { ahead: 600_000, behind: -600_000 };
  const nodes = [await cluster.start("right", { types: "web", on: "deno" })];
  for (const [name, by] of Object.entries(shifts)) {
    const env = { NODE_OPTIONS: `--require ${join(cluster.folder, "shift.cjs")}`, CLOCK_SHIFT: String(by) };
    nodes.push(await cluster.start(name, { types: name, env }));
    await nodes[0].put(`/queues/${name}`, { nodeType: name, timeout: "5m" });
    for (const node of nodes) await knows(node, name);
  }
  await knows(nodes[2], "ahead");
  const held = await nodes[0].enqueue("lab.hold", {}, { queue: "behind" });
  const later = await nodes[2].enqueue("lab.work", {}, { queue: "ahead", delay: "5m" });

  for (const [index, queue] of ["behind", "ahead"].entries()) {
    const before = Date.now();
    const job = await nodes[index + 1].run("lab.work", { ms: 200 }, { queue, delay: "1s" });
    const times = [job.createdAt, job.runAt, job.startedAt, job.endedAt].map(Date.parse);
    expect(times[1] - times[0]).toBe(1000);
    // A node knows the database's time to within the time that an answer takes.
    for (const time of times) expect(time).toBeGreaterThan(before - 5000);
    for (const time of times) expect(time).toBeLessThan(Date.now() + 5000);
    const trulyStarted = (await cluster.traced({ id: job.id })).at - shifts[queue];
    expect(trulyStarted).toBeGreaterThanOrEqual(times[1]);
    expect(trulyStarted).toBeLessThanOrEqual(Date.now());
  }

  // The node that is behind finds the one that is ahead dead, by which time either could have misjudged the other.
  const { startedAt } = await nodes[0].get("/nodes/behind");
  await nodes[0].stop();
  await nodes[1].stop("SIGKILL");
  await nodes[2].sees("ahead", "dead");
  expect(await nodes[2].get("/nodes/behind")).toMatchObject({ state: "up", startedAt });
  expect(cluster.trace({ id: held, event: "start" })).toHaveLength(1);
  expect((await nodes[2].get(`/jobs/${later}`)).state).toBe("scheduled");
});
