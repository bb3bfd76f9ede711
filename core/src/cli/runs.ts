import type { BatchView, ItemView, RunSummary, RunView, StepView } from "@millrace/sdk/api";
import { type Command, Option } from "commander";
import { Client, pathOf } from "./client/client.ts";
import { type ClientOptions, clientCommand, listCommand } from "./client/options.ts";
import { addPaging, type PagingOptions, printPage } from "./client/paging.ts";
import { remark, toSecond } from "./output/table.ts";
import { print, printJson } from "./output/terminal.ts";
import { followRun, PART_COLUMNS, printRun } from "./runs/show.ts";

const stateOption = (states: string[]): Option =>
  new Option("--state <state>", "only those in this state").choices(states);
const ENDED = ["succeeded", "broken", "cancelled"];

export function registerRuns(program: Command): void {
  const runs = clientCommand(program, "runs").description("list, inspect, resume and cancel the runs of flows");
  const options = (): ClientOptions => runs.opts();

  addPaging(listCommand(runs))
    .description("list runs, newest first (the default)")
    .option("--flow <name>", "only runs of this flow")
    .option("--batch <number>", "only runs in this batch")
    .addOption(stateOption(["running", ...ENDED]))
    .action((query: PagingOptions) =>
      printPage<RunSummary>(options(), "/runs", query, "runs", {
        id: ({ id }) => id,
        flow: ({ flow }) => flow,
        batch: ({ batchId }) => batchId,
        key: ({ batchKey }) => batchKey,
        revision: ({ revisionId }) => revisionId,
        state: ({ state }) => state,
        started: ({ createdAt }) => toSecond(createdAt),
        ended: ({ endedAt }) => toSecond(endedAt),
      }),
    );

  runs
    .command("show <id>")
    .description("show a run with its steps")
    .option("--wait", "follow it to its end first, and fail unless it succeeds")
    .action(async (id: string, { wait }: { wait?: boolean }) => {
      if (wait) await followRun(options(), id);
      else printRun(options(), await new Client(options()).get<RunView>(pathOf("runs", id)));
    });

  addPaging(runs.command("steps <id> [job]"))
    .description("list the items of the forEach, or the steps of the sub-flow, that a job of the run stands for")
    .addOption(stateOption(["active", ...ENDED]))
    .action((id: string, of: string | undefined, query: PagingOptions) => {
      const within = { ...query, of };
      return printPage<StepView | ItemView>(options(), `${pathOf("runs", id)}/steps`, within, "steps", PART_COLUMNS);
    });

  addPaging(runs.command("batches"))
    .description("list batches with the revisions in them, newest first")
    .option("--key <key>", "only the batch of this key")
    .action((query: PagingOptions) =>
      printPage<BatchView>(options(), "/batches", query, "batches", {
        batch: ({ id }) => id,
        key: ({ key }) => key,
        opened: ({ createdAt }) => toSecond(createdAt),
        revisions: (batch) => remark(batch.runs.map((run) => `${run.flow} ${run.revisionId} ${run.state}`).join(", ")),
      }),
    );

  for (const [verb, description] of [
    ["resume", "run again the steps that are broken or cancelled, and go on from there"],
    ["cancel", "cancel a run with all its steps"],
  ]) {
    const command = runs.command(`${verb} <id>`).description(description as string);
    if (verb === "resume") command.option("--wait", "follow it to its end, and fail unless it succeeds");
    command.action(async (id: string, { wait }: { wait?: boolean }) => {
      const run = await new Client(options()).post<RunView>(`${pathOf("runs", id)}/${verb}`);
      if (wait) await followRun(options(), id);
      else if (options().json) printJson(run);
      else print(`Run ${id} is ${run.state}.`);
    });
  }
}
