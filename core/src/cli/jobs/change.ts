import type { DefinitionView, JobView } from "@millrace/sdk/api";
import { Option } from "commander";
import { counted } from "../../kernel/counted.ts";
import { type Client, pathOf } from "../client/client.ts";
import type { Collection } from "../client/collection.ts";
import { addWait, inputFileOption } from "../client/options.ts";
import { note } from "../output/terminal.ts";
import { addFilter, ENDED, type Filter } from "./filter.ts";
import { awaitResult, checkWait, FOLLOW_ONE } from "./follow.ts";
import { readInput } from "./input.ts";

const DONE = { cancel: "Cancelled", retry: "Retried", remove: "Removed" } as const;

type RetryOptions = Filter & { input?: string; inputFile?: string; forgetSteps?: boolean; wait: boolean };

/** Who has just mended a profile expects a retry to use the mended one. */
async function noteOldVersion(client: Client, { id, activity, input }: JobView): Promise<void> {
  if (activity !== "system.profile") return;
  const { profile, version } = input as { profile: string; version: number };
  // A profile that has been deleted has no newer version.
  const current = await client.get<DefinitionView>(pathOf("profiles", profile)).catch(() => undefined);
  if (!current || current.version === version) return;
  note(
    `A retry keeps to version ${version} of the profile ${profile}. To use version ${current.version}: millrace jobs restart ${id}`,
  );
}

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

  addWait(addFilter(jobs.command.command("retry [id]"), ["broken", "cancelled"]), FOLLOW_ONE)
    .description("run a job again, or all that match a filter")
    .addOption(new Option("--input <json>", "replace one job's input").conflicts("state"))
    .addOption(inputFileOption().conflicts("state"))
    .addOption(new Option("--forget-steps", "repeat the steps that one job has finished").conflicts("state"))
    .action((id: string | undefined, { input: json, inputFile, forgetSteps, wait, ...filter }: RetryOptions) => {
      checkWait(id, wait);
      return change("retry", id, filter, async (client, path) => {
        const input = await readInput(json, inputFile);
        const job = await client.post<JobView>(`${path}/retry`, { input, forgetSteps });
        await noteOldVersion(client, job);
        return wait ? awaitResult(client, job.id, jobs.options) : reportJob(job);
      });
    });

  addFilter(jobs.command.command("remove [id]"), ENDED)
    .description("remove a job that has ended, or all that match a filter")
    .action((id: string | undefined, filter: Filter) =>
      change("remove", id, filter, async (client, path) => {
        await client.delete(path);
        jobs.report({ count: 1 }, `Removed job ${id}.`);
      }),
    );
}
