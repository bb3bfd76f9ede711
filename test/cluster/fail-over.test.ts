import pg from "pg";
import { expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { follow, freeze, knows, makeCluster } from "./cluster.ts";
import { openLink } from "./link.ts";

/** The node `a` runs a job that will enqueue another, and `b` stands by. */
async function twoNodes(cleanUp, deno: "a" | "b") {
  const cluster = await makeCluster(cleanUp);
  const link = await openLink(cleanUp, cluster.databaseUrl);
  const a = await cluster.start("a", { env: link.env, on: deno === "a" ? "deno" : "node" });
  const id = await a.enqueue("lab.hold", { child: true }, { lockKey: "order-1" });
  await a.reach(id, "running");
  const b = await cluster.start("b", { on: deno === "b" ? "deno" : "node" });
  const { runner } = await cluster.traced({ id });

  return {
    ...cluster,
    ...{ a, b, id, link, runner },
    takenOver: () => cluster.traced({ id, node: "b", event: "tick" }),
    /** The nodes that ran the job, with a new entry each time that another wrote. */
    turns: () =>
      cluster
        .trace({ id })
        .map(({ node }) => node)
        .filter((node, index, all) => node !== all[index - 1]),
    /** Once `a` is in the cluster again and has sent all the outcomes that it had. */
    async settled() {
      await b.sees("a", "up");
      await b.post("/nodes/a/drain");
      await b.sees("a", "drained");
    },
    async expectOnlyOutcomeOfB() {
      await b.reach(id, "running");
      cluster.openGate("b");
      expect(await b.reach(id, "succeeded")).toMatchObject({ node: "b", output: { node: "b" }, attempts: 1 });
      const children = (await b.get("/jobs?activity=core.echo")).items;
      expect(children.map(({ input }) => input)).toEqual([{ from: "b" }]);
    },
  };
}

test.concurrent("a job whose node was killed runs again on another, uncharged and still ahead of its key's line", async ({
  onTestFinished,
}) => {
  const { a, b, id, ...cluster } = await twoNodes(onTestFinished, "b");
  const next = await b.enqueue("lab.work", {}, { lockKey: "order-1" });
  await a.stop("SIGKILL");
  await cluster.takenOver();

  expect(await b.get("/nodes/a")).toMatchObject({ state: "dead", threads: 0, busyThreads: 0 });
  expect((await b.get(`/jobs/${id}/attempts`)).items).toContainEqual(
    expect.objectContaining({ outcome: "interrupted", node: "a", error: { message: 'node "a" was lost' } }),
  );
  expect((await b.get(`/jobs/${next}/why`)).holder).toBe(id);
  await cluster.expectOnlyOutcomeOfB();
  await b.reach(next, "succeeded");
  expect(cluster.turns()).toEqual(["a", "b"]);
});

test.concurrent.for(["a", "b"])(
  "the runner of a frozen node ends itself before its job runs elsewhere (Deno on %s)",
  async (deno, { onTestFinished }) => {
    const { a, b, ...cluster } = await twoNodes(onTestFinished, deno);
    const thaw = freeze(onTestFinished, a.pid);
    await cluster.takenOver();
    thaw();
    await cluster.settled();
    await cluster.expectOnlyOutcomeOfB();
    expect(cluster.turns()).toEqual(["a", "b"]);

    await b.post("/nodes/a/resume");
    await b.stop();
    expect((await a.run("lab.work")).node).toBe("a");
  },
);

test.concurrent("a node that was frozen with its runner stops its job on waking, and its outcome is dropped", async ({
  onTestFinished,
}) => {
  const { a, runner, ...cluster } = await twoNodes(onTestFinished, "a");
  const thaw = freeze(onTestFinished, a.pid, runner);
  await cluster.takenOver();
  cluster.openGate("a");
  thaw();
  await cluster.settled();
  expect(() => process.kill(runner, 0)).toThrow("ESRCH");
  await cluster.expectOnlyOutcomeOfB();
});

test.concurrent("a node whose packets vanish answers 503, stops its job in time, and catches up afterwards", async ({
  onTestFinished,
}) => {
  const { a, b, id, link, ...cluster } = await twoNodes(onTestFinished, "b");
  const events = await follow(onTestFinished, a);
  link.silence();
  // Far more than the node has connections: none of them may be left waiting for one.
  const answers = await Promise.all(Array.from({ length: 150 }, () => a.request("GET", `/jobs/${id}`)));
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([503]));
  await eventually(async () => expect(await a.readyz()).toBe(503));
  await b.put("/queues/meanwhile", {});
  await cluster.takenOver();

  link.mend();
  await knows(a, "meanwhile");
  await eventually(async () => expect(await a.readyz()).toBe(200));
  await eventually(() => expect(events("ready").length).toBeGreaterThan(1));
  await cluster.settled();
  await cluster.expectOnlyOutcomeOfB();
  expect(cluster.turns()).toEqual(["a", "b"]);
});

