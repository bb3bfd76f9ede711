import type { JobState } from "@millrace/sdk/api";
import { and, eq, inArray, ne, sql } from "drizzle-orm";
import type { Session } from "../database.ts";
import { type Lane, type Stage, stateOf } from "../records.ts";
import { jobCounts, jobs } from "../schema.ts";

export interface LaneFilter {
  stages?: readonly Stage[];
  queue?: string;
  exceptQueue?: string;
  activity?: string;
  context?: string;
}

/** The lanes that hold jobs, from the counts that each commit keeps. */
export function countLanes({ db }: Session, filter: LaneFilter): Promise<(Lane & { jobs: number })[]> {
  const { stage, queue, activity, context, priority, place } = jobCounts;
  const total = sql<number>`cast(sum(${jobCounts.jobs}) as bigint)`;
  return db
    .select({ stage, queue, activity, context, priority, place, jobs: total })
    .from(jobCounts)
    .where(
      and(
        filter.stages && inArray(stage, [...filter.stages]),
        filter.queue === undefined ? undefined : eq(queue, filter.queue),
        filter.exceptQueue === undefined ? undefined : ne(queue, filter.exceptQueue),
        filter.activity === undefined ? undefined : eq(activity, filter.activity),
        filter.context === undefined ? undefined : eq(context, filter.context),
      ),
    )
    .groupBy(stage, queue, activity, context, priority, place)
    .having(sql`${total} <> 0`);
}

export type StateCounts = Record<JobState, number>;

/** For each of the queues, how many jobs are in each state. */
export async function countJobs(session: Session, queues: string[]): Promise<Map<string, StateCounts>> {
  const none: StateCounts = { scheduled: 0, queued: 0, running: 0, succeeded: 0, broken: 0, cancelled: 0 };
  const counts = new Map(queues.map((queue) => [queue, { ...none }]));
  for (const { queue, stage, jobs } of await countLanes(session, {})) {
    const states = counts.get(queue);
    if (states) states[stateOf({ stage, running: 0 })] += jobs;
  }
  // Running jobs are never more than the nodes' threads hold, so these are counted row by row.
  const running = await session.db
    .select({ queue: jobs.queue, jobs: sql<number>`count(*)` })
    .from(jobs)
    .where(sql`running = 1`)
    .groupBy(jobs.queue);
  for (const { queue, jobs } of running) {
    const states = counts.get(queue);
    if (!states) continue;
    const claimed = Math.min(jobs, states.queued);
    states.running += claimed;
    states.queued -= claimed;
  }
  return counts;
}
