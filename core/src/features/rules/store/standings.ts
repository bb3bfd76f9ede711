import { type SQL, sql } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import type { DefinitionRecord } from "../../../store/definitions.ts";
import { type Stage, stateOf } from "../../../store/records.ts";
import { tellingJobs } from "./telling-jobs.ts";

export interface GoingRun {
  jobId: number;
  /** The node that it is pinned to. */
  node: string | null;
  catchesUp: boolean;
}

/** All that a decision about a rule rests on, as it was at one moment. */
export interface Standing {
  name: string;
  /** Rises with each write, so that only one node's decision is taken. */
  turn: number;
  /** JSON, or null before the first turn. */
  state: string | null;
  /** Of the rule's definition. */
  latestVersion: number;
  /** If the state is behind: the versions from its own on, oldest first. */
  versions: Pick<DefinitionRecord, "version" | "savedAt" | "spec">[];
  /** How many of its jobs have ended. */
  ends: number;
  going: GoingRun[];
  /** The last cycles in which a run was started, and in which one succeeded. */
  usedDay: number | null;
  succeededDay: number | null;
  lastSuccessDueAt: number | null;
}

export const latestVersionOf = (name: SQL): SQL =>
  sql`(select max(version) from definitions where kind = 'rule' and definitions.name = ${name})`;

export const namesGiven = ({ dialect }: Session, names: string[]): SQL =>
  dialect.given(
    { name: "text" },
    names.map((name) => [name]),
  );

export async function ruleStandings(session: Session, names: string[]): Promise<Standing[]> {
  const { db, dialect } = session;
  const columns = sql`given.name, turn, state, version, ${latestVersionOf(sql`given.name`)}, ends, used_day,
    succeeded_day, success_due_at, job_id, node, catches_up`;
  // One statement, so that a run is never seen as over without its success.
  const rows = await db.values<[string]>(sql`
    select ${dialect.pack(columns)} from ${namesGiven(session, names)}
    left join rule_states on rule_states.name = given.name
    left join rule_runs on rule_runs.rule = given.name and going = 1`);

  const standings = new Map<string, Standing>();
  const behind = new Map<string, number>();
  for (const [text] of rows) {
    const [name, turn, state, version, latestVersion, ends, usedDay, succeededDay, lastSuccessDueAt, ...run] =
      JSON.parse(text);
    if (latestVersion === null) continue;
    // biome-ignore format: the columns above, in their order
    const standing: Standing = standings.get(name) ?? {
      name, turn: turn ?? 0, state, latestVersion, ends: ends ?? 0, usedDay, succeededDay, lastSuccessDueAt, versions: [], going: [],
    };
    standings.set(name, standing);
    if (version !== latestVersion) behind.set(name, version ?? 0);
    const [jobId, node, catchesUp] = run;
    if (jobId !== null) standing.going.push({ jobId, node, catchesUp: catchesUp === 1 });
  }
  if (behind.size === 0) return [...standings.values()];

  const versions = await db.values<[string, number, number, string | null]>(sql`
    select d.name, d.version, d.saved_at, d.spec from ${dialect.given({ name: "text", since: "integer" }, [...behind])}
    cross join definitions as d where d.kind = 'rule' and d.name = given.name and d.version >= given.since order by d.version`);
  for (const [name, version, savedAt, spec] of versions) {
    const standing = standings.get(name) as Standing;
    if (version <= standing.latestVersion) standing.versions.push({ version, savedAt, spec });
  }
  return [...standings.values()];
}

/** Those that hold a run back, and of which a job has ended since they last looked. */
export async function rulesToResume({ db }: Session): Promise<string[]> {
  return (await db.values<[string]>(sql`select name from rule_states where ends > holds_since`)).map(([name]) => name);
}

export interface LastRuns {
  run: { dueAt: number; jobId: number; state: ReturnType<typeof stateOf> | null } | null;
  success: { dueAt: number; endedAt: number } | null;
}

export async function ruleLastRuns(session: Session, names: string[]): Promise<Map<string, LastRuns>> {
  const columns = sql`given.name, run_due_at, run_job_id, stage, running, success_due_at, success_ended_at,
    several.job_id, several.more_jobs`;
  const texts = await session.db.values<[string]>(sql`
    select ${session.dialect.pack(columns)} from ${namesGiven(session, names)}
    left join rule_states on rule_states.name = given.name left join jobs on jobs.id = run_job_id
    left join rule_occurrences as several
      on several.rule = given.name and several.due_at = run_due_at and several.more_jobs is not null`);
  const rows = texts.map(([text]) => {
    const [name, dueAt, lastJobId, stage, running, successDueAt, endedAt, jobId, moreJobs] = JSON.parse(text);
    const state = stage === null ? null : stateOf({ stage: stage as Stage, running });
    const run = lastJobId && { dueAt, jobId: lastJobId, state };
    return { name, run, success: endedAt && { dueAt: successDueAt, endedAt }, jobId, moreJobs };
  });
  const tellingOf = await tellingJobs(session, rows);
  return new Map(
    rows.map((row) => [row.name, { run: row.run && { ...row.run, ...tellingOf(row) }, success: row.success }]),
  );
}
