import type { AttemptView, JobView, LogLine, Why } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import type { Command } from "commander";
import { Client, pathOf } from "../client/client.ts";
import type { ClientOptions } from "../client/options.ts";
import { printFields, printTable, remark, toSecond } from "../output/table.ts";
import { hanging, print, printJson } from "../output/terminal.ts";
import { followJob, formatLogLine, readLog } from "./follow.ts";

export function registerInspect(jobs: Command): void {
  jobs
    .command("show <id>")
    .description("show a job with its input, its result and its attempts")
    .action(async (id: string) => {
      const options = jobs.opts<ClientOptions>();
      const client = new Client(options);
      const job = await client.get<JobView>(pathOf("jobs", id));
      if (options.json) return printJson(job);
      printJob(job, (await client.all<AttemptView>(`${pathOf("jobs", id)}/attempts`)).items);
    });

  jobs
    .command("logs <id>")
    .description("print a job's log, oldest line first")
    .option("-f, --follow", "go on until the job has ended")
    .action(async (id: string, { follow }: { follow?: boolean }) => {
      const options = jobs.opts<ClientOptions>();
      const show = (line: LogLine): void => print(options.json ? stringifyJson(line) : formatLogLine(line));
      await (follow ? followJob : readLog)(new Client(options), id, show);
    });

  jobs
    .command("why <id>")
    .description("explain why a job is not running")
    .action(async (id: string) => {
      const options = jobs.opts<ClientOptions>();
      const why = await new Client(options).get<Why>(`${pathOf("jobs", id)}/why`);
      if (options.json) printJson(why);
      else print(hanging(`${why.reason}: ${why.message}`));
    });
}

function printJob(job: JobView, attempts: AttemptView[]): void {
  const { error } = job;
  printFields({
    Id: job.id,
    Activity: job.activity,
    Queue: job.queue,
    Context: job.context,
    State: job.state,
    Priority: job.priority,
    "Lock key": job.lockKey,
    Parent: job.parentId,
    Node: job.node,
    Created: job.createdAt,
    Due: job.runAt,
    Deadline: job.deadline,
    Started: job.startedAt,
    Ended: job.endedAt,
    Progress: job.progress === null || job.progress === undefined ? null : stringifyJson(job.progress),
    Input: stringifyJson(job.input, 2),
    Output: job.state === "succeeded" ? stringifyJson(job.output, 2) : null,
    Error: error?.message,
    Stack: error?.stack,
  });
  if (attempts.length === 0) return;
  print("");
  printTable(attempts.toReversed(), {
    attempt: (attempt) => attempt.number,
    outcome: (attempt) => attempt.outcome,
    node: (attempt) => attempt.node,
    started: (attempt) => toSecond(attempt.startedAt),
    took: ({ startedAt, endedAt }) => startedAt && endedAt && `${Date.parse(endedAt) - Date.parse(startedAt)}ms`,
    error: (attempt) => remark(attempt.error?.message),
  });
}
