import { type SQL, sql } from "drizzle-orm";
import type { SQLiteUpdateSetSource } from "drizzle-orm/sqlite-core";
import { byLane } from "../lanes.ts";
import type { Lane, Stage } from "../records.ts";
import { jobs } from "../schema.ts";
import type { Write } from "../write.ts";
import { noteChanges } from "./watch.ts";

/** What a change of stage needs to know of a job. */
export interface Standing extends Lane {
  id: number;
  fence: number;
  lease: number | null;
  running: number;
  stopRequested: number;
  attempts: number;
  failures: number;
  rescues: number;
  lockKey: string | null;
  lockTurn: number | null;
  node: string | null;
  runAt: number;
  startedAt: number | null;
  watchers: string | null;
  replacedBy: number | null;
}

/** Reads jobs, oldest first, and keeps other transactions from changing them. */
export async function hold({ db, dialect }: Write, where: SQL | undefined): Promise<Standing[]> {
  const packed = dialect.pack(sql`id, stage, queue, activity, context, priority, fence, lease, running, stop_requested,
    attempts, failures, rescues, lock_key, lock_turn, node, run_at, started_at, place, watchers, replaced_by`);
  // `id + 0` keeps the planner from walking the whole primary key for the sake of its order.
  const rows = await db.values<[string]>(
    sql`select ${packed} from jobs where ${where} order by id + 0 ${dialect.forUpdate}`,
  );
  return rows.map(([text]) => {
    const [id, stage, queue, activity, context, priority, fence, lease, running, stopRequested, ...rest] =
      JSON.parse(text);
    const [attempts, failures, rescues, lockKey, lockTurn, node, runAt, startedAt, place, watchers, replacedBy] = rest;
    // biome-ignore format: the columns above, in their order
    return {
      id, stage, queue, activity, context, priority, fence, lease, running, stopRequested,
      attempts, failures, rescues, lockKey, lockTurn, node, runAt, startedAt, place, watchers, replacedBy,
    };
  });
}

export const idsOf = (items: { id: number }[]): number[] => items.map(({ id }) => id);

/** Enters a change of stage in the transaction's counts and notices, and for the jobs' watchers. */
export function account(
  write: Write,
  moved: (Lane & { id: number; watchers?: string | null })[],
  to: Stage | null,
): void {
  noteChanges(write, moved, to);
  for (const lane of byLane(moved)) write.moved(lane[0], lane[0].stage, to, idsOf(lane));
}

/** Takes held jobs to another stage. */
export async function move(
  write: Write,
  held: Standing[],
  stage: Stage,
  values: SQLiteUpdateSetSource<typeof jobs> = {},
): Promise<void> {
  if (held.length === 0) return;
  await write.db
    .update(jobs)
    .set({ ...values, stage })
    .where(write.dialect.among(jobs.id, idsOf(held)));
  account(write, held, stage);
}
