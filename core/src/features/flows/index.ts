import type { Definitions } from "../../kernel/definitions/definitions.ts";
import { termsOf } from "../../kernel/jobs/terms.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { Refusal } from "../../kernel/refusal.ts";
import type { Feature } from "../feature.ts";
import type { TaskKind } from "../rules/index.ts";
import type { RetentionStep } from "../services/index.ts";
import { defineFlows } from "./kind.ts";
import type { FlowStore } from "./operations.ts";
import { flowRoutes } from "./routes/flows.ts";
import { runRoutes } from "./routes/runs.ts";
import { flowTask } from "./rule-task.ts";
import { Runs } from "./runs.ts";
import type { FlowTask } from "./spec.ts";
import type { FlowParts } from "./start-by-caller.ts";
import { Starts } from "./starts.ts";
import { BATCH_KEY, type Checked, FOR_EACH, RUN, type StepDriver, SUB_FLOW, type ValuesWanted } from "./terms.ts";

export interface FlowsFeature extends Feature {
  /** For rules: `task: {flow, …}`. */
  task: TaskKind<FlowTask>;
  /** For `generalMain`: the runs that have outlived their flows' `keep`. */
  retention: RetentionStep;
}

export async function createFlows(kernel: Kernel): Promise<FlowsFeature> {
  const store = kernel.store as FlowStore;
  const flows = defineFlows(kernel);
  await flows.load();
  kernel.definitions.push(flows as Definitions);
  const parts: FlowParts = { kernel, store, flows, starts: new Starts(kernel, flows) };
  const runs = new Runs(store, kernel.jobs);
  serveThreads(parts);

  return {
    routes: [...flowRoutes(parts, runs), ...runRoutes(parts, runs)],
    task: flowTask(flows, parts.starts),
    retention: { name: "runRecords", hasExpired: () => store.hasExpiredRuns(), removeSome: () => store.sweepRuns() },
  };
}

/** The node's end of what lies in `thread/`. */
function serveThreads({ kernel: { plugins, registry }, store, starts }: FlowParts): void {
  for (const activity of [RUN, SUB_FLOW, FOR_EACH, BATCH_KEY]) plugins.offerOwn(activity);
  registry.effects.set("startFlow", (job, request) => starts.byJob(job, request));
  registry.effects.set("runBegun", (job, begun) => starts.openingOfJob(job, begun));
  registry.calls.set("runIsOpen", async ({ id }) => (await store.runNumbers(id)) !== undefined);
  registry.calls.set("runParameters", (job, input): Checked => {
    try {
      return { parameters: starts.parametersOfJob(job, input) };
    } catch (error) {
      if (error instanceof Refusal) return { fault: error.message };
      throw error;
    }
  });
  registry.calls.set("runValues", (job, wanted: ValuesWanted) =>
    store.runValues(termsOf(job).driver as StepDriver, wanted),
  );
}