test.concurrent("the success of a job that ended while its node was cut off is dropped, with its children, once it is late", async ({
  onTestFinished,
}) => {
  const { id, link, ...cluster } = await twoNodes(onTestFinished, "b");
  link.refuse();
  cluster.openGate("a");
  await cluster.traced({ id, node: "a", event: "end" });
  await cluster.takenOver();
  link.mend();
  await cluster.settled();
  await cluster.expectOnlyOutcomeOfB();
});

test.concurrent("a node that is drained while it is cut off comes back drained", async ({ onTestFinished }) => {
  const { b, link, ...cluster } = await twoNodes(onTestFinished, "b");
  link.refuse();
  await b.post("/nodes/a/drain");
  await cluster.takenOver();
  link.mend();
  await b.sees("a", "drained");
});

/** Only `a` can be made to take the lock of the key `shared`, and `b` then needs it. */
async function contenders(cleanUp) {
  const cluster = await makeCluster(cleanUp);
  const link = await openLink(cleanUp, cluster.databaseUrl);
  const a = await cluster.start("a", { types: "web", env: link.env });
  const b = await cluster.start("b", { on: "deno" });
  const sessionsOfA = (condition) =>
    eventually(async () => {
      const mine = "datname = current_database() and application_name = 'millrace a'";
      expect(await cluster.sql(`select from pg_stat_activity where ${mine} and ${condition}`)).toHaveLength(1);
    });
  const enqueueOnA = () => a.request("POST", "/jobs", { activity: "lab.work", lockKey: "shared" });
  return { ...cluster, a, b, link, sessionsOfA, enqueueOnA };
}

const HOLDS_LOCK = "pid in (select pid from pg_locks where locktype = 'advisory' and granted)";

test.concurrent("a node that freezes between two statements of a transaction loses its locks", async ({
  onTestFinished,
}) => {
  const { a, b, ...cluster } = await contenders(onTestFinished);
  const obstacle = new pg.Client(cluster.databaseUrl);
  await obstacle.connect();
  await obstacle.query("begin; lock table millrace.job_counts in share mode");
  const answer = cluster.enqueueOnA();
  await cluster.sessionsOfA(`wait_event_type = 'Lock' and ${HOLDS_LOCK}`);
  const thaw = freeze(onTestFinished, a.pid);
  await obstacle.end();
  await cluster.sessionsOfA(`state = 'idle in transaction' and ${HOLDS_LOCK}`);

  expect((await b.run("lab.work", {}, { lockKey: "shared" })).state).toBe("succeeded");
  thaw();
  expect((await answer).status).toBe(503);
  expect((await b.get("/jobs")).items).toHaveLength(1);
});

test.concurrent("a node that falls silent halfway through a statement loses its locks", async ({ onTestFinished }) => {
  const { b, link, ...cluster } = await contenders(onTestFinished);
  link.silenceAt("insert into job_counts");
  const answer = cluster.enqueueOnA();
  await cluster.sessionsOfA(`state = 'active' and wait_event = 'ClientRead' and ${HOLDS_LOCK}`);

  expect((await b.run("lab.work", {}, { lockKey: "shared" })).state).toBe("succeeded");
  expect((await answer).status).toBe(503);
  expect((await b.get("/jobs")).items).toHaveLength(1);
});

test.concurrent("a frozen node's unread notices do not pile up in the database", async ({ onTestFinished }) => {
  const cluster = await makeCluster(onTestFinished);
  const a = await cluster.start("a", { types: "web" });
  await cluster.start("b", { types: "web" });
  freeze(onTestFinished, a.pid);
  const padded = "'[\"' || n || repeat(' ', 7000) || '\", []]'";
  const stuck = `
    select pid from pg_stat_activity
    where datname = current_database() and application_name = 'millrace a' and wait_event = 'ClientWrite'`;
  const pid = await eventually(async () => {
    await cluster.sql(`select pg_notify('millrace', ${padded}) from generate_series(1, 1500) as n`);
    return (await cluster.sql(stuck))[0].pid;
  });
  await eventually(async () =>
    expect(await cluster.sql("select from pg_stat_activity where pid = $1", [pid])).toEqual([]),
  );
});
