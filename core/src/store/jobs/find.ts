import type { JobState, Origin } from "@millrace/sdk/api";
import { and, desc, eq, getTableColumns, inArray, lt, max, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { LaneScan, Session } from "../database.ts";
import { ENDED, jobsIn, STAGES, type Stage } from "../records.ts";
import { jobs } from "../schema.ts";
import { groupBy, kindKey } from "../write.ts";
import { INLINE_BYTES } from "./claim.ts";
import { countLanes } from "./counts.ts";
import { scanOrigin, searchable } from "./origins.ts";

/** In a list, `input` and `output` are null when they are large, and `truncated` is then 1. */
export type JobRecord = Omit<typeof jobs.$inferSelect, "input"> & { input: string | null; truncated?: number };

export interface JobFilter extends Omit<Origin, "step"> {
  state?: JobState;
  queue?: string;
  exceptQueue?: string;
  activity?: string;
  /** Only for lists. */
  owner?: string;
}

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
  const filtered = Object.values(filter).some((value) => value !== undefined);
  return session.db
    .select(BRIEF)
    .from(jobs)
    .where(
      filter.owner !== undefined
        ? ofOwner(session, filter, limit, before)
        : filtered
          ? await matching(session, filter, { order: "desc", limit, past: before })
          : and(before === undefined ? undefined : lt(jobs.id, before)),
    )
    .orderBy(desc(jobs.id))
    .limit(limit);
}

/** Its cost follows the number of that owner's jobs. */
function ofOwner({ dialect }: Session, filter: JobFilter, limit: number, before = Number.MAX_SAFE_INTEGER): SQL {
  const ofOrigin = searchable(filter).map(
    ([kind, name]) =>
      sql`exists (select 1 from job_origins where kind = ${kind} and name = ${name} and job_id = jobs.id)`,
  );
  const where = and(rowByRow(filter), ...ofOrigin) ?? sql`true`;
  return dialect.among(
    jobs.id,
    sql`select id from jobs where owner = ${filter.owner} and id < ${before} and ${where} order by id desc limit ${limit}`,
  );
}

/** For jobs that another index has found. `|| ''` keeps the planner to that one. */
function rowByRow({ state, queue, exceptQueue, activity }: JobFilter): SQL | undefined {
  return and(
    state && inArray(sql`stage || ''`, stagesOf(state)),
    runningIn(state),
    queue === undefined ? undefined : sql`queue || '' = ${queue}`,
    exceptQueue === undefined ? undefined : sql`queue <> ${exceptQueue}`,
    activity === undefined ? undefined : sql`activity || '' = ${activity}`,
  );
}

const runningIn = (state: JobState | undefined): SQL | undefined =>
  state === "running"
    ? sql`(running = 1 or stage || '' = 'waiting')`
    : state === "queued"
      ? sql`running = 0`
      : undefined;

/** A condition for the first jobs that match a filter. With no origin, its cost follows the number of lanes, not of jobs. */
export async function matching(
  session: Session,
  filter: JobFilter,
  range: Pick<LaneScan, "order" | "limit" | "past">,
): Promise<SQL> {
  const { state, queue, exceptQueue, activity } = filter;
  const origin = searchable(filter);
  if (origin.length > 0)
    return session.dialect.among(jobs.id, scanOrigin(origin, { ...range, where: rowByRow(filter) }));

  const stages = state ? stagesOf(state) : STAGES;
  const counted = await countLanes(session, { stages, queue, exceptQueue, activity });
  if (counted.length === 0) return sql`false`;
  // Before the scan, another commit may move a job to a lane that was empty when it was counted.
  const lanes = groupBy(counted, kindKey).flatMap(([kind]) => stages.map((stage) => ({ ...kind, stage })));
  return session.dialect.among(jobs.id, session.dialect.scan({ lanes, where: runningIn(state), ...range }));
}

/** With no origin it reads the lanes' counts, and only the claimed jobs row by row. */
export async function countMatching(session: Session, filter: JobFilter & { state: JobState }): Promise<number> {
  const count = async (from: SQL): Promise<number> =>
    (await session.db.values<[number]>(sql`select count(*) from ${from}`))[0]?.[0] ?? 0;
  const origin = searchable(filter);
  if (origin.length > 0) {
    const all = { order: "asc", limit: Number.MAX_SAFE_INTEGER, where: rowByRow(filter) } as const;
    return count(sql`(${scanOrigin(origin, all)}) as found`);
  }
  const stages = stagesOf(filter.state);
  const lanes = await countLanes(session, { ...filter, stages: stages.filter((stage) => stage !== "claimed") });
  if (!stages.includes("claimed")) return jobsIn(lanes);
  return jobsIn(lanes) + (await count(sql`jobs where stage = 'claimed' and ${rowByRow(filter)}`));
}

function stagesOf(state: JobState): Stage[] {
  if (state === "queued") return ["blocked", "ready", "claimed"];
  return state === "running" ? ["claimed", "waiting"] : [state];
}
