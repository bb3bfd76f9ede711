import type { BatchView, ItemView, RunSummary, RunView, StepView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Collection } from "./client/collection.ts";
import { addWait, FOLLOW, stateOption } from "./client/options.ts";
import { addPaging, type PagingOptions, printPage } from "./client/paging.ts";
import { ENDED } from "./jobs/filter.ts";
import { remark, toSecond } from "./output/table.ts";
import { followRun, PART_COLUMNS, printRun } from "./runs/show.ts";

export function registerRuns(program: Command): void {
  const runs = new Collection<RunSummary>(program, "runs", "list, inspect, resume and cancel the runs of flows", {
    thing: "run",
    key: "id",
  });

  runs
    .addList("list the runs, newest first", {
      id: ({ id }) => id,
      flow: ({ flow }) => flow,
      batch: ({ batchId }) => batchId,
      key: ({ batchKey }) => batchKey,
      revision: ({ revisionId }) => revisionId,
      state: ({ state }) => state,
      started: ({ createdAt }) => toSecond(createdAt),
      ended: ({ endedAt }) => toSecond(endedAt),
    })
    .option("--flow <name>", "only those of this flow")
    .option("--batch <number>", "only those in this batch")
    .addOption(stateOption(["running", ...ENDED]));

  addWait(runs.verb("show", "show a run with its steps"), FOLLOW).action(
    async (id: string, { wait }: { wait: boolean }) => {
      if (wait) await followRun(runs.options, id);
      else printRun(runs.options, await runs.client.get<RunView>(runs.pathOf(id)));
    },
  );

  addPaging(runs.verb("steps", "list a run's steps, or the parts of one of them"))
    .argument("[job]", "the job of a forEach, for its items, or of a sub-flow, for its steps")
    .addOption(stateOption(["active", ...ENDED]))
    .action((id: string, of: string | undefined, query: PagingOptions) => {
      const within = { ...query, of };
      return printPage<StepView | ItemView>(runs.options, `${runs.pathOf(id)}/steps`, within, "steps", PART_COLUMNS);
    });

  addPaging(runs.command.command("batches"))
    .description("list batches with the revisions in them, newest first")
    .option("--key <key>", "only the batch of this key")
    .action((query: PagingOptions) =>
      printPage<BatchView>(runs.options, "/batches", query, "batches", {
        batch: ({ id }) => id,
        key: ({ key }) => key,
        opened: ({ createdAt }) => toSecond(createdAt),
        revisions: (batch) => remark(batch.runs.map((run) => `${run.flow} ${run.revisionId} ${run.state}`).join(", ")),
      }),
    );

  addWait(runs.verb("resume", "run again the steps that are broken or cancelled, and go on from there"), FOLLOW).action(
    async (id: string, { wait }: { wait: boolean }) => {
      const run = await runs.client.post<RunView>(`${runs.pathOf(id)}/resume`);
      if (wait) await followRun(runs.options, id);
      else runs.reportState(run, id, run.state);
    },
  );

  runs.addActions({ cancel: "cancel a run with all its steps" }, ({ state }) => state);
}
