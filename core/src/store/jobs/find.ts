import { desc, eq, getTableColumns, max, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { Session } from "../database.ts";
import { ENDED } from "../records.ts";
import { jobs } from "../schema.ts";
import { INLINE_BYTES } from "./claim.ts";
import { type JobFilter, matching } from "./filter.ts";

/** In a list, `input` and `output` are null when they are large, and `truncated` is then 1. */
export type JobRecord = Omit<typeof jobs.$inferSelect, "input"> & { input: string | null; truncated?: number };

const large = (column: SQLWrapper): SQL => sql`octet_length(${column}) > ${INLINE_BYTES}`;
const BRIEF = {
  ...getTableColumns(jobs),
  input: sql<string | null>`case when not ${large(jobs.input)} then ${jobs.input} end`,
  output: sql<string | null>`case when not ${large(jobs.output)} then ${jobs.output} end`,
  truncated: sql<number>`case when ${large(jobs.input)} or ${large(jobs.output)} then 1 else 0 end`,
};

/** As in a list. */
export async function getBriefJob({ db }: Session, id: number): Promise<JobRecord | undefined> {
  return (await db.select(BRIEF).from(jobs).where(eq(jobs.id, id)))[0];
}

export async function getJob({ db }: Session, id: number): Promise<JobRecord | undefined> {
  return (await db.select().from(jobs).where(eq(jobs.id, id)))[0];
}

export async function getInput({ db }: Session, id: number): Promise<string | undefined> {
  return (await db.select({ input: jobs.input }).from(jobs).where(eq(jobs.id, id)))[0]?.input;
}

export async function newestJobId({ db }: Session): Promise<number> {
  return (await db.select({ id: max(jobs.id) }).from(jobs))[0]?.id ?? 0;
}

/** Those of the jobs that have ended, or no longer exist. */
export async function endedAmong({ db, dialect }: Session, ids: number[]): Promise<number[]> {
  const found = await db.select({ id: jobs.id, stage: jobs.stage }).from(jobs).where(dialect.among(jobs.id, ids));
  const unfinished = new Set(found.filter(({ stage }) => !ENDED.includes(stage)).map(({ id }) => id));
  return ids.filter((id) => !unfinished.has(id));
}

/** Newest first. */
export async function listJobs(
  session: Session,
  filter: JobFilter,
  limit: number,
  before?: number,
): Promise<JobRecord[]> {
  const where = await matching(session, filter, { order: "desc", limit, past: before });
  return session.db.select(BRIEF).from(jobs).where(where).orderBy(desc(jobs.id));
}
