import type { JobState, Origin } from "@millrace/sdk/api";
import { and, inArray, type SQL, sql } from "drizzle-orm";
import type { Session } from "../database.ts";
import { groupBy } from "../group-by.ts";
import { kindKey } from "../lanes.ts";
import { jobsIn, STAGES, type Stage } from "../records.ts";
import { jobs } from "../schema.ts";
import { countLanes } from "./counts.ts";
import { countCommon, intersect, type JobSet, type Range, scanIds } from "./intersect.ts";
import { openTo } from "./origin-queues.ts";
import { originSets, searchable } from "./origins.ts";

export interface JobFilter extends Omit<Origin, "step"> {
  state?: JobState;
  queue?: string;
  exceptQueue?: string;
  activity?: string;
  /** Only for lists. */
  owner?: string;
}

/** Reading a job's row costs about as much as this many look-ups in an index. */
const ROW_PRICE = 5;

function stagesOf(state: JobState): Stage[] {
  if (state === "queued") return ["blocked", "ready", "claimed"];
  return state === "running" ? ["claimed", "waiting"] : [state];
}

const runningIn = (state: JobState | undefined): SQL | undefined =>
  state === "running"
    ? sql`(running = 1 or stage || '' = 'waiting')`
    : state === "queued"
      ? sql`running = 0`
      : undefined;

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

async function laneSet(session: Session, filter: JobFilter): Promise<JobSet | undefined> {
  const { state, queue, exceptQueue, activity } = filter;
  const stages = state ? stagesOf(state) : STAGES;
  const counted = await openTo(session, filter, await countLanes(session, { stages, queue, exceptQueue, activity }));
  if (counted.length === 0) return undefined;
  // Before the scan, another commit may move a job to a lane that was empty when it was counted.
  const lanes = groupBy(counted, kindKey).flatMap(([kind]) => stages.map((stage) => ({ ...kind, stage })));
  const ofRow = rowByRow(filter);
  return {
    scan: (range, where) => session.dialect.scan({ lanes, where: and(where, runningIn(state)), ...range }),
    sample: (range) => session.dialect.scan({ lanes, ...range }),
    affords: (entries) => (jobsIn(counted) < entries ? entries : Math.ceil(entries / counted.length)),
    // A subquery, since a join could make the planner begin with the rows.
    has: ofRow ? sql`(select ${ofRow} from jobs as job where job.id = jobs.id)` : sql`true`,
    price: ofRow && ROW_PRICE,
  };
}

const ALL: JobSet = { scan: (range, where) => scanIds(sql`select id from jobs`, range, where), has: sql`true` };

const ownerSet = (owner: string): JobSet => ({
  scan: (range, where) => scanIds(sql`select id from jobs where owner = ${owner}`, range, where),
  // With `=` the planner would read the job's row, and not the index of owners.
  has: sql`(select job.id from jobs as job where owner = ${owner} and job.id between jobs.id and jobs.id) is not null`,
});

/** The jobs of a filter are those that all of these have. It gives nothing if it can tell that there are none. */
async function setsOf(session: Session, filter: JobFilter): Promise<JobSet[] | undefined> {
  const sets = originSets(filter);
  if (filter.owner !== undefined) sets.push(ownerSet(filter.owner));
  if (!rowByRow(filter) && sets.length < 2) return [sets[0] ?? ALL];
  const inLanes = await laneSet(session, filter);
  return inLanes && [...sets, inLanes];
}

/** A condition for the first jobs that match a filter. */
export async function matching(session: Session, filter: JobFilter, range: Range): Promise<SQL> {
  const [first, ...others] = (await setsOf(session, filter)) ?? [];
  if (!first) return sql`false`;
  const ids = others.length > 0 ? await intersect(session, [first, ...others], range) : first.scan(range);
  return session.dialect.among(jobs.id, ids);
}

/** With no origin it reads the lanes' counts, and only the claimed jobs row by row. */
export async function countMatching(session: Session, filter: JobFilter & { state: JobState }): Promise<number> {
  if (searchable(filter).length > 0) {
    const sets = await setsOf(session, filter);
    return sets ? countCommon(session, sets) : 0;
  }
  const stages = stagesOf(filter.state);
  const lanes = await countLanes(session, { ...filter, stages: stages.filter((stage) => stage !== "claimed") });
  if (!stages.includes("claimed")) return jobsIn(lanes);
  const [claimed] = await session.db.values<[number]>(
    sql`select count(*) from jobs where stage = 'claimed' and ${rowByRow(filter)}`,
  );
  return jobsIn(lanes) + (claimed?.[0] ?? 0);
}
