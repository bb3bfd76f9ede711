import { slotsIn } from "../../expressions/template.ts";
import { checkSlots } from "../../kernel/jobs/tasks.ts";
import type { TaskKind } from "../rules/index.ts";
import { checkFlowInput, type Flows, namedFlow } from "./kind.ts";
import { FlowTask } from "./spec.ts";
import type { Starts } from "./starts.ts";

/** A rule's `task: {flow, …}`. Its job works out the parameters and the batch's key, and then opens the run. */
export function flowTask(flows: Flows, starts: Starts): TaskKind<FlowTask> {
  return {
    field: "flow",
    schema: FlowTask,
    check(task, later) {
      const { spec } = namedFlow(flows, task.flow);
      checkSlots(slotsIn(task.input), "input");
      checkSlots(slotsIn(task.batch), "batch");
      checkFlowInput(spec, task.input, later);
    },
    jobOf(task, { terms, data = {} }) {
      const { input = {} } = task;
      const offered = Object.keys(data).filter((name) => !Object.hasOwn(input, name));
      const slots = slotsIn(input);
      const own = slots.length > 0 ? { ...terms, slots } : terms;
      return starts.jobOf(namedFlow(flows, task.flow), { ...task, input: { ...data, ...input } }, own, offered);
    },
  };
}
