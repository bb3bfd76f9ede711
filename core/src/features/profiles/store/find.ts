import type { JobState } from "@millrace/sdk/api";
import { desc, eq, getTableColumns, type SQL, sql } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import { type Stage, stateOf } from "../../../store/records.ts";
import { jobs } from "../../../store/schema.ts";
import { PARTS } from "../fulltext/parts.ts";
import { type ProfileJob, profileJobs } from "./schema.ts";

/** One read looks at no more backups than this, since on libSQL the writes wait for it. */
const WINDOW = 20_000;
const MOST_COUNTED = 10_000;

/** `order` is the job's input. */
export type ProfileJobRecord = ProfileJob & { stage: Stage; running: number; order: string };

export function getProfileJobs({ db, dialect }: Session, ids: number[]): Promise<ProfileJobRecord[]> {
  return db
    .select({ ...getTableColumns(profileJobs), stage: jobs.stage, running: jobs.running, order: jobs.input })
    .from(profileJobs)
    .innerJoin(jobs, eq(jobs.id, profileJobs.jobId))
    .where(dialect.among(profileJobs.jobId, ids));
}

export interface BackupFilter {
  q?: string;
  profile?: string;
  state?: JobState;
  from?: number;
  to?: number;
  /** Only what a bulk restart takes: the latest job of each input, if it has ended. */
  restartable?: boolean;
}

export interface Range {
  order: "asc" | "desc";
  limit: number;
  /** Only jobs beyond this one, in the direction of the order. */
  past?: number;
}

/** `key` is that of the text that holds `q`. Without `next`, there are no more. */
export interface Found {
  matches: { jobId: number; key?: number }[];
  next?: number;
}

const STATES: Record<JobState, SQL> = {
  scheduled: sql`stage = 'scheduled'`,
  queued: sql`stage in ('blocked', 'ready', 'claimed') and running = 0`,
  running: sql`running = 1`,
  succeeded: sql`stage = 'succeeded'`,
  broken: sql`stage = 'broken'`,
  cancelled: sql`stage = 'cancelled'`,
};
/** A replay that has succeeded is covered by the job whose records it took. */
const RESTARTABLE = sql`(stage in ('broken', 'cancelled') or (stage = 'succeeded' and p.picks_id is null))`;

function conditionOf({ profile, state, from, to, restartable }: BackupFilter): SQL {
  const ofJob = (condition: SQL): SQL => sql`(select ${condition} from jobs where jobs.id = p.job_id)`;
  const conditions = [
    sql`p.input_id is not null`,
    profile !== undefined && sql`p.profile = ${profile}`,
    from !== undefined && sql`p.created_at >= ${from}`,
    to !== undefined && sql`p.created_at < ${to}`,
    restartable && sql`p.restarted_by is null and ${ofJob(RESTARTABLE)}`,
    state && ofJob(STATES[state]),
  ];
  return sql.join(conditions.filter(Boolean) as SQL[], sql` and `);
}

/** It may give fewer than the limit though more follow. */
export function findBackups(session: Session, filter: BackupFilter, range: Range): Promise<Found> {
  return filter.q === undefined ? list(session, filter, range) : search(session, filter.q, filter, range);
}

async function list({ db }: Session, filter: BackupFilter, { order, limit, past }: Range): Promise<Found> {
  const [beyond, upTo, direction] = (order === "asc" ? [">", "<=", "asc"] : ["<", ">=", "desc"]).map(sql.raw);
  const ahead = sql`job_id ${beyond} ${past ?? (order === "asc" ? 0 : Number.MAX_SAFE_INTEGER)}`;
  const ofProfile = filter.profile === undefined ? sql`true` : sql`profile = ${filter.profile}`;
  const [[edge] = []] = await db.values<[number]>(sql`
    select job_id from profile_jobs where ${ofProfile} and ${ahead} order by job_id ${direction} limit 1 offset ${WINDOW}`);
  const ids = await db.values<[number]>(sql`
    select job_id from profile_jobs as p
    where ${ahead} and ${edge === undefined ? sql`true` : sql`job_id ${upTo} ${edge}`} and ${conditionOf(filter)}
    order by job_id ${direction} limit ${limit}`);
  return { matches: ids.map(([jobId]) => ({ jobId })), next: ids.length === limit ? ids.at(-1)?.[0] : edge };
}

async function search({ db, dialect }: Session, q: string, filter: BackupFilter, range: Range): Promise<Found> {
  const { order, limit, past } = range;
  const { key, holds } = dialect.textIndex;
  const ahead =
    past === undefined
      ? sql`true`
      : order === "asc"
        ? sql`${key} >= ${(past + 1) * PARTS}`
        : sql`${key} < ${past * PARTS}`;
  const keys = await db.values<[number]>(sql`
    select ${key} from text_index
    where ${holds(q)} and ${ahead}
      and (select ${conditionOf(filter)} from profile_jobs as p where p.job_id = ${key} / ${sql.raw(String(PARTS))})
    order by ${key} ${sql.raw(order)} limit ${limit}`);
  const byJob = new Map(keys.map(([each]) => [Math.floor(each / PARTS), each]));
  const matches = [...byJob].map(([jobId, key]) => ({ jobId, key }));
  return { matches, next: keys.length === limit ? matches.at(-1)?.jobId : undefined };
}

export async function indexedTexts({ db, dialect }: Session, keys: number[]): Promise<Map<number, string>> {
  const { key } = dialect.textIndex;
  return new Map(
    await db.values<[number, string]>(sql`select ${key}, body from text_index where ${dialect.among(key, keys)}`),
  );
}

export interface Standing {
  last?: { id: number; state: JobState; createdAt: number };
  broken: number;
}

export async function profileStandings({ db }: Session, names: string[]): Promise<Standing[]> {
  const standings: Standing[] = [];
  for (const name of names) {
    const [last] = await db
      .select({ id: jobs.id, stage: jobs.stage, running: jobs.running, createdAt: jobs.createdAt })
      .from(profileJobs)
      .innerJoin(jobs, eq(jobs.id, profileJobs.jobId))
      .where(eq(profileJobs.profile, name))
      .orderBy(desc(profileJobs.profile), desc(profileJobs.jobId))
      .limit(1);
    const [[broken = 0] = []] = await db.values<[number]>(sql`
      select count(*) from (
        select 1 from profile_jobs as p where profile = ${name} and failed = 1 and settled_at is null
          and (select stage = 'broken' from jobs where id = p.job_id) limit ${MOST_COUNTED}) as counted`);
    standings.push({ last: last && { id: last.id, state: stateOf(last), createdAt: last.createdAt }, broken });
  }
  return standings;
}
