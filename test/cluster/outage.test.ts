import { expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { startPostgres } from "../support/postgres-server.js";
import { makeCluster } from "./cluster.ts";
import { openLink } from "./link.ts";

/** A server that would lose its last commits in a crash, if the nodes left its settings as they are. */
async function onOwnServer(cleanUp) {
  const server = await startPostgres({ synchronous_commit: "off", wal_writer_delay: "10s", fsync: "off" });
  cleanUp(server.remove);
  return { server, ...(await makeCluster(cleanUp, { server })) };
}

const allAnswer = (nodes, status) =>
  eventually(async () => {
    for (const node of nodes) expect(await node.readyz()).toBe(status);
  });

test.concurrent.for([
  ["restart", "SIGINT"],
  ["crash", "SIGQUIT"],
])("a short %s of the database loses nothing, and stops no running job", async ([, signal], { onTestFinished }) => {
  const { server, ...cluster } = await onOwnServer(onTestFinished);
  const a = await cluster.start("a");
  const b = await cluster.start("b", { on: "deno" });
  const held = await a.enqueue("lab.hold");
  await a.reach(held, "running");
  const jobs = Array.from({ length: 200 }, () => ({ activity: "core.echo", delay: "1s" }));
  const { ids } = await b.post("/jobs/batch", { jobs });

  await server.stop(signal);
  await allAnswer([a, b], 503);
  for (const node of [a, b]) {
    for (const answer of [await node.request("POST", "/jobs", jobs[0]), await node.request("GET", "/jobs")]) {
      expect(answer.status).toBe(503);
      expect(answer.headers.get("retry-after")).toMatch(/^\d+$/);
    }
    expect((await fetch(`${node.url}/healthz`)).status).toBe(200);
  }
  await server.start();
  await allAnswer([a, b], 200);

  cluster.openGate();
  await b.reach(held, "succeeded");
  expect(cluster.trace({ id: held, event: "start" })).toHaveLength(1);
  await eventually(async () => {
    const { items } = await a.get("/jobs?activity=core.echo&state=succeeded&limit=1000");
    expect(items.map(({ id }) => id).reverse()).toEqual(ids);
  });
});

test.concurrent("an outage longer than a lease stops the running jobs, which run again afterwards", async ({
  onTestFinished,
}) => {
  const { server, ...cluster } = await onOwnServer(onTestFinished);
  const a = await cluster.start("a", { on: "deno" });
  const id = await a.enqueue("lab.hold");
  const { runner } = await cluster.traced({ id });
  await server.stop();
  await eventually(() => expect(() => process.kill(runner, 0)).toThrow("ESRCH"));

  cluster.openGate();
  await server.start();
  expect((await a.reach(id, "succeeded")).attempts).toBe(1);
  expect(cluster.trace({ id, event: "start" })).toHaveLength(2);
});

test.concurrent("after an outage, the first node to be back leaves the others time to record what ended meanwhile", async ({
  onTestFinished,
}) => {
  const cluster = await makeCluster(onTestFinished);
  const links = [];
  for (const _ of "abc") links.push(await openLink(onTestFinished, cluster.databaseUrl));
  const a = await cluster.start("a", { env: links[0].env });
  const b = await cluster.start("b", { env: links[1].env, on: "deno", types: "web" });
  const id = await a.enqueue("lab.hold");
  await a.reach(id, "running");
  for (const link of links.slice(0, 2)) link.refuse();
  cluster.openGate();
  const silent = "select from millrace.nodes where heartbeat_at < extract(epoch from now()) * 1000 - 12000";
  await eventually(async () => expect(await cluster.sql(silent)).toHaveLength(2));

  // One that has just started cannot know that there was an outage.
  await cluster.start("c", { env: links[2].env, types: "web" });
  links[1].mend();
  await allAnswer([b], 200);
  expect((await b.get("/nodes/a")).state).toBe("up");
  links[0].mend();
  await b.reach(id, "succeeded");
  expect(cluster.trace({ id, event: "start" })).toHaveLength(1);
});

test.concurrent("a claim whose commit outlasts its connection does not strand the job", async ({ onTestFinished }) => {
  const cluster = await makeCluster(onTestFinished);
  const link = await openLink(onTestFinished, cluster.databaseUrl);
  const a = await cluster.start("a", { env: link.env });
  await cluster.sql(`
    create sequence claims;
    create function slow_commit() returns trigger language plpgsql as $$
      begin if nextval('public.claims') = 1 then perform pg_sleep(5); end if; return null; end $$;
    create constraint trigger slow after update on millrace.jobs initially deferred
      for each row when (new.stage = 'claimed') execute function slow_commit()`);
  // With a delay, since a job that is ready at once may be claimed by the commit that stores it.
  const id = await a.enqueue("lab.work", {}, { delay: "100ms" });
  const committing = "select from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'";
  await eventually(async () => expect(await cluster.sql(committing)).toHaveLength(1));
  link.reset();
  await a.reach(id, "succeeded");
});

test.concurrent("a node that is told to stop during an outage stops", async ({ onTestFinished }) => {
  const cluster = await makeCluster(onTestFinished);
  const link = await openLink(onTestFinished, cluster.databaseUrl);
  const a = await cluster.start("a", { env: link.env, args: ["--grace", "1s"] });
  await a.reach(await a.enqueue("lab.hold"), "running");
  link.silence();
  expect((await a.stop()).code).toBe(0);
});
