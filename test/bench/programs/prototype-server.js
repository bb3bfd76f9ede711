/**
 * The least that takes a job from HTTP, through a synced store, to a thread: no token, validation, retries, events or
 * runner process. It shows what the stack allows.
 */
import { availableParallelism } from "node:os";
import { serve } from "@hono/node-server";
import { createClient } from "@libsql/client";
import { Hono } from "hono";
import { Piscina } from "piscina";

const BATCH = 256;
const THREADS = availableParallelism();

// A second connection would lack the pragmas.
const db = createClient({ url: "file:prototype.db", concurrency: 1 });
await db.executeMultiple(`
  pragma journal_mode = wal;
  pragma synchronous = full;
  create table jobs (
    id integer primary key, state text not null default 'queued', attempts integer not null default 0,
    created_at integer not null, started_at integer, ended_at integer, request text not null, output text);
  create index jobs_queued on jobs (id) where state = 'queued';
  create index jobs_claimed on jobs (started_at) where state = 'claimed';`);

const filename = new URL("prototype-thread.js", import.meta.url).href;
const pool = new Piscina({ filename, minThreads: THREADS, maxThreads: THREADS });
let batchesUnderWay = 0;

async function runBatch() {
  const { rows } = await db.execute(
    `update jobs set state = 'claimed', attempts = attempts + 1, started_at = ?
     where id in (select id from jobs where state = 'queued' order by id limit ${BATCH}) returning id, request`,
    [Date.now()],
  );
  if (rows.length === 0) return false;
  const outputs = await pool.run(rows.map(({ id, request }) => [id, request]));
  await db.execute(
    `update jobs set state = 'succeeded', ended_at = ?, output = given.value ->> 1
     from json_each(?) as given where jobs.id = given.value ->> 0`,
    [Date.now(), JSON.stringify(outputs)],
  );
  return true;
}

async function work() {
  if (batchesUnderWay === 2 * THREADS) return;
  batchesUnderWay++;
  while (await runBatch());
  batchesUnderWay--;
}

/** The requests of one turn of the event loop, which share a commit. */
let group;

async function commit(requests) {
  await new Promise(setImmediate);
  group = undefined;
  const { lastInsertRowid } = await db.execute(
    "insert into jobs (created_at, request) select ?, value from json_each(?)",
    [Date.now(), JSON.stringify(requests)],
  );
  work();
  return Number(lastInsertRowid) - requests.length + 1;
}

async function enqueue(request) {
  if (!group) {
    const requests = [];
    group = { requests, firstId: commit(requests) };
  }
  const place = group.requests.push(request) - 1;
  return (await group.firstId) + place;
}

const app = new Hono();
app.post("/jobs", async (context) => context.json({ id: await enqueue(await context.req.json()) }, 202));
app.get("/jobs/:id", async (context) => {
  const { rows } = await db.execute("select state, output from jobs where id = ?", [Number(context.req.param("id"))]);
  return context.json(rows[0]);
});

serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0 }, ({ port }) => {
  console.log(`ready at http://127.0.0.1:${port}`);
});
