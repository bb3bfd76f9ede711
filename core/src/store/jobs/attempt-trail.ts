/** What an attempt shows of itself while it runs, and afterwards. */
import { and, asc, desc, eq, gt, lt, sql } from "drizzle-orm";
import type { Session } from "../database.ts";
import type { Fenced, LogLevel } from "../records.ts";
import { attempts, jobLogs } from "../schema.ts";
import type { Write } from "../write.ts";

const STILL_HELD = sql`jobs.id = given.id and jobs.fence = given.fence and jobs.lease is not null`;

export async function markRunning(write: Write, started: (Fenced & { startedAt: number })[]): Promise<void> {
  const given = write.dialect.given(
    { id: "integer", fence: "integer", started_at: "integer" },
    started.map(({ id, fence, startedAt }) => [id, fence, startedAt]),
  );
  const marked = await write.db.values<[number, string, string, string, string]>(sql`
    update jobs set running = 1, started_at = given.started_at from ${given} where ${STILL_HELD}
    returning jobs.id, queue, activity, context, place`);
  for (const [id, queue, activity, context, place] of marked)
    write.announce({ queue, activity, context, place }, "running", [id], 1);
}

export async function saveProgress(write: Write, reports: (Fenced & { progress: string })[]): Promise<void> {
  const given = write.dialect.given(
    { id: "integer", fence: "integer", progress: "text" },
    reports.map(({ id, fence, progress }) => [id, fence, progress]),
  );
  await write.db.run(sql`update jobs set progress = given.progress from ${given} where ${STILL_HELD}`);
}

export async function addThrottled({ db, dialect }: Write, times: [id: number, milliseconds: number][]): Promise<void> {
  const given = dialect.given({ id: "integer", more: "integer" }, times);
  await db.run(sql`update jobs set throttled = throttled + given.more from ${given} where jobs.id = given.id`);
}

export interface NewLogLine {
  jobId: number;
  attempt: number;
  at: number;
  level: LogLevel;
  message: string;
  /** JSON. */
  fields: string | null;
}

export async function appendLogs({ db, dialect }: Write, lines: NewLogLine[]): Promise<void> {
  const given = dialect.given(
    {
      turn: "integer",
      job_id: "integer",
      attempt: "integer",
      at: "integer",
      level: "text",
      message: "text",
      fields: "text",
    },
    lines.map((line, turn) => [
      turn,
      line.jobId,
      line.attempt,
      line.at,
      line.level,
      JSON.stringify(line.message),
      line.fields,
    ]),
  );
  await db.run(sql`
    insert into job_logs (job_id, attempt, at, level, message, fields)
    select job_id, attempt, at, level, message, fields from ${given}
    where exists (select 1 from jobs where id = given.job_id) order by turn`);
}

/** Removes all but a job's newest lines. */
export async function cutLog({ db }: Write, jobId: number, keep: number): Promise<void> {
  await db.run(sql`
    delete from job_logs where job_id = ${jobId}
      and id <= (select id from job_logs where job_id = ${jobId} order by job_id desc, id desc limit 1 offset ${keep})`);
}

export function listLogs(
  { db }: Session,
  jobId: number,
  { order, limit, past }: { order: "asc" | "desc"; limit: number; past?: number },
): Promise<(typeof jobLogs.$inferSelect)[]> {
  const [direction, beyond] = order === "asc" ? [asc, gt] : [desc, lt];
  return db
    .select()
    .from(jobLogs)
    .where(and(eq(jobLogs.jobId, jobId), past === undefined ? undefined : beyond(jobLogs.id, past)))
    .orderBy(direction(jobLogs.jobId), direction(jobLogs.id))
    .limit(limit);
}

/** Newest first; `before` is a fence. */
export function listAttempts(
  { db }: Session,
  jobId: number,
  limit: number,
  before?: number,
): Promise<(typeof attempts.$inferSelect)[]> {
  return db
    .select()
    .from(attempts)
    .where(and(eq(attempts.jobId, jobId), before === undefined ? undefined : lt(attempts.fence, before)))
    .orderBy(desc(attempts.fence))
    .limit(limit);
}
