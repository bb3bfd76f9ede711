import type { JobView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Collection } from "./client/collection.ts";
import { registerChange } from "./jobs/change.ts";
import { addFilter, JOB_STATES } from "./jobs/filter.ts";
import { registerInspect } from "./jobs/inspect.ts";
import { registerRestart } from "./jobs/restart.ts";
import { remark, toSecond } from "./output/table.ts";

export function registerJobs(program: Command): void {
  const jobs = new Collection<JobView>(program, "jobs", "list, inspect, cancel, retry, restart and remove jobs", {
    thing: "job",
    key: "id",
  });

  const list = jobs.addList("list the jobs, newest first", {
    id: (job) => job.id,
    activity: (job) => job.activity,
    queue: (job) => job.queue,
    state: (job) => job.state,
    attempts: (job) => job.attempts,
    created: (job) => toSecond(job.createdAt),
    error: (job) => remark(job.error?.message),
  });
  addFilter(list, JOB_STATES);

  registerInspect(jobs);
  registerChange(jobs);
  registerRestart(jobs);
}
