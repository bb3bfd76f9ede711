import type { JobView } from "@millrace/sdk/api";
import { Option } from "commander";
import { counted } from "../../kernel/counted.ts";
import { type Client, pathOf } from "../client/client.ts";
import type { Collection } from "../client/collection.ts";
import { inputFileOption } from "../client/options.ts";
import { addFilter, ENDED, type Filter } from "./filter.ts";
import { readInput } from "./input.ts";

const DONE = { cancel: "Cancelled", retry: "Retried", remove: "Removed" } as const;

type RetryOptions = Filter & { input?: string; inputFile?: string; forgetSteps?: boolean };

export function registerChange(jobs: Collection<JobView>): void {
  const reportJob = (job: JobView): void => jobs.reportState(job, job.id, job.state);

  /** Runs `changeOne` for an id, or else changes all the jobs that match the filter. */
  async function change(
    verb: keyof typeof DONE,
    id: string | undefined,
    filter: Filter,
    changeOne: (client: Client, path: string) => Promise<void>,
  ): Promise<void> {
    if (id !== undefined && Object.keys(filter).length > 0) throw new Error("give a job's id or a filter, not both.");
    if (id === undefined && !filter.state)
      throw new Error(`give a job's id, or --state to ${verb} every job that matches.`);
    const { client } = jobs;
    if (id !== undefined) return changeOne(client, pathOf("jobs", id));
    const { count } = await client.post<{ count: number }>(`/jobs/${verb}`, filter);
    jobs.report({ count }, `${DONE[verb]} ${counted(count, "job")}.`);
  }

  addFilter(jobs.command.command("cancel [id]"), ["scheduled", "queued", "running", "broken"])
    .description("cancel a job, or all that match a filter")
    .action((id: string | undefined, filter: Filter) =>
      change("cancel", id, filter, async (client, path) => reportJob(await client.post(`${path}/cancel`))),
    );

  addFilter(jobs.command.command("retry [id]"), ["broken", "cancelled"])
    .description("run a job again, or all that match a filter")
    .addOption(new Option("--input <json>", "replace one job's input").conflicts("state"))
    .addOption(inputFileOption().conflicts("state"))
    .addOption(new Option("--forget-steps", "repeat the steps that one job has finished").conflicts("state"))
    .action((id: string | undefined, { input: json, inputFile, forgetSteps, ...filter }: RetryOptions) =>
      change("retry", id, filter, async (client, path) => {
        const input = await readInput(json, inputFile);
        reportJob(await client.post(`${path}/retry`, { input, forgetSteps }));
      }),
    );

  addFilter(jobs.command.command("remove [id]"), ENDED)
    .description("remove a job that has ended, or all that match a filter")
    .action((id: string | undefined, filter: Filter) =>
      change("remove", id, filter, async (client, path) => {
        await client.delete(path);
        jobs.report({ count: 1 }, `Removed job ${id}.`);
      }),
    );
}
