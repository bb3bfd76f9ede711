import type { JobCounts } from "@millrace/sdk/api";
import { and, desc, eq, ne, sql } from "drizzle-orm";
import type { Session } from "../../store/database.ts";
import { groupBy } from "../../store/group-by.ts";
import { countLanes } from "../../store/jobs/counts.ts";
import { type JobFilter, matching } from "../../store/jobs/filter.ts";
import { searchable } from "../../store/jobs/origins.ts";
import { stateOf } from "../../store/records.ts";
import { jobs } from "../../store/schema.ts";

export interface Backlog {
  queue: string;
  jobs: number;
  /** Of the one that was enqueued first. */
  jobId: number;
  runAt: number;
}

/** The queues in which jobs wait for a thread or a lock key. */
export async function findBacklogs(session: Session): Promise<Backlog[]> {
  const { db, dialect } = session;
  const backlogs: Backlog[] = [];
  for (const lanes of groupBy(await countLanes(session, { stages: ["ready", "blocked"] }), ({ queue }) => queue)) {
    const first = dialect.among(jobs.id, dialect.scan({ lanes, order: "asc", limit: 1 }));
    const [oldest] = await db.select({ jobId: jobs.id, runAt: jobs.runAt }).from(jobs).where(first);
    if (oldest)
      backlogs.push({ queue: lanes[0].queue, jobs: lanes.reduce((sum, lane) => sum + lane.jobs, 0), ...oldest });
  }
  return backlogs;
}

/** No count is kept by origin, so its jobs are counted row by row. */
const MOST_OF_AN_ORIGIN = 10_000;

export async function countByState(session: Session, filter: Omit<JobFilter, "state">): Promise<JobCounts> {
  const { db } = session;
  const { queue, exceptQueue, activity, ...origin } = filter;
  const counts = { scheduled: 0, queued: 0, running: 0, succeeded: 0, broken: 0, cancelled: 0 };
  const count = sql<number>`count(*)`;
  if (searchable(origin).length > 0) {
    const kind = { stage: jobs.stage, running: jobs.running, queue: jobs.queue, activity: jobs.activity };
    const newest = await matching(session, origin, { order: "desc", limit: MOST_OF_AN_ORIGIN });
    const rows = await db
      .select({ ...kind, count })
      .from(jobs)
      .where(newest)
      .groupBy(...Object.values(kind));
    for (const row of rows)
      if (
        (queue ?? row.queue) === row.queue &&
        row.queue !== exceptQueue &&
        (activity ?? row.activity) === row.activity
      )
        counts[stateOf(row)] += row.count;
    return { counts, partial: rows.reduce((sum, row) => sum + row.count, 0) === MOST_OF_AN_ORIGIN };
  }

  for (const { stage, jobs } of await countLanes(session, { queue, exceptQueue, activity }))
    counts[stateOf({ stage, running: 0 })] += jobs;
  const ofFilter = and(
    queue === undefined ? undefined : eq(jobs.queue, queue),
    exceptQueue === undefined ? undefined : ne(jobs.queue, exceptQueue),
    activity === undefined ? undefined : eq(jobs.activity, activity),
  );
  const [running] = await db.select({ count }).from(jobs).where(and(sql`running = 1`, ofFilter));
  const claimed = Math.min(running?.count ?? 0, counts.queued);
  counts.running += claimed;
  counts.queued -= claimed;
  return { counts, partial: false };
}

export interface BrokenJob {
  id: number;
  activity: string;
  endedAt: number | null;
  /** The start of its JSON. */
  error: string | null;
}

/** Newest first. */
export async function listBroken(session: Session, queue: string, limit: number): Promise<BrokenJob[]> {
  return session.db
    .select({
      id: jobs.id,
      activity: jobs.activity,
      endedAt: jobs.endedAt,
      error: sql<string | null>`substr(${jobs.error}, 1, 1000)`,
    })
    .from(jobs)
    .where(await matching(session, { state: "broken", queue }, { order: "desc", limit }))
    .orderBy(desc(jobs.id));
}
