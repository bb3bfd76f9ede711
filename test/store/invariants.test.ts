import { sql } from "drizzle-orm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { conforms } from "./subject.ts";

const kind = fc.record({
  queue: fc.constantFrom("q", "r"),
  activity: fc.constantFrom("p.a", "p.b"),
  context: fc.constantFrom("system", "shop"),
  priority: fc.integer({ min: -1, max: 1 }),
  lockKey: fc.constantFrom(undefined, "x", "y", "z"),
  delay: fc.constantFrom(undefined, undefined, 15),
});
const actions = [
  "enqueue",
  "claim",
  "claim",
  "succeed",
  "spawn",
  "fail",
  "break",
  "let go",
  "interrupt",
  "cancel",
  "retry",
  "remove",
  "promote",
];
const step = fc.record({
  action: fc.constantFrom(...actions),
  kinds: fc.array(kind, { minLength: 1, maxLength: 4 }),
  pick: fc.nat(),
});

/** Claims are never forgotten, so many of the outcomes are stale. */
async function act({ store, time, add, job, take, succeed, fail, ending }, claims, { action, kinds, pick }) {
  const some = claims.length > 0 ? [claims[claims.length - 1 - (pick % Math.min(8, claims.length))]] : [];
  const id = 1 + (pick % Math.max(1, await store.newestJobId()));
  if (action === "enqueue") await add(...kinds);
  else if (action === "claim") claims.push(...(await take({ queue: kinds[0].queue, limit: 3, concurrency: 6 })));
  else if (action === "succeed") await succeed(some);
  else if (action === "spawn") await succeed(some, { children: kinds.map(job) });
  else if (action === "fail") await fail(some, { retryIn: 10 });
  else if (action === "break") await fail(some);
  else if (action === "let go") await fail(some, { retryIn: 10, holdKey: false });
  else if (action === "interrupt") await store.finish(some.map((each) => ending(each, { kind: "interrupted" })));
  else if (action === "promote") {
    time.now += 10;
    await store.promote();
  } else await store[action]({ id });
}

const NEVER = {
  "a free key with a job in its line": sql`
    select lock_key from jobs where lock_turn is not null group by lock_key having min(lock_turn) <> 0`,
  "a job that can run without its key": sql`
    select id from jobs where lock_key is not null and stage in ('ready', 'claimed') and coalesce(lock_turn, 1) <> 0`,
  "a blocked job that is not waiting in line": sql`select id from jobs where (stage = 'blocked') <> (coalesce(lock_turn, 0) > 0)`,
  "a finished job that holds a key": sql`select id from jobs where stage in ('succeeded', 'cancelled') and lock_turn is not null`,
  "a lease without a claim": sql`select id from jobs where (stage = 'claimed') <> (lease is not null)`,
  "a queue past its concurrency": sql`select queue from jobs where stage = 'claimed' group by queue having count(*) > 6`,
  "a count that differs from the rows": sql`
    select stage from (
      select stage, queue, activity, context, priority, jobs from job_counts
      union all select stage, queue, activity, context, priority, -1 from jobs
    ) as sides group by stage, queue, activity, context, priority having sum(jobs) <> 0`,
};

conforms((open, database) => {
  test.each([1, 2, 3])("random calls at once leave lines, claims and counts in order (seed %i)", async (seed) => {
    const first = await open();
    const nodes = database === "postgres" ? [first, await first.another(), await first.another()] : [first];
    const claims = [];
    for (const round of fc.sample(fc.array(step, { minLength: 3, maxLength: 9 }), { seed, numRuns: 60 })) {
      await Promise.all(round.map((each, index) => act(nodes[index % nodes.length], claims, each)));
      for (const [fault, query] of Object.entries(NEVER)) {
        expect(await first.database.read(({ db }) => db.values(query)), fault).toEqual([]);
      }
    }
    expect(claims.length).toBeGreaterThan(20);
  });
});
