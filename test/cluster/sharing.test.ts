import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { eventually } from "../support/client.ts";
import { follow, knows, makeCluster } from "./cluster.ts";

const tasks = [];
let [cluster, nodes, a, b, c] = [];

beforeAll(async () => {
  cluster = await makeCluster((task) => tasks.push(task));
  a = await cluster.start("a");
  b = await cluster.start("b", { on: "deno" });
  c = await cluster.start("c");
  nodes = [a, b, c];
});
afterAll(async () => {
  for (const task of tasks.reverse()) await task();
});

async function define(queue, spec) {
  const { version } = await a.put(`/queues/${queue}`, spec);
  for (const node of nodes) await knows(node, queue, version);
}

/** One job after another, each through the next node. */
async function enqueueAround(count, ...request) {
  const ids = [];
  for (let index = 0; index < count; index++) ids.push(await nodes[index % 3].enqueue(...request));
  return ids;
}

const allSucceeded = async (ids) => {
  const jobs = [];
  for (const id of ids) jobs.push(await a.reach(id, "succeeded"));
  return jobs;
};
const traceOf = (ids) => cluster.trace().filter(({ id }) => ids.includes(id));

test("every node lists all three, with types, version, runtime, threads, load and a heartbeat that moves", async () => {
  const before = await c.get("/nodes/b");
  expect(before).toMatchObject({ types: ["universal"], state: "up", busyThreads: 0, loadFactor: 0 });
  expect(before.runtime).toMatch(/^deno 2/);
  expect(before.version).toMatch(/^\d+\.\d+\.\d+/);
  for (const node of nodes) expect((await node.get("/nodes")).items.map(({ name }) => name)).toEqual(["c", "b", "a"]);
  await eventually(async () => {
    const after = await c.get("/nodes/b");
    expect(after.heartbeatAt > before.heartbeatAt).toBe(true);
    expect(after.threads).toBe(1);
  });
});

test("three threads on three nodes run nine jobs, and a cancel through any node reaches each of them", async () => {
  await define("three", { threads: { max: 3 } });
  const ids = [];
  for (let count = 0; count < 10; count++) ids.push(await a.enqueue("lab.hold", {}, { queue: "three" }));
  const starts = () => traceOf(ids).filter(({ event }) => event === "start");
  await eventually(async () => {
    expect((await b.get("/queues/three")).status).toMatchObject({ threads: 9, counts: { running: 9, queued: 1 } });
    expect((await c.get("/nodes")).items.map(({ busyThreads }) => busyThreads)).toEqual([3, 3, 3]);
  });
  const running = starts();
  expect(running.map(({ node }) => node).sort()).toEqual([..."aaabbbccc"]);

  const waiting = ids.find((id) => !running.some((start) => start.id === id));
  expect((await c.get(`/jobs/${waiting}/why`)).reason).toBe("backlog");
  await c.post(`/jobs/${waiting}/cancel`);
  await Promise.all(running.map(({ id, node }) => ({ a: b, b: c, c: a })[node].post(`/jobs/${id}/cancel`)));
  for (const id of ids) await a.reach(id, "cancelled");
  await eventually(async () => expect((await a.get("/queues/three")).status.threads).toBe(0));
});

test("concurrency caps the running jobs of all nodes together", async () => {
  await define("two", { enabled: false, concurrency: 2, threads: { max: 1 } });
  const ids = await enqueueAround(24, "lab.work", { ms: 100 }, { queue: "two" });
  await b.post("/queues/two/resume");
  await allSucceeded(ids);

  let running = 0;
  const levels = traceOf(ids).map(({ event }) => (running += event === "start" ? 1 : -1));
  expect(Math.max(...levels)).toBe(2);
});

test("a rate is shared by all nodes", async () => {
  await define("hourly", { enabled: false, rate: { limit: 7, per: "1h" } });
  const ids = await enqueueAround(21, "lab.work", {}, { queue: "hourly" });
  await c.post("/queues/hourly/resume");
  await eventually(async () => expect((await a.get("/queues/hourly")).status.counts.succeeded).toBe(7));
  for (const node of nodes) expect((await node.get(`/jobs/${ids.at(-1)}/why`)).reason).toBe("rate-limited");

  // A drained node has recorded all that it claimed.
  for (const { name } of nodes) await a.post(`/nodes/${name}/drain`);
  for (const { name } of nodes) await a.sees(name, "drained");
  expect(traceOf(ids)).toHaveLength(2 * 7);
  for (const { name } of nodes) await a.post(`/nodes/${name}/resume`);
  for (const node of nodes) await eventually(async () => expect(await node.readyz()).toBe(200));
});

