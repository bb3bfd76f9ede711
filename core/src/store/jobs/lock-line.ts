/**
 * The jobs of one lock key stand in a line, by `lock_turn`. Only the holder, at turn 0, is ever ready; the rest are
 * `blocked`, in a part of the index that no claim reads.
 */
import { and, eq, isNotNull, sql } from "drizzle-orm";
import type { Session } from "../database.ts";
import type { Kind, Stage } from "../records.ts";
import { jobs } from "../schema.ts";
import type { Write } from "../write.ts";
import { account, move, type Standing } from "./move.ts";

/** Makes due jobs ready or, if they need a key that they do not hold, puts them at the end of its line, in order. */
export async function admit(write: Write, due: Standing[]): Promise<void> {
  const mustQueue = ({ lockKey, lockTurn }: Standing): boolean => lockKey !== null && lockTurn !== 0;
  await move(
    write,
    due.filter((job) => !mustQueue(job)),
    "ready",
  );

  const joining = due.filter(mustQueue);
  if (joining.length === 0) return;
  const turns = await write.dialect.reserveIds(write.db, joining.length);
  const given = write.dialect.given(
    { id: "integer", turn: "integer" },
    joining.map(({ id }, index) => [id, turns[index] as number]),
  );
  await write.db.run(
    sql`update jobs set stage = 'blocked', lock_turn = given.turn from ${given} where jobs.id = given.id`,
  );
  account(write, joining, "blocked");
  touchKeys(write, joining);
}

export function touchKeys(write: Write, changed: { lockKey: string | null }[]): void {
  for (const { lockKey } of changed) if (lockKey !== null) write.touchedKeys.add(lockKey);
}

/**
 * Ends each transaction: gives every touched key that has no holder to the first job in its line. Of two transactions
 * that touch one key, the second to get here sees what the first did, so no job is left waiting for a free key.
 */
export async function passKeys(write: Write): Promise<void> {
  const { db, dialect } = write;
  const keys = [...write.touchedKeys];
  if (keys.length === 0) return;
  await dialect.exclude(db, "lock-key", keys);
  const heads = sql`
    select (select id from jobs where lock_key = given.name and lock_turn is not null order by lock_turn limit 1)
    from ${dialect.given(
      { name: "text" },
      keys.map((key) => [key]),
    )}`;
  const passed = await db.values<[string]>(sql`
    update jobs set stage = 'ready', lock_turn = 0 where ${dialect.among(jobs.id, heads)} and lock_turn + 0 > 0
    returning ${dialect.pack(sql`id, queue, activity, context, priority, place`)}`);
  const holders = passed.map(([text]): Kind & { id: number; stage: Stage } => {
    const [id, queue, activity, context, priority, place] = JSON.parse(text);
    return { id, queue, activity, context, priority, place, stage: "blocked" };
  });
  account(write, holders, "ready");
}

export async function keyHolder(
  { db }: Session,
  lockKey: string,
): Promise<{ id: number; stage: Stage; running: number; activity: string } | undefined> {
  const [holder] = await db
    .select({ id: jobs.id, stage: jobs.stage, running: jobs.running, activity: jobs.activity })
    .from(jobs)
    .where(and(eq(jobs.lockKey, JSON.stringify(lockKey)), isNotNull(jobs.lockTurn), eq(jobs.lockTurn, 0)));
  return holder;
}
