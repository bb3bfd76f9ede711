import type { JobView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Collection } from "./client/collection.ts";
import { registerChange } from "./jobs/change.ts";
import { addFilter, JOB_STATES } from "./jobs/filter.ts";
import { registerInspect } from "./jobs/inspect.ts";
import { registerRestart } from "./jobs/restart.ts";
import { remark, toSecond } from "./output/table.ts";

/** All profiles share one built-in activity, and so do all flows. */
function activityOf({ activity, origin }: JobView): string {
  const owner = activity.startsWith("system.") && (origin.profile ?? origin.flow);
  return owner ? `${activity} (${owner})` : activity;
}

export function registerJobs(program: Command): void {
  const jobs = new Collection<JobView>(program, "jobs", "list, inspect, cancel, retry, restart and remove jobs", {
    thing: "job",
    key: "id",
  });

  const list = jobs.addList("list the jobs, newest first; with no filter, all but the cycles of services", {
    id: (job) => job.id,
    activity: activityOf,
    queue: (job) => job.queue,
    state: (job) => job.state,
    attempts: (job) => job.attempts,
    created: (job) => toSecond(job.createdAt),
    error: (job) => remark(job.error?.message),
  });
  addFilter(list, JOB_STATES).hook("preAction", () => {
    const { limit, cursor, all, exceptQueue, ...filter } = list.opts();
    list.setOptionValue("exceptQueue", Object.keys(filter).length === 0 ? "system" : undefined);
  });

  registerInspect(jobs);
  registerChange(jobs);
  registerRestart(jobs);
}
