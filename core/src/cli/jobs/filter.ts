import type { JobState, Origin } from "@millrace/sdk/api";
import { type Command, InvalidArgumentError, Option } from "commander";

export type Filter = { state?: JobState; queue?: string; activity?: string } & Omit<Origin, "step">;

export function addFilter(command: Command, states: JobState[]): Command {
  return command
    .addOption(new Option("--state <state>", "only jobs in this state").choices(states))
    .option("--queue <name>", "only jobs of this queue", parseName)
    .option("--activity <name>", "only jobs of this activity", parseName)
    .option("--rule <name>", "only jobs that this rule started", parseName)
    .option("--flow <name>", "only jobs of this flow's runs", parseName)
    .option("--run <id>", "only jobs of this run of a flow", parseName)
    .option("--profile <name>", "only jobs of this profile", parseName)
    .option("--service <sid>", "only jobs of this service", parseName);
}

/** A shell variable that is not set must not widen a filter. */
function parseName(text: string): string {
  if (text === "") throw new InvalidArgumentError("Give a name, or leave the option out.");
  return text;
}
