import { sql } from "drizzle-orm";
import { ENDED } from "../records.ts";
import { attempts, idempotencyKeys, jobDeadlines, jobLogs, jobOrigins, jobSecrets, jobSteps, jobs } from "../schema.ts";
import type { Write } from "../write.ts";
import { unlockedKeys } from "./idempotency.ts";
import { touchKeys } from "./lock-line.ts";
import { account, idsOf, type Standing } from "./move.ts";
import { type Acted, actOn, type Selection } from "./selection.ts";

export function remove(write: Write, selection: Selection): Promise<Acted> {
  return actOn(
    write,
    selection,
    ({ stage }) => ENDED.includes(stage),
    (held) => erase(write, held),
  );
}

/** Deletes held jobs with all that belongs to them, but for their idempotency keys. */
export async function erase(write: Write, held: Standing[]): Promise<void> {
  const { db, dialect } = write;
  const ids = idsOf(held);
  await db
    .update(idempotencyKeys)
    .set({ lastStage: sql`(select stage from jobs where id = job_id)` })
    .where(unlockedKeys(write, ids));
  for (const table of [attempts, jobLogs, jobSteps, jobSecrets, jobOrigins, jobDeadlines])
    await db.delete(table).where(dialect.among(table.jobId, ids));
  await db.delete(jobs).where(dialect.among(jobs.id, ids));
  account(write, held, null);
  touchKeys(
    write,
    held.filter(({ lockTurn }) => lockTurn !== null),
  );
}
