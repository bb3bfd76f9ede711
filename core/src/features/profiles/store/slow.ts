/** `limits.warnAfter`. */
import { sql } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import type { Write } from "../../../store/write.ts";
import { linkTo, raiseAlert, resolveAlert } from "../../alerts/operations.ts";

const keyOf = (id: number) => ({ kind: "job-slow", key: String(id) }) as const;

/** The running jobs that are past their time, and have had no warning. */
export async function slowProfileJobs({ db, now }: Session): Promise<number[]> {
  const rows = await db.values<[number]>(sql`
    select id from jobs
    where running = 1 and started_at + throttled + (
      select warn_after from profile_jobs where job_id = jobs.id and warned = 0) <= ${now}`);
  return rows.flat();
}

export async function warnOfSlowJobs(write: Write, ids: number[]): Promise<void> {
  const { db, dialect } = write;
  const stillRunning = sql`select id from jobs where ${dialect.among(sql`id`, ids)} and running + 0 = 1 ${dialect.forUpdate}`;
  const warned = await db.values<[number, string, number]>(sql`
    update profile_jobs set warned = 1 where ${dialect.among(sql`job_id`, stillRunning)} and warned = 0
    returning job_id, profile, warn_after`);
  for (const [id, profile, after] of warned) {
    const message = `Job ${id} has run for more than ${after / 1000} s, the profile's limits.warnAfter. It goes on.`;
    await raiseAlert(write, { ...keyOf(id), subject: profile, message, link: linkTo("jobs", id) });
  }
}

export async function endWarnings(write: Write, ids: number[]): Promise<void> {
  for (const id of ids) await resolveAlert(write, keyOf(id), { quietly: true });
}
