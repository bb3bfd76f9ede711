import type { JobView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { listCommand } from "../client/options.ts";
import { addPaging, type PagingOptions, printPage } from "../client/paging.ts";
import { remark, toSecond } from "../output/table.ts";
import { addFilter } from "./filter.ts";

export function registerList(jobs: Command): void {
  addPaging(addFilter(listCommand(jobs), ["scheduled", "queued", "running", "succeeded", "broken", "cancelled"]))
    .description("list jobs, newest first (the default)")
    .action((query: PagingOptions) =>
      printPage<JobView>(jobs.opts(), "/jobs", query, "jobs", {
        id: (job) => job.id,
        activity: (job) => job.activity,
        queue: (job) => job.queue,
        state: (job) => job.state,
        attempts: (job) => job.attempts,
        created: (job) => toSecond(job.createdAt),
        error: (job) => remark(job.error?.message),
      }),
    );
}
