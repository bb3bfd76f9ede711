import type { JobState } from "@millrace/sdk/api";
import { and, desc, eq, getTableColumns, type SQL, sql } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import { stateOf } from "../../../store/records.ts";
import { jobs } from "../../../store/schema.ts";
import type { Write } from "../../../store/write.ts";
import { ruleOccurrences } from "./schema.ts";
import { jobsOf, tellingJobs } from "./telling-jobs.ts";

export type OccurrenceRecord = typeof ruleOccurrences.$inferSelect & { jobState: JobState | null; jobIds: number[] };

async function newestFirst(
  session: Session,
  rule: string,
  where: SQL | undefined,
  limit: number,
): Promise<OccurrenceRecord[]> {
  const rows = await session.db
    .select({ ...getTableColumns(ruleOccurrences), stage: jobs.stage, running: jobs.running })
    .from(ruleOccurrences)
    .leftJoin(jobs, eq(jobs.id, ruleOccurrences.jobId))
    .where(and(eq(ruleOccurrences.rule, rule), where))
    .orderBy(desc(ruleOccurrences.dueAt), desc(ruleOccurrences.serial))
    .limit(limit);
  const tellingOf = await tellingJobs(session, rows);
  return rows.map(({ stage, running, ...row }) => {
    const { jobId, state } = tellingOf(row) ?? {
      jobId: row.jobId,
      state: stage && stateOf({ stage, running: running ?? 0 }),
    };
    return { ...row, jobId, jobIds: jobsOf(row), jobState: state };
  });
}

/** Newest first. */
export function listOccurrences(
  session: Session,
  rule: string,
  limit: number,
  before?: [dueAt: number, serial: number],
): Promise<OccurrenceRecord[]> {
  return newestFirst(session, rule, before && sql`(due_at, serial) < (${before[0]}, ${before[1]})`, limit);
}

/** The newest that touch a span: a row of skips may have begun before it. */
export async function occurrencesBetween(
  session: Session,
  rule: string,
  [from, to]: [number, number],
  limit: number,
): Promise<OccurrenceRecord[]> {
  const earliest = sql`coalesce((
    select max(due_at) from rule_occurrences where rule = ${rule} and due_at <= ${from} and serial = 0), ${from})`;
  return newestFirst(session, rule, sql`due_at between ${earliest} and ${to} and last_due_at >= ${from}`, limit);
}

export async function hasOccurrencesBefore({ db }: Session, before: number): Promise<boolean> {
  return (
    (await db.values(sql`select 1 from rule_occurrences where last_due_at < ${before} order by last_due_at limit 1`))
      .length > 0
  );
}

/** Gives how many it deleted. */
export async function pruneOccurrences({ db }: Write, before: number, limit: number): Promise<number> {
  const { changed } = await db.run(sql`
    delete from rule_occurrences where (rule, due_at, serial) in (
      select rule, due_at, serial from rule_occurrences where last_due_at < ${before} order by last_due_at limit ${limit})`);
  return changed;
}
