import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { groupCommit } from "../../core/src/store/group-commit.ts";
import { letGo } from "../../core/src/store/jobs/sweep.ts";
import { endWaiting } from "../../core/src/store/jobs/waiting.ts";
import { MIGRATIONS, migrate } from "../../core/src/store/migrate.ts";
import { storeOver } from "../../core/src/store/store.ts";
import { conforms, ids, openOn } from "./subject.ts";

/** The subject's database through a store that has a feature, which writes down what it is told. */
function withFeature({ database, ending }, watch = async (_write, _changes) => {}) {
  const told = [];
  const feature = {
    reads: {},
    writes: { endWaiting, letGo },
    effects: { note: async (_write, effects) => void told.push(...effects.map(({ value }) => `effect ${value}`)) },
    watchers: {
      async spy(write, changes) {
        told.push(...changes.map(({ id, event }) => `${id} ${event}`));
        await watch(write, changes);
      },
    },
  };
  const store = storeOver(groupCommit(database, () => {}, [feature]).invoke);
  const end = (jobs, outcome) => store.finish(jobs.map((job) => ending(job, outcome)));
  return { store, told, end };
}

const SUCCESS = { kind: "succeeded", output: "1" };
const BREAK = { kind: "failed", error: { message: "no" }, retryIn: null, holdKey: true };

conforms((open, kind) => {
  test("a job with a place is claimed only by a node that is there", async () => {
    const { add, take, counts } = await open();
    const [anywhere, pinned, typed] = await add({}, { place: "node:b" }, { place: "type:gpu" });
    expect(ids(await take())).toEqual([anywhere]);
    expect(ids(await take({ places: ["", "type:gpu"] }))).toEqual([typed]);
    expect(await take({ places: ["node:b"] })).toMatchObject([{ id: pinned, place: "node:b" }]);
    expect((await counts()).queued).toBe(3);
  });

  test("jobs are listed and cancelled by their origin, and leave nothing behind", async () => {
    const { add, store, database, stage } = await open();
    const of = (origin, more = {}) => ({ terms: { origin }, ...more });
    const [a, b, c] = await add(
      of({ rule: "r" }),
      of({ rule: "r", profile: "p" }, { delay: 9 }),
      of({ rule: "s" }),
      {},
    );
    expect(ids(await store.listJobs({ rule: "r" }, 10))).toEqual([b, a]);
    expect(ids(await store.listJobs({ rule: "r" }, 10, b))).toEqual([a]);
    expect(ids(await store.listJobs({ rule: "r", state: "queued" }, 1))).toEqual([a]);
    expect(ids(await store.listJobs({ rule: "r", profile: "p" }, 10))).toEqual([b]);
    expect(await store.listJobs({ rule: "r", owner: "token:1" }, 10)).toEqual([]);

    await store.cancel({ filter: { state: "queued", rule: "s" }, after: 0, upTo: c });
    expect([await stage(a), await stage(c)]).toEqual(["ready", "cancelled"]);
    await store.remove({ id: c });
    expect(await database.read(({ db }) => db.values(sql`select 1 from job_origins where name = 's'`))).toEqual([]);
  });

  test("a watcher hears of each end, retry and removal, once, and after the job's effects", async () => {
    const subject = await open();
    const { store, told, end } = withFeature(subject);
    const [id] = await subject.add({ watchers: ["spy", "gone"] }, {});
    await end(await subject.take(), BREAK);
    await store.retry({ id });
    await store.cancel({ id });
    await store.retry({ id });
    const claimed = await subject.take();
    await end(claimed, { ...SUCCESS, effects: { note: ["a"] } });
    await end(claimed, { ...SUCCESS, effects: { note: ["late"] } });
    await store.remove({ id });
    const events = ["broken", "reopened", "cancelled", "reopened"].map((event) => `${id} ${event}`);
    expect(told).toEqual([...events, "effect a", `${id} succeeded`, `${id} removed`]);
  });

  test("a watcher that fails takes the job's end back with it", async () => {
    const subject = await open();
    const { end } = withFeature(subject, () => Promise.reject(new Error("no")));
    const [id] = await subject.add({ watchers: ["spy"] });
    await expect(end(await subject.take(), SUCCESS)).rejects.toThrow("no");
    expect(await subject.stage(id)).toBe("claimed");
  });

  test("a waiting job shows as running, and holds its key until a feature ends it", async () => {
    const subject = await open();
    const { store, told, end } = withFeature(subject);
    const [first, second] = await subject.add({ lockKey: "k", watchers: ["spy"] }, { lockKey: "k" });
    await end(await subject.take(), { ...SUCCESS, waits: true });
    expect(await subject.counts()).toMatchObject({ running: 1, queued: 1 });
    expect(ids(await store.listJobs({ state: "running" }, 9))).toEqual([first]);
    expect(await store.rescue(2, null)).toBe(0);

    await store.endWaiting([{ id: first, error: { message: "a step broke" } }]);
    expect(await store.getJob(first)).toMatchObject({ stage: "broken", attempts: 1, output: null });
    await store.retry({ id: first });
    await end(await subject.take(), { ...SUCCESS, waits: true });
    await store.endWaiting([
      { id: first, output: '"all"' },
      { id: second, output: "0" },
    ]);
    expect(await store.getJob(first)).toMatchObject({ stage: "succeeded", attempts: 2, output: '"all"', error: null });
    expect(await subject.stage(second)).toBe("ready");
    expect(told.map((line) => line.split(" ")[1])).toEqual(["waiting", "broken", "reopened", "waiting", "succeeded"]);
  });

  test("a job that was asked to stop does not begin to wait", async () => {
    const { add, take, store, succeed, stage } = await open();
    const [id] = await add({});
    const claimed = await take();
    await store.cancel({ id });
    await succeed(claimed, { waits: true });
    expect(await stage(id)).toBe("cancelled");
  });

  test("a kept job outlives its queue's keep until it is let go", async () => {
    const subject = await open();
    const { store } = withFeature(subject);
    const [kept] = await subject.add({ kept: true }, {});
    await subject.succeed(await subject.take());
    subject.time.now += 10;
    const retention = { jobs: new Map([["q", 1]]), idempotencyKeys: 1 };
    expect((await store.sweep(retention)).jobs).toBe(1);
    expect(await store.hasExpired(retention)).toBe(false);
    await store.letGo([kept]);
    expect((await store.sweep(retention)).jobs).toBe(1);
  });

  test("the jobs and counts of a database at format 2 are whole after its migration", async () => {
    const { database, take, counts } = await openOn(kind, MIGRATIONS.slice(0, 2));
    await database.transaction(async ({ db }) => {
      await db.run(sql`
        insert into jobs (id, stage, queue, activity, priority, created_at, run_at, input)
        values (7, 'ready', 'q', 'p.a', 0, 1, 1, '{"n":1}')`);
      await db.run(sql`
        insert into job_counts (stage, queue, activity, priority, shard, jobs) values ('ready', 'q', 'p.a', 0, 3, 1)`);
    });
    await migrate(database);
    expect((await counts()).queued).toBe(1);
    expect(await take()).toMatchObject([{ id: 7, input: '{"n":1}', terms: null }]);
  });
});
