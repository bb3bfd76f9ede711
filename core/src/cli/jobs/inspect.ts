import type { AttemptView, JobView, LogLine } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import type { Collection } from "../client/collection.ts";
import { type Columns, printFields, printTable, remark, toSecond } from "../output/table.ts";
import { print, printJson } from "../output/terminal.ts";
import { followJob, formatLogLine, readLog } from "./follow.ts";

const ATTEMPTS: Columns<AttemptView> = {
  attempt: (attempt) => attempt.number,
  outcome: (attempt) => attempt.outcome,
  node: (attempt) => attempt.node,
  started: (attempt) => toSecond(attempt.startedAt),
  took: ({ startedAt, endedAt }) => startedAt && endedAt && `${Date.parse(endedAt) - Date.parse(startedAt)}ms`,
  error: (attempt) => remark(attempt.error?.message),
};

export function registerInspect(jobs: Collection<JobView>): void {
  jobs.verb("show", "show a job with its input, its result and its attempts").action(async (id: string) => {
    const job = await jobs.client.get<JobView>(jobs.pathOf(id));
    if (jobs.options.json) return printJson(job);
    printJob(job, (await jobs.client.all<AttemptView>(`${jobs.pathOf(id)}/attempts`)).items);
  });

  jobs.addListOf("attempts", "list a job's attempts, newest first", "attempts", "attempts", ATTEMPTS);

  jobs
    .verb("logs", "print a job's log, oldest line first; --json prints one object a line")
    .option("-f, --follow", "go on until the job has ended")
    .action(async (id: string, { follow }: { follow?: boolean }) => {
      const show = (line: LogLine): void => print(jobs.options.json ? stringifyJson(line) : formatLogLine(line));
      await (follow ? followJob : readLog)(jobs.client, id, show);
    });

  jobs.addWhy("say why a job is not running");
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
  printTable(attempts.toReversed(), ATTEMPTS);
}
