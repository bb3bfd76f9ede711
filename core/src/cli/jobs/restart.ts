import type { Accepted, BulkRestart, JobView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { counted } from "../../kernel/counted.ts";
import { pathOf } from "../client/client.ts";
import type { Collection } from "../client/collection.ts";
import { addWait, stateOption, yesOption } from "../client/options.ts";
import { confirm } from "../confirm.ts";
import { note } from "../output/terminal.ts";
import { JOB_STATES } from "./filter.ts";
import { awaitResult, checkWait, FOLLOW_ONE } from "./follow.ts";

type RestartOptions = { original?: boolean; cancelBroken?: boolean; yes?: boolean; search?: string; wait: boolean };

export const addBackupFilter = (command: Command): Command =>
  command
    .option("--profile <name>", "only those of this profile")
    .addOption(stateOption(JOB_STATES))
    .option("--from <instant>", "only those made since, such as 2027-01-31T08:00Z")
    .option("--to <instant>", "only those made before");

export function registerRestart(jobs: Collection<JobView>): void {
  const versionOf = (original?: boolean) => ({ version: original ? "original" : "current" });
  const ORIGINAL = ["--original", "use the version of the profile that the job had, not the current one"] as const;

  async function rerun(verb: "restart" | "replay", id: string, choice: object, wait: boolean): Promise<void> {
    const made = await jobs.client.post<Accepted>(`${pathOf("jobs", id)}/${verb}`, choice);
    if (wait) return awaitResult(jobs.client, made.id, jobs.options);
    jobs.report(made, `Job ${made.id} ${verb}s job ${id}.`);
  }

  addWait(addBackupFilter(jobs.command.command("restart [id]")), FOLLOW_ONE)
    .description("run the backup of a profile's job as a new job, or all that match a filter or a search")
    .option("--search <text>", "only those whose backup holds this text")
    .option(...ORIGINAL)
    .option("--cancel-broken", "cancel a broken job as it is restarted")
    .addOption(yesOption("do not ask after showing the count"))
    .action(async (id: string | undefined, { original, cancelBroken, yes, search, wait, ...rest }: RestartOptions) => {
      checkWait(id, wait);
      const filtered = search !== undefined || Object.keys(rest).length > 0;
      if (filtered === (id !== undefined)) throw new Error("give either a job's id, or a filter such as --profile.");
      const choice = { ...versionOf(original), cancelBroken };
      const { client } = jobs;
      if (id !== undefined) {
        const staysBroken = !cancelBroken && (await client.get<JobView>(pathOf("jobs", id))).state === "broken";
        await rerun("restart", id, choice, wait);
        if (staysBroken) note(`Job ${id} stays broken, and keeps its alert open, until: millrace jobs cancel ${id}`);
        return;
      }
      const filter = { ...rest, q: search, ...choice };
      const found = await client.post<BulkRestart>("/jobs/restart", filter);
      if (found.count === 0)
        return jobs.report({ count: 0 }, "No job matches that has ended and was not restarted yet.");
      if (yes) note(`Restarting ${counted(found.count, "job")}…`);
      else await confirm(`Restart ${counted(found.count, "job")}?`);
      const done = await client.post<BulkRestart>("/jobs/restart", { ...filter, confirm: found.confirm });
      jobs.report(done, `Restarted ${counted(done.count, "job")}.`);
    });

  addWait(jobs.verb("replay", "run the records that a profile's job has rejected as a new job"), FOLLOW_ONE)
    .option(...ORIGINAL)
    .action((id: string, { original, wait }: RestartOptions) => rerun("replay", id, versionOf(original), wait));
}
