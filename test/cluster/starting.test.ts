import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { query } from "../support/database.ts";
import { startPostgres } from "../support/postgres-server.js";
import { freeze, makeCluster } from "./cluster.ts";
import { openLink } from "./link.ts";

/** All that a start printed before it failed. */
const failureOf = (starting) =>
  starting.then(
    () => expect.unreachable("the node started"),
    (error) => error.message,
  );

test("nodes that start at the same moment migrate an empty database once, and apply their files once", async ({
  onTestFinished,
}) => {
  const files = { "definitions/queues.yaml": "kind: queue\nname: invoices\nspec: {concurrency: 2}\n" };
  const cluster = await makeCluster(onTestFinished, { files });
  // Whoever creates the schema waits there, until the two others have come as far as they can.
  await cluster.sql(`
    create function wait_for_others() returns event_trigger language plpgsql as $$ begin
      while (select count(*) from pg_locks l join pg_database d on d.oid = l.database
             where not granted and datname = current_database()) < 2 loop perform pg_sleep(0.05); end loop;
    end $$;
    create event trigger meet on ddl_command_end when tag in ('CREATE SCHEMA') execute function wait_for_others()`);
  const nodes = await Promise.all(
    ["a", "b", "c"].map((name) => cluster.startAtOnce(name, { on: name === "c" ? "deno" : "node" })),
  );

  for (const node of nodes) {
    expect((await node.get("/nodes")).items.map(({ state }) => state)).toEqual(["up", "up", "up"]);
    expect((await node.run("core.echo", 1, { queue: "invoices" })).state).toBe("succeeded");
    expect(node.printed.stdout).not.toContain('"level":"error"');
  }
  expect(await cluster.sql("select name from millrace.definitions where version > 1")).toEqual([]);
});

test.concurrent("a live node's name is refused, and a killed one's is free at once, with its jobs", async ({
  onTestFinished,
}) => {
  const cluster = await makeCluster(onTestFinished);
  const first = await cluster.start("a");
  const id = await first.enqueue("lab.hold");
  await first.reach(id, "running");
  expect(await failureOf(cluster.start("a", { on: "deno" }))).toMatch(/a live node is already named "a".*--node-name/);
  expect(cluster.trace({ id, event: "start" })).toHaveLength(1);

  await first.stop("SIGKILL");
  cluster.openGate();
  const second = await cluster.start("a", { on: "deno" });
  expect(second.printed.stdout).not.toContain("waiting to see");
  expect((await second.reach(id, "succeeded")).attempts).toBe(1);
  expect((await second.get("/nodes")).items).toHaveLength(1);
});

test.concurrent("a live node on another machine with the same host name keeps its name", async ({ onTestFinished }) => {
  // The second node reads another boot id, and finds no process under the first one's id.
  const elsewhere = `
    const fs = require("node:fs");
    const read = fs.readFileSync;
    fs.readFileSync = (path, ...rest) => (String(path).endsWith("/boot_id") ? "another" : read(path, ...rest));
    require("node:module").syncBuiltinESMExports();
    const kill = process.kill;
    process.kill = (pid, signal) => {
      if (pid === Number(process.env.UNSEEN_PID)) throw Object.assign(new Error("kill ESRCH"), { code: "ESRCH" });
      return kill(pid, signal);
    };`;
  const cluster = await makeCluster(onTestFinished, { files: { "elsewhere.cjs": elsewhere } });
  const { pid } = await cluster.start("a", { types: "web" });
  const env = { NODE_OPTIONS: `--require ${cluster.folder}/elsewhere.cjs`, UNSEEN_PID: String(pid) };
  expect(await failureOf(cluster.start("a", { env }))).toMatch('a live node is already named "a"');
});

