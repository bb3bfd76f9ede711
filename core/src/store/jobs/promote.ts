import { type SQL, sql } from "drizzle-orm";
import type { Session } from "../database.ts";
import { byKind } from "../lanes.ts";
import { ANY_PLACE } from "../records.ts";
import { jobs } from "../schema.ts";
import type { Write } from "../write.ts";
import { admit } from "./lock-line.ts";
import { hold, idsOf } from "./move.ts";

const BATCH = 2000;

/** Lets a batch of scheduled jobs go whose time has come, and answers with the next time, which may have come too. */
export async function promote(write: Write): Promise<number | null> {
  const unfolded = await foldCounts(write);
  await admitDue(write, sql`limit ${BATCH}`);
  return unfolded ? write.now : nextDueAt(write);
}

/**
 * Puts the due jobs of these lock keys in line, before new ones join. A job from `millrace.enqueue` is thus never
 * overtaken by one that was enqueued after its commit.
 */
export function promoteAhead(write: Write, lockKeys: string[]): Promise<void> {
  const given = write.dialect.given(
    { name: "text" },
    [...new Set(lockKeys)].map((key) => [key]),
  );
  return admitDue(write, sql``, sql`lock_key || '' in (select name from ${given})`);
}

async function admitDue(write: Write, limit: SQL, only = sql`true`): Promise<void> {
  const { dialect, now } = write;
  const first = sql`
    select id from jobs where stage || '' = 'scheduled' and run_at <= ${now} and ${only} order by run_at, id ${limit}`;
  const held = await hold(write, dialect.among(jobs.id, first));
  const due = held.filter(({ stage, runAt }) => stage === "scheduled" && runAt <= now);
  await admit(
    write,
    due.sort((a, b) => a.runAt - b.runAt),
  );
}

/**
 * `millrace.enqueue` counts each job in a row of its own, whose shard is minus the job's id. This moves a batch of them
 * to the node's shard, announces their jobs, and answers whether there may be more.
 */
async function foldCounts(write: Write): Promise<boolean> {
  const rows = await write.db.values<[string, string, string, number, number]>(sql`
    delete from job_counts where (stage, queue, activity, context, priority, place, shard) in (
      select stage, queue, activity, context, priority, place, shard from job_counts where stage = 'scheduled' and shard < 0
      limit ${BATCH} ${write.dialect.skipLocked})
    returning queue, activity, context, priority, shard`);
  const added = rows.map(([queue, activity, context, priority, shard]) => ({
    queue,
    activity,
    context,
    priority,
    place: ANY_PLACE,
    id: -shard,
  }));
  for (const same of byKind(added)) write.moved(same[0], null, "scheduled", idsOf(same));
  return rows.length === BATCH;
}

export async function nextDueAt({ db }: Session): Promise<number | null> {
  const [next] = await db.values<[number]>(sql`
    select run_at from jobs where stage || '' = 'scheduled' order by run_at, id limit 1`);
  return next?.[0] ?? null;
}
