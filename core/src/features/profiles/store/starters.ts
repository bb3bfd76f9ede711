/** The job of a rule makes a profile's job for each of its files, and waits for them. A restart stands in for its original. */
import { sql } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import { cancel } from "../../../store/jobs/cancel.ts";
import { hold, idsOf } from "../../../store/jobs/move.ts";
import { retry } from "../../../store/jobs/retry.ts";
import { endWaiting, type WaitingEnd } from "../../../store/jobs/waiting.ts";
import type { Change } from "../../../store/jobs/watch.ts";
import { ENDED, type Stage } from "../../../store/records.ts";
import type { Write } from "../../../store/write.ts";
import type { LeftOver, Order } from "../protocol.ts";

const MOST_NAMED = 10;

async function startedBy(
  { db }: Session,
  starter: number,
  onlyUnfinished = false,
): Promise<{ id: number; stage: Stage }[]> {
  const rows = await db.values<[number, Stage]>(sql`
    select id, stage from profile_jobs cross join jobs
    where starter_id = ${starter} and restarted_by is null and jobs.id = job_id
    ${onlyUnfinished ? sql`and stage not in ${ENDED} limit 1` : sql`order by job_id + 0`}`);
  return rows.map(([id, stage]) => ({ id, stage }));
}

/** Ends those that wait, if all their jobs have ended. Holding them first makes one of two racing commits see both. */
export async function settleStarters(write: Write, starters: number[]): Promise<void> {
  if (starters.length === 0) return;
  const ends: WaitingEnd[] = [];
  for (const { id, stage } of await hold(write, write.dialect.among(sql`id`, starters))) {
    if (stage !== "waiting" || (await startedBy(write, id, true)).length > 0) continue;
    const [row] = await write.db.values<[string]>(sql`select output from jobs where id = ${id}`);
    ends.push({ id, ...endOf(await startedBy(write, id), JSON.parse(row?.[0] ?? "null")?.inputs) });
  }
  await endWaiting(write, ends);
}

function endOf(
  started: { id: number; stage: Stage }[],
  inputs = 0,
): { output: string } | { error: { message: string } } {
  const failed = idsOf(started.filter(({ stage }) => stage !== "succeeded"));
  if (failed.length > 0) {
    const named = `${failed.slice(0, MOST_NAMED).join(", ")}${failed.length > MOST_NAMED ? ", …" : ""}`;
    const message = `${failed.length} of the profile's ${started.length} jobs did not succeed: ${named}. Retrying this job retries them; or restart them first.`;
    return { error: { message } };
  }
  if (started.length < inputs)
    return { error: { message: `${inputs - started.length} of the profile's ${inputs} jobs have been removed.` } };
  return { output: JSON.stringify({ jobs: idsOf(started).map(String) }) };
}

/**
 * Hands a starter the jobs that earlier ones made for these files, so that none is delivered twice, and retries those
 * that did not succeed. Gives the names of the files that have such a job, also when it is asked again.
 */
export async function adoptProfileJobs(write: Write, starter: number, files: LeftOver[]): Promise<string[]> {
  const { db, dialect } = write;
  const earlier = new Map(files.map(({ name, jobId }) => [name, jobId]));
  const rows = await db.values<[number, number, string]>(sql`
    select job_id, starter_id, input from profile_jobs cross join jobs
    where ${dialect.among(sql`starter_id`, [starter, ...new Set(earlier.values())])} and starter_id is not null
      and restarted_by is null and jobs.id = job_id`);
  const adopted = rows.flatMap(([id, startedBy, input]) => {
    const { name = "" } = JSON.parse(input) as Order;
    return earlier.has(name) && [starter, earlier.get(name)].includes(startedBy) ? [{ id, name }] : [];
  });
  await db.run(
    sql`update profile_jobs set starter_id = ${starter} where ${dialect.among(sql`job_id`, idsOf(adopted))}`,
  );
  await retry(write, { ids: idsOf(adopted) });
  return adopted.map(({ name }) => name);
}

export async function watchStarters(write: Write, changes: Change[]): Promise<void> {
  for (const { id, event } of changes) {
    if (event === "waiting") await settleStarters(write, [id]);
    else if (event === "reopened") await retry(write, { ids: idsOf(await startedBy(write, id)) });
    else if (event === "cancelled") {
      const unfinished = (await startedBy(write, id)).filter(({ stage }) => !ENDED.includes(stage));
      await cancel(write, { ids: idsOf(unfinished) });
    }
  }
}