test.concurrent("a silent node's name passes on after its lease; if it wakes, it stands by until the name is free", async ({
  onTestFinished,
}) => {
  const cluster = await makeCluster(onTestFinished);
  const first = await cluster.start("a", { env: { LAB_NODE: "first" } });
  const thaw = freeze(onTestFinished, first.pid);
  const second = await cluster.startAtOnce("a", { env: { LAB_NODE: "second" } });
  expect(second.printed.stdout).toContain("waiting to see");

  thaw();
  await eventually(() => expect(first.printed.stdout).toContain("a live node is already named"));
  expect(await first.readyz()).toBe(503);
  for (let count = 0; count < 5; count++) expect((await first.run("lab.work")).output).toEqual({ node: "second" });
  await second.stop();
  expect((await first.run("lab.work")).output).toEqual({ node: "first" });
});

test.concurrent("a start that cannot use its database says why, and never shows the password", async ({
  onTestFinished,
}) => {
  const server = await startPostgres({ fsync: "off" });
  onTestFinished(server.remove);
  const [{ hba_file: rules }] = await query(server.url, "show hba_file");
  writeFileSync(rules, `host all app 127.0.0.1/32 scram-sha-256\n${readFileSync(rules, "utf8")}`);
  await query(server.url, "create role app login password 'right-s3cret'; select pg_reload_conf()");
  const cluster = await makeCluster(onTestFinished, { databaseUrl: server.url });
  const silent = await openLink(onTestFinished, server.url);
  silent.silence();

  const here = `127.0.0.1:${server.port}`;
  const check = async (url, message, on = "node") => {
    const printed = await failureOf(cluster.startAtOnce("a", { env: { MILLRACE_DATABASE: url }, on }));
    expect(printed).toMatch(/^the node ended with 1:\nerror: .*\n$/);
    expect(printed).toMatch(message);
    expect(printed).not.toContain("s3cret");
  };
  await check(`postgres://app:wrong-s3cret@${here}/postgres`, /"postgres" at 127.*password authentication.*--database/);
  await check(`postgres://app:wrong-s3cret@${here}/postgres`, /password authentication failed/, "deno");
  await check(`postgres://app@${here}/postgres`, /asks for a password/);
  await check(`postgres://app:right-s3cret@${here}/absent`, /"absent" does not exist.*createdb/);
  await check(
    `postgres://app:right-s3cret@${here}/postgres`,
    /permission denied.*create schema millrace authorization/,
  );
  await check(`postgres://127.0.0.1:${server.port}/s3cret@${here}/postgres`, /percent-encode/i);
  await check(`postgres://app:the#s3cret@${here}/postgres`, /percent-encode/i);
  await check(silent.env.MILLRACE_DATABASE.replace("@", ":s3cret@"), /at 127\.0\.0\.1:\d+.*timeout/);
  await server.stop();
  await check(`postgres://app:right-s3cret@${here}/postgres`, /ECONNREFUSED.*running/);
});

test.concurrent("a role that owns only the schema will do, and an application's own tables are left alone", async ({
  onTestFinished,
}) => {
  const cluster = await makeCluster(onTestFinished);
  const role = `${new URL(cluster.databaseUrl).pathname.slice(1)}_role`;
  await cluster.sql(`
    create role ${role} login; create schema millrace authorization ${role};
    alter role ${role} set search_path = public; alter role ${role} set default_transaction_isolation = serializable;
    create table jobs (title text); create table migrations (number int); create sequence ids;
    insert into jobs values ('baker'); insert into migrations values (99);
    grant all on jobs, migrations, ids to ${role}`);
  const theirs = `
    select (select json_agg(jobs) from jobs) as jobs, (select json_agg(migrations) from migrations) as migrations,
      (select is_called from ids), (select count(*) from pg_class where relnamespace = 'public'::regnamespace)`;
  const before = await cluster.sql(theirs);

  const env = { MILLRACE_DATABASE: cluster.databaseUrl.replace("millrace@", `${role}@`) };
  const a = await cluster.start("a", { env });
  const id = await a.enqueue("lab.hold", {}, { lockKey: "k", idempotencyKey: "i" });
  await a.reach(id, "running");
  const b = await cluster.start("b", { env, on: "deno" });
  await a.stop("SIGKILL");
  cluster.openGate();
  await b.reach(id, "succeeded");
  expect(b.printed.stdout).not.toContain('"level":"error"');
  expect(await cluster.sql(theirs)).toEqual(before);
});
