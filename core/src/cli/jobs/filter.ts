import type { JobState, Origin } from "@millrace/sdk/api";
import type { Command } from "commander";
import { stateOption } from "../client/options.ts";

export type Filter = { state?: JobState; queue?: string; activity?: string } & Omit<Origin, "step">;

export const ENDED: JobState[] = ["succeeded", "broken", "cancelled"];
export const JOB_STATES: JobState[] = ["scheduled", "queued", "running", ...ENDED];

export function addFilter(command: Command, states: JobState[]): Command {
  return command
    .addOption(stateOption(states))
    .option("--queue <name>", "only jobs of this queue")
    .option("--activity <name>", "only jobs of this activity")
    .option("--rule <name>", "only jobs that this rule started")
    .option("--flow <name>", "only jobs of this flow's runs")
    .option("--run <id>", "only jobs of this run of a flow")
    .option("--profile <name>", "only jobs of this profile")
    .option("--service <sid>", "only jobs of this service");
}
