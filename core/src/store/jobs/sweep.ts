import { type SQL, sql } from "drizzle-orm";
import type { Session } from "../database.ts";
import { idempotencyKeys, jobs } from "../schema.ts";
import type { Write } from "../write.ts";
import { unlockedKeys } from "./idempotency.ts";
import { hold } from "./move.ts";
import { erase } from "./remove.ts";

const BATCH = 1000;

/** How long things are kept, in milliseconds. */
export interface Retention {
  /** By queue, for its succeeded and cancelled jobs. */
  jobs: Map<string, number>;
  idempotencyKeys: number;
}

/** A job stays while one that it enqueued is unfinished or broken, so that an operator can see where that came from. */
const expiredJobs = ({ now }: Session, queue: string, keep: number, limit: number): SQL => sql`
  select id from jobs
  where stage || '' in ('succeeded', 'cancelled') and kept = 0 and queue = ${queue} and ended_at <= ${now - keep}
    and not exists (
      select 1 from jobs as child
      where child.parent_id = jobs.id and child.parent_id is not null and child.stage || '' not in ('succeeded', 'cancelled')
    )
  order by ended_at limit ${limit}`;

const expiredKeys = ({ now }: Session, keep: number, limit: number): SQL =>
  sql`select job_id from idempotency_keys where created_at <= ${now - keep} order by created_at limit ${limit}`;

/** Leaves kept jobs to their queues' `keep` again. */
export async function letGo({ db, dialect }: Write, ids: number[]): Promise<void> {
  if (ids.length > 0) await db.update(jobs).set({ kept: 0 }).where(dialect.among(jobs.id, ids));
}

export async function hasExpired(session: Session, retention: Retention): Promise<boolean> {
  const probes = [...retention.jobs].map(([queue, keep]) => expiredJobs(session, queue, keep, 1));
  for (const probe of [...probes, expiredKeys(session, retention.idempotencyKeys, 1)]) {
    if ((await session.db.values(probe)).length > 0) return true;
  }
  return false;
}

/** Removes one batch of what has outlived its time. */
export async function sweep(write: Write, retention: Retention): Promise<{ jobs: number; keys: number }> {
  const { db, dialect, now } = write;
  let removed = 0;
  for (const [queue, keep] of retention.jobs) {
    if (removed >= BATCH) break;
    const oldest = dialect.among(jobs.id, expiredJobs(write, queue, keep, BATCH - removed));
    // Checked again once the rows are held: another node may have retried one meanwhile.
    const held = await hold(write, sql`${oldest} and ended_at + 0 <= ${now - keep}`);
    if (held.length > 0) await erase(write, held);
    removed += held.length;
  }
  const { changed } = await db
    .delete(idempotencyKeys)
    .where(unlockedKeys(write, expiredKeys(write, retention.idempotencyKeys, BATCH)));
  return { jobs: removed, keys: changed };
}
