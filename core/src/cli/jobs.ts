import type { Command } from "commander";
import { clientCommand } from "./client/options.ts";
import { registerChange } from "./jobs/change.ts";
import { registerInspect } from "./jobs/inspect.ts";
import { registerList } from "./jobs/list.ts";
import { registerRestart } from "./jobs/restart.ts";

export function registerJobs(program: Command): void {
  const jobs = clientCommand(program, "jobs")
    .description("list, inspect, cancel, retry, restart and remove jobs")
    .addHelpText("after", '\nFor filters and paging, see "millrace jobs list --help".');
  registerList(jobs);
  registerInspect(jobs);
  registerChange(jobs);
  registerRestart(jobs);
}
