import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { groupCommit } from "../../core/src/store/group-commit.ts";
import { storeOver } from "../../core/src/store/store.ts";
import { openOn } from "./subject.ts";

/** One of each call that the kernel makes again and again. */
async function routine(store, { job, ending }) {
  const request = { queue: "q", node: "n", lease: 1, limit: 5, activities: ["p.a", "p.b"], concurrency: 99 };
  const [{ id }] = await store.enqueue([
    job({ lockKey: "k", idempotency: { key: "k", inputHash: "h", lasts: 9 } }),
    job({ delay: 1 }),
  ]);
  const { jobs } = await store.claim(request);
  await store.markRunning(jobs.map((each) => ({ ...each, startedAt: 1 })));
  const failed = { kind: "failed", error: { message: "no" }, retryIn: 0, holdKey: true };
  await store.finish(jobs.map((each, index) => ending(each, index < 3 ? { kind: "succeeded", output: "1" } : failed)));
  await store.promote();
  await store.claim({ ...request, whileAmong: ["p.a"] });
  await store.stopRequests(1);
  await store.rescue(2, 1000);
  await store.countJobs(["q"]);
  await store.keyHolder("k");
  for (const filter of [{ state: "succeeded" }, { state: "queued" }, { queue: "q" }, { activity: "p.b" }]) {
    await store.listJobs(filter, 5, id - 15_000);
  }
  await store.cancel({ id });
  await store.remove({ id });
  const retention = { jobs: new Map([["q", 1e9]]), idempotencyKeys: 1e9 };
  await store.hasExpired(retention);
  await store.sweep(retention);
}

/** A store whose sessions are first passed to `around`. */
function watched(database, around) {
  const wrap = (method) => (work) => database[method]((session) => around(session, () => work(session)));
  return storeOver(groupCommit({ read: wrap("transaction"), transaction: wrap("transaction") }, () => {}).invoke);
}

async function fill({ add, take, succeed }) {
  await add(...Array.from({ length: 20_000 }, () => ({})));
  await succeed(await take({ limit: 20_000 }));
  await add(
    ...Array.from({ length: 20_000 }, (_, n) => [{ activity: "p.b" }, {}, { lockKey: "k" }, { delay: 1e9 }][n % 4]),
  );
}

test.each(["stale", "fresh"])(
  "on postgres with %s statistics, no routine call reads rows by the thousand",
  async (statistics) => {
    const subject = await openOn("postgres");
    const run = (query) => subject.database.transaction(({ db }) => db.run(query));
    await run(sql`alter table jobs set (autovacuum_enabled = false)`);
    await run(sql`analyze jobs`);
    await fill(subject);
    if (statistics === "fresh") await run(sql`analyze jobs`);
    // The first claim steps over the index entries of the jobs that have left the lane, and marks them as dead.
    await subject.take({ limit: 1 });
    await subject.store.stopRequests(1);

    const read = [];
    const store = watched(subject.database, async ({ db }, work) => {
      const soFar = async () =>
        (
          await db.values(sql`select seq_tup_read + idx_tup_fetch from pg_stat_xact_user_tables where relname = 'jobs'`)
        )[0][0];
      const before = await soFar();
      const result = await work();
      read.push((await soFar()) - before);
      return result;
    });
    await routine(store, subject);
    expect(Math.max(...read)).toBeGreaterThan(0);
    expect(Math.max(...read)).toBeLessThan(200);
  },
);

test("on libsql, no routine call scans the jobs", async () => {
  const subject = await openOn("libsql");
  const statements = [];
  const store = watched(subject.database, async ({ db }, work) => {
    const execute = db.session.client;
    db.session.client = (text, params) => {
      statements.push([text, params]);
      return execute(text, params);
    };
    return work();
  });
  await subject.add(...Array(9).fill({}), { activity: "p.b" });
  await routine(store, subject);
  const steps = new Set();
  for (const [text, params] of statements.splice(0)) {
    const plan = await subject.database.read(({ db }) => db.session.client(`explain query plan ${text}`, params));
    for (const row of plan.rows) steps.add(row[3]);
  }
  const ofJobs = [...steps].filter((step) => /^(SCAN|SEARCH) (jobs|child|found|j|k|idempotency_keys)\b/.test(step));
  expect(ofJobs.length).toBeGreaterThan(5);
  // One scan is for the first of the scheduled jobs, and the other of those that are running.
  expect(ofJobs.filter((step) => step.startsWith("SCAN") || step.includes("AUTOMATIC"))).toEqual([
    expect.stringMatching(/INDEX jobs_due$/),
    expect.stringMatching(/INDEX jobs_running$/),
  ]);
});
