import type { ItemView, RunView, StepView } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import { Client, pathOf } from "../client/client.ts";
import type { ClientOptions } from "../client/options.ts";
import { printFields, printTable, remark } from "../output/table.ts";
import { note, print, printJson } from "../output/terminal.ts";

/** The node answers at once when the run ends, so this paces only the progress. */
const PACE = "1s";

type Part = StepView | ItemView;

const doneOf = ({ counts }: Pick<Part, "counts">): string | null =>
  counts && `${counts.succeeded}/${counts.total}${counts.broken > 0 ? `, ${counts.broken} broken` : ""}`;

export const PART_COLUMNS = {
  step: (part: Part) => ("name" in part ? part.name : `${part.index}: ${remark(stringifyJson(part.item))}`),
  state: ({ state }: Part) => state,
  job: ({ jobId }: Part) => jobId,
  done: doneOf,
  result: ({ state, output, error, truncated }: Part) =>
    truncated ? "(too large)" : state === "succeeded" ? remark(stringifyJson(output)) : error && remark(error.message),
};

export function printRun({ json }: ClientOptions, run: RunView): void {
  (json ? printJson : printSteps)(run);
}

function printSteps(run: RunView): void {
  printFields({
    Run: run.id,
    Flow: `${run.flow}, version ${run.version}`,
    Batch: run.batchKey === null ? run.batchId : `${run.batchId} (${run.batchKey})`,
    Revision: run.revisionId,
    State: run.state,
    Rule: run.rule,
    Started: run.createdAt,
    Deadline: run.deadlineAt,
    Ended: run.endedAt,
    Parameters: run.parameters && remark(stringifyJson(run.parameters)),
    Error: run.error?.message,
  });
  print("");
  printTable<Part>(Object.values(run.steps), PART_COLUMNS);
}

/** Notes a run's progress until it has ended, prints it, and fails unless it has succeeded. */
export async function followRun(options: ClientOptions, id: string): Promise<void> {
  const client = new Client(options);
  const read = (): Promise<RunView> => client.get(pathOf("runs", id), { wait: PACE });
  let run = await read();
  for (let noted = ""; run.state === "running"; run = await read()) {
    const going = Object.values(run.steps).filter(({ state }) => ["scheduled", "queued", "running"].includes(state));
    const each = going.map((step) => `${step.name} ${doneOf(step) ?? step.state}`);
    const progress = `Steps done: ${doneOf(run)}. ${remark(each.join("; ")) ?? ""}`;
    if (progress !== noted) note(progress);
    noted = progress;
  }
  printRun(options, run);
  if (run.state !== "succeeded")
    throw new Error(`run ${id} is ${run.state}. "millrace runs resume ${id}" goes on with it.`);
}
