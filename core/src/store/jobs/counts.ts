import type { JobState } from "@millrace/sdk/api";
import { sql } from "drizzle-orm";
import type { Session } from "../database.ts";
import { type Lane, type Stage, stateOf } from "../records.ts";

export interface LaneFilter {
  stages?: readonly Stage[];
  queue?: string;
  exceptQueue?: string;
  activity?: string;
  context?: string;
}

/** The lanes that hold jobs, from the counts that each commit keeps. */
export async function countLanes({ db, dialect }: Session, filter: LaneFilter): Promise<(Lane & { jobs: number })[]> {
  const where = sql`true`;
  if (filter.stages) where.append(filter.stages.length > 0 ? sql` and stage in ${filter.stages}` : sql` and false`);
  if (filter.queue !== undefined) where.append(sql` and queue = ${filter.queue}`);
  if (filter.exceptQueue !== undefined) where.append(sql` and queue <> ${filter.exceptQueue}`);
  if (filter.activity !== undefined) where.append(sql` and activity = ${filter.activity}`);
  if (filter.context !== undefined) where.append(sql` and context = ${filter.context}`);
  const [row] = await db.values<[string | null]>(sql`
    select ${dialect.packAll(sql`stage, queue, activity, context, priority, place, jobs`)} from (
      select stage, queue, activity, context, priority, place, sum(jobs) as jobs from job_counts where ${where}
      group by stage, queue, activity, context, priority, place having sum(jobs) <> 0
    ) as lanes`);
  const lanes: [Stage, string, string, string, number, string, number][] = JSON.parse(row?.[0] ?? "[]");
  // biome-ignore format: the columns above, in their order
  return lanes.map(([stage, queue, activity, context, priority, place, jobs]) => ({
    stage, queue, activity, context, priority, place, jobs,
  }));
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
  const running = await session.db.values<[string, number]>(
    sql`select queue, count(*) from jobs where running = 1 group by queue`,
  );
  for (const [queue, jobs] of running) {
    const states = counts.get(queue);
    if (!states) continue;
    const claimed = Math.min(jobs, states.queued);
    states.running += claimed;
    states.queued -= claimed;
  }
  return counts;
}
