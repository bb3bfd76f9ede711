import type { JobState } from "@millrace/sdk/api";
import { type Command, InvalidArgumentError, Option } from "commander";

export type Filter = { state?: JobState; queue?: string; activity?: string };

export function addFilter(command: Command, states: JobState[]): Command {
  return command
    .addOption(new Option("--state <state>", "only jobs in this state").choices(states))
    .option("--queue <name>", "only jobs of this queue", parseName)
    .option("--activity <name>", "only jobs of this activity", parseName);
}

/** A shell variable that is not set must not widen a filter. */
function parseName(text: string): string {
  if (text === "") throw new InvalidArgumentError("Give a name, or leave the option out.");
  return text;
}