test("the jobs of a lock key run one at a time and in order, whichever nodes take them in and run them", async () => {
  const keys = ["k1", "k2", "k3", "k4"];
  const lines = await Promise.all(keys.map((lockKey) => enqueueAround(20, "lab.work", { ms: 20 }, { lockKey })));
  await allSucceeded(lines.flat());
  for (const ids of lines) {
    const steps = traceOf(ids).map(({ event, id }) => `${event} ${id}`);
    expect(steps).toEqual(ids.flatMap((id) => [`start ${id}`, `end ${id}`]));
  }
});

test("repeats of an idempotency key that reach all nodes at once make one job", async () => {
  const keys = Array.from({ length: 30 }, (_, index) => `order-${index}`);
  const answers = await Promise.all(
    keys.map((idempotencyKey) =>
      Promise.all([...nodes, ...nodes].map((node) => node.enqueue("lab.work", {}, { idempotencyKey }))),
    ),
  );
  for (const ids of answers) expect(new Set(ids).size).toBe(1);
  const ids = answers.map(([id]) => id);
  await allSucceeded(ids);
  expect(traceOf(ids)).toHaveLength(2 * keys.length);
});

test("of three nodes that get other input under one key at once, one accepts it", async () => {
  for (let round = 0; round < 10; round++) {
    const request = (node) => ({ activity: "core.echo", input: node.name, idempotencyKey: `contested-${round}` });
    const answers = await Promise.all(nodes.map((node) => node.request("POST", "/jobs", request(node))));
    expect(answers.map(({ status }) => status).sort()).toEqual([202, 422, 422]);
  }
});

test("a stream of repeats in opposite orders on all nodes gets no error", async () => {
  const send = async (node, place) => {
    for (let round = 0; round < 15; round++) {
      const jobs = Array.from({ length: 20 }, (_, index) => ({
        activity: "core.echo",
        idempotencyKey: `stream-${round}-${index}`,
        lockKey: `stream-${index}`,
      }));
      await Promise.all((place % 2 ? jobs.toReversed() : jobs).map((job) => node.post("/jobs", job)));
    }
  };
  await Promise.all(nodes.map(send));
  const count = "select count(*)::int as jobs from millrace.jobs where lock_key like '%stream-%' and stage = $1";
  await eventually(async () => expect(await cluster.sql(count, ["succeeded"])).toEqual([{ jobs: 300 }]));
});

test("a filtered list shows a job at every moment of its way from one state to the next", async () => {
  await define("listed", {});
  for (let round = 0; round < 30; round++) {
    const id = await a.enqueue("core.echo", {}, { queue: "listed", delay: "20ms" });
    const watch = async (node) => {
      for (let newest = null; newest?.state !== "succeeded"; ) {
        [newest] = (await node.get("/jobs?queue=listed&limit=1")).items;
        expect(newest?.id).toBe(id);
      }
    };
    await Promise.all(nodes.map(watch));
  }
});

test("a definition that is saved on one node governs the others, and so does its deletion", async () => {
  await define("paused", { enabled: false });
  const id = await b.enqueue("lab.work", {}, { queue: "paused" });
  for (const node of nodes) expect((await node.get(`/jobs/${id}/why`)).reason).toBe("queue-paused");
  await c.post("/queues/paused/resume");
  await a.reach(id, "succeeded");

  expect((await b.request("DELETE", "/queues/paused")).status).toBe(204);
  for (const node of nodes)
    await eventually(async () => expect((await node.request("GET", "/queues/paused")).status).toBe(404));
});

test("saves of one definition on all nodes at once are all kept, and every node ends at the last", async () => {
  await Promise.all(nodes.map((node, index) => node.put("/queues/raced", { concurrency: index + 1 })));
  const { items } = await a.get("/queues/raced/versions");
  expect(items.map(({ spec }) => spec.concurrency).sort()).toEqual([1, 2, 3]);
  for (const node of nodes) await knows(node, "raced", 3);
});

test("a web node starts no job thread, yet answers ?wait= and streams the events of the whole cluster", async () => {
  const web = await cluster.start("front", { types: "web", cleanUp: onTestFinished });
  const events = await follow(onTestFinished, web);
  await define("warm", { nodeType: "web", threads: { min: 1 } });

  const job = await web.run("lab.work", { ms: 300 });
  expect(job.state).toBe("succeeded");
  expect(["a", "b", "c"]).toContain(job.output.node);
  const { id } = await b.run("lab.work", { ms: 500 });
  await eventually(() => {
    const changes = events("jobs").flatMap(({ changes }) => changes);
    expect(changes.filter(({ ids }) => ids.includes(id)).map(({ state }) => state)).toEqual(
      expect.arrayContaining(["queued", "succeeded"]),
    );
    expect(events("definition")).toContainEqual({ kind: "queue", name: "warm" });
    expect(events("nodes")).not.toEqual([]);
  });

  expect(await web.get("/nodes/front")).toMatchObject({ types: ["web"], threads: 0 });
  expect((await fetch(web.url)).headers.get("content-type")).toMatch(/html/);
});
