import type { JobView, Page } from "@millrace/sdk/api";
import { type Command, InvalidArgumentError, Option } from "commander";
import { Client, LARGEST_PAGE } from "../client/client.ts";
import { type ClientOptions, listCommand } from "../client/options.ts";
import { printTable, remark, toSecond } from "../output/table.ts";
import { note, printJson } from "../output/terminal.ts";
import { addFilter, type Filter } from "./filter.ts";

type ListOptions = Filter & {
  limit: number;
  cursor?: string;
  all?: boolean;
};

export function registerList(jobs: Command): void {
  addFilter(listCommand(jobs), ["scheduled", "queued", "running", "succeeded", "broken", "cancelled"])
    .description("list jobs, newest first (the default)")
    .option("--limit <count>", `jobs on a page, up to ${LARGEST_PAGE}`, parseLimit, 50)
    .option("--cursor <cursor>", "go on where an earlier page ended")
    .addOption(new Option("--all", "list every page").conflicts("limit"))
    .action(async ({ all, ...query }: ListOptions) => {
      const options = jobs.opts<ClientOptions>();
      const client = new Client(options);
      const page = await (all ? client.all<JobView>("/jobs", query) : client.get<Page<JobView>>("/jobs", query));
      if (options.json) return printJson(page);
      if (page.items.length === 0) return note("No jobs found.");
      printTable(page.items, {
        id: (job) => job.id,
        activity: (job) => job.activity,
        queue: (job) => job.queue,
        state: (job) => job.state,
        attempts: (job) => job.attempts,
        created: (job) => toSecond(job.createdAt),
        error: (job) => remark(job.error?.message),
      });
      if (page.next !== null) note(`There are more: add --cursor ${page.next} for the next page, or --all.`);
    });
}

function parseLimit(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= LARGEST_PAGE) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${LARGEST_PAGE}, or use --all.`);
}
