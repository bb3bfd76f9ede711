import { and, isNull, lte, type SQL, sql } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import { cancel } from "../../../store/jobs/cancel.ts";
import { idsOf } from "../../../store/jobs/move.ts";
import { letGo } from "../../../store/jobs/sweep.ts";
import type { Write } from "../../../store/write.ts";
import { LATEST_BATCH, lockRuns } from "./numbers.ts";
import { batches, batchRevisions, flowPlans, holders, parts, runParameters, runs } from "./schema.ts";
import { holdersOfRuns, type Run } from "./tree.ts";

const MOST = { runs: 100, rows: 1000 };

export async function hasExpiredRuns({ db, now }: Session): Promise<boolean> {
  return (await db.select({ id: runs.id }).from(runs).where(lte(runs.expiresAt, now)).limit(1)).length > 0;
}

/** Removes one batch of the runs that have outlived their `keep`; a large run takes several. Counts the rows. */
export async function sweepRuns(write: Write): Promise<number> {
  const { db, dialect, now } = write;
  await lockRuns(write);
  const expired = await db.select().from(runs).where(lte(runs.expiresAt, now)).orderBy(runs.expiresAt).limit(MOST.runs);
  if (expired.length === 0) return 0;
  // First, since it is by its own part that a cancelled run could be resumed.
  const roots = expired.map(({ root }) => root);
  await db.delete(parts).where(dialect.among(parts.id, roots));

  const some = (await db.values<[number]>(sql`${holdersOfRuns(write, idsOf(expired))} limit ${MOST.rows}`)).flat();
  const below = sql`select id from run_parts where ${dialect.among(parts.holderId, some)} limit ${MOST.rows}`;
  const erased = await eraseParts(write, below);
  if (erased === MOST.rows) return erased;
  await db.delete(runParameters).where(dialect.among(runParameters.holderId, some));
  await db.delete(holders).where(dialect.among(holders.id, some));
  if (some.length === MOST.rows) return erased + some.length;
  await eraseRuns(write, expired);
  return erased + some.length + expired.length;
}

async function eraseParts(write: Write, ids: SQL): Promise<number> {
  const erased = await write.db
    .delete(parts)
    .where(write.dialect.among(parts.id, ids))
    .returning({ state: parts.state, jobId: parts.jobId });
  // Somebody may have retried a step of a run that could no longer be resumed.
  const open = erased.flatMap(({ state, jobId }) => (state === "succeeded" ? [] : (jobId ?? [])));
  await cancel(write, { ids: open });
  await letGo(
    write,
    erased.flatMap(({ jobId }) => jobId ?? []),
  );
  return erased.length;
}

/** A batch with a key stays, so that a later run for that key goes on from its revisions. So does the latest. */
async function eraseRuns(write: Write, expired: Run[]): Promise<void> {
  const { db, dialect } = write;
  await db.delete(runs).where(dialect.among(runs.id, idsOf(expired)));
  for (const hash of new Set(expired.map(({ plan }) => plan)))
    await db.delete(flowPlans).where(sql`hash = ${hash} and not exists (select 1 from runs where runs.plan = ${hash})`);
  const theirs = expired.map(({ batchId }) => batchId);
  const unused = sql`id < ${LATEST_BATCH} and not exists (select 1 from runs where batch_id = batches.id)`;
  const gone = await db
    .delete(batches)
    .where(and(dialect.among(batches.id, theirs), isNull(batches.name), unused))
    .returning({ id: batches.id });
  await db.delete(batchRevisions).where(dialect.among(batchRevisions.batchId, idsOf(gone)));
  write.notify({ type: "changed", what: "runs" });
}
