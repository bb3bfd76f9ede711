/** What becomes of a backup as its job ends, is retried or is removed. */
import { sql } from "drizzle-orm";
import { releaseBlobs } from "../../../store/blobs/queries.ts";
import type { Change, JobEvent } from "../../../store/jobs/watch.ts";
import type { Write } from "../../../store/write.ts";
import { dropBackups, sweepSoon } from "./drop.ts";
import { packedRows } from "./packed.ts";
import { endWarnings } from "./slow.ts";
import { settleStarters } from "./starters.ts";

/** For a sender that waits, and for whoever looks at the job soon after. */
const RESULT_STAYS = 3_600_000;

type Row = [
  jobId: number,
  /** Its backup goes as it succeeds. */
  fleeting: number,
  resultId: number | null,
  recordsId: number | null,
  starterId: number | null,
  warned: number,
  awaited: number,
];

export async function watchProfileJobs(write: Write, changes: Change[]): Promise<void> {
  const { db, dialect, now } = write;
  const ended = changes.flatMap(({ id, event }) => (event === "reopened" ? [] : [id]));
  const rows = await packedRows<Row>(
    write,
    sql`job_id, case when days = 0 and failed = 0 then 1 else 0 end, result_id, records_id, starter_id, warned, awaited`,
    sql`profile_jobs where ${dialect.among(sql`job_id`, ended)}`,
  );

  // No write tells of one job twice in ways whose order matters.
  const on = async (wanted: JobEvent, act: (ids: number[]) => Promise<unknown>): Promise<void> => {
    const ids = changes.flatMap(({ id, event }) => (event === wanted ? [id] : []));
    if (ids.length > 0) await act(ids);
  };
  const among = (ids: number[]) => dialect.among(sql`job_id`, ids);
  await on("reopened", (ids) => db.run(sql`update profile_jobs set settled_at = null where ${among(ids)}`));
  await on("cancelled", (ids) =>
    db.run(sql`update profile_jobs set failed = 1, settled_at = ${now} where ${among(ids)}`),
  );
  await on("broken", (ids) =>
    db.run(sql`
      update profile_jobs set failed = 1, settled_at = case when restarted_by is not null then cast(${now} as bigint) end
      where ${among(ids)}`),
  );
  await on("succeeded", (ids) => {
    const wanted = new Set(ids);
    return succeeded(
      write,
      rows.filter(([id]) => wanted.has(id)),
    );
  });
  await on("removed", async (ids) => {
    await dropBackups(write, ids, { resultsToo: true });
    await db.run(sql`delete from profile_jobs where ${among(ids)}`);
  });
  await endWarnings(
    write,
    rows.flatMap(([id, , , , , warned]) => (warned ? [id] : [])),
  );
  await settleStarters(write, [...new Set(rows.flatMap(([, , , , starterId]) => starterId ?? []))]);
}

async function succeeded(write: Write, rows: Row[]): Promise<void> {
  const { db, dialect, now } = write;
  const lingering: number[] = [];
  const spent: number[] = [];
  const fleeting: number[] = [];
  for (const [id, goes, resultId, recordsId, , , awaited] of rows) {
    if (resultId !== null) (goes && !awaited ? spent : lingering).push(resultId);
    if (recordsId !== null) spent.push(recordsId);
    if (goes) fleeting.push(id);
  }
  const ids = rows.map(([id]) => id);
  await db.run(sql`
    update profile_jobs set settled_at = ${now}, result_id = null, records_id = null
    where ${dialect.among(sql`job_id`, ids)}`);
  await releaseBlobs(write, lingering, RESULT_STAYS);
  if (await releaseBlobs(write, spent)) sweepSoon(write);
  await dropBackups(write, fleeting);
}
