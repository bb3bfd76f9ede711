import { sql } from "drizzle-orm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { enqueue } from "../../core/src/store/jobs/enqueue.ts";
import { MIGRATIONS, migrate } from "../../core/src/store/migrate.ts";
import { Write } from "../../core/src/store/write.ts";
import { conforms, ids, openOn } from "./subject.ts";

const JOBS = 6000;
const oneOf = (...values) => fc.constantFrom(undefined, ...values);
const FILTERS = fc.record({
  state: oneOf("queued", "scheduled", "succeeded", "broken"),
  queue: oneOf("q", "other"),
  activity: oneOf("p.a", "p.b"),
  rule: oneOf("often", "early", "rare"),
  profile: oneOf("late"),
  owner: oneOf("token:1"),
});

/** Some sets are thick and some thin, some spread and some all in one place, and some have no job in common. */
const jobAt = (n) => ({
  queue: n % 7 === 0 ? "other" : "q",
  activity: n % 2 === 0 ? "p.a" : "p.b",
  rule: n % 997 === 0 ? "rare" : n % 2 === 0 ? "often" : n < 2000 ? "early" : undefined,
  profile: n > 1900 && n % 3 > 0 ? "late" : undefined,
  owner: n % 5 < 2 ? "token:1" : undefined,
  delay: n % 11 === 0 ? 1e9 : undefined,
});

async function fill({ add, take, succeed, fail }) {
  const all = Array.from({ length: JOBS }, (_, n) => jobAt(n));
  const added = await add(
    ...all.map(({ rule, profile, ...job }) => ({ ...job, terms: { origin: { rule, profile } } })),
  );
  const byId = new Map(
    all.map((job, n) => [added[n], { ...job, id: added[n], state: job.delay ? "scheduled" : "queued" }]),
  );
  const taken = await take({ limit: 3000 });
  const breaks = ({ id }) => id % 13 === 0;
  await succeed(taken.filter((job) => !breaks(job)));
  await fail(taken.filter(breaks));
  for (const job of taken) byId.get(job.id).state = breaks(job) ? "broken" : "succeeded";
  return [...byId.values()];
}

const meets = (filter) => (job) => Object.entries(filter).every(([field, value]) => !value || job[field] === value);

conforms((open, kind) => {
  test("jobs from before the tenth migration are found by their origin, owner and queue", async () => {
    const { database, store } = await openOn(kind, MIGRATIONS.slice(0, 9));
    const statements = [
      `insert into jobs (id, stage, queue, activity, priority, created_at, run_at, input, owner)
        values (7, 'ready', 'q', 'p.a', 0, 1, 1, '{}', 'token:1')`,
      "insert into job_counts (stage, queue, activity, priority, shard, jobs) values ('ready', 'q', 'p.a', 0, 0, 1)",
      "insert into job_origins values ('rule', 'r', 7)",
    ];
    for (const statement of statements) await database.transaction(({ db }) => db.run(sql.raw(statement)));
    await migrate(database);
    expect(ids(await store.listJobs({ rule: "r", owner: "token:1", queue: "q" }, 10))).toEqual([7]);
  });

  test("an owner's job is found by its queue, although its first enqueues there were rolled back", async () => {
    const { database, store, job, add } = await open();
    const mine = { owner: "token:1" };
    const undone = database.transaction(async (session) => {
      const write = new Write(session);
      await enqueue(write, [[job(mine)]]);
      await enqueue(write, [[job(mine)]]);
      throw new Error("undo");
    });
    await expect(undone).rejects.toThrow("undo");
    const added = await add(mine);
    expect(ids(await store.listJobs({ ...mine, queue: "q" }, 10))).toEqual(added);
  });

  test("any mix of filters lists, counts and selects just the jobs that meet them all", async () => {
    const subject = await open();
    const { store } = subject;
    const all = await fill(subject);
    const pages = [fc.constantFrom(1, 50, 400), fc.option(fc.integer({ min: 1, max: JOBS }), { nil: undefined })];
    const agrees = fc.asyncProperty(FILTERS, ...pages, async (filter, limit, before) => {
      const expected = ids(all.filter(meets(filter))).filter((id) => id < (before ?? Infinity));
      expect(ids(await store.listJobs(filter, limit, before))).toEqual(expected.toReversed().slice(0, limit));
      const counted = { ...filter, owner: undefined, state: filter.state ?? "succeeded" };
      expect(await store.countMatching(counted)).toBe(all.filter(meets(counted)).length);
    });
    await fc.assert(agrees, { seed: 1, numRuns: 60 });

    const filter = { state: "queued", rule: "often", profile: "late" };
    const { count } = await store.cancel({ filter, after: 0, upTo: all.at(-1).id });
    const first = ids(all.filter(meets(filter))).slice(0, 1000);
    expect(count).toBeGreaterThan(500);
    expect(ids(await store.listJobs({ state: "cancelled" }, 2000))).toEqual(first.toReversed());
  });
});
