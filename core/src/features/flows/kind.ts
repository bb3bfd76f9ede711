import { isExpression, slotsIn } from "../../expressions/template.ts";
import { Definitions } from "../../kernel/definitions/definitions.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { Refusal, unknownName, within } from "../../kernel/refusal.ts";
import { checkSteps } from "./check-steps.ts";
import { checkNesting, flowsIn } from "./nesting.ts";
import { readParameters } from "./parameters.ts";
import { FlowSpec, type Step } from "./spec.ts";
import { RUN, SUB_FLOW } from "./terms.ts";

export type Flows = Definitions<FlowSpec>;

export function namedFlow(flows: Flows, name: string): ReturnType<Flows["get"]> {
  const found = flows.find(name);
  if (found) return found;
  throw Refusal.invalid({ field: "flow", message: unknownName(name, flows.names(), "Define that flow first.") });
}

/** Refuses a template that cannot come to a flow's parameters. `offered` are fields that it will be given besides. */
export function checkFlowInput({ parameters }: FlowSpec, input: unknown, offered: string[] = []): void {
  if (isExpression(input)) return;
  const later = offered.filter((name) => !Object.hasOwn(Object(input), name));
  const computed = slotsIn(input).flatMap(([path, text]) => (path.length > 1 || text[1] === "=" ? [] : `${path[0]}`));
  const { faults } = readParameters(parameters, input, { open: [...computed, ...later] });
  if (faults.length > 0) throw Refusal.invalid(...faults);
}

export function defineFlows(kernel: Kernel): Flows {
  const { tasks, admission } = kernel;

  function checkTask({ activity, flow, input, queue, context }: Step, spec: FlowSpec): void {
    const place = { queue: queue ?? spec.queue, context: context ?? spec.context };
    if (activity !== undefined) tasks.check({ activity, input, ...place });
    else {
      checkFlowInput(namedFlow(flows, flow as string).spec, input);
      admission.placeTask(SUB_FLOW, place);
    }
  }

  const flows: Flows = new Definitions(kernel, {
    name: "flow",
    schema: FlowSpec,
    builtIn: {},
    needs: (given) =>
      Object.values(Object(Object(given).steps))
        .map((step) => Object(step).flow)
        .filter((flow) => typeof flow === "string"),
    prepare(_name, { steps }) {
      for (const step of Object.values(steps))
        if (step.activity !== undefined) tasks.prepare(step as Step & { activity: string });
    },
    check(name, spec) {
      checkSteps(spec);
      checkNesting(name, new Map(flows.all().map((flow) => [flow.name, flow.spec])).set(name, spec));
      admission.placeTask(RUN, spec);
      for (const [step, task] of Object.entries(spec.steps)) within(`steps.${step}`, () => checkTask(task, spec));
    },
    async checkDelete(name) {
      const rules = kernel.definitionsOf("rule");
      const rule = rules.find(({ spec }) => (spec as { task: { flow?: string } }).task.flow === name);
      const user = rule ?? flows.all().find(({ spec }) => flowsIn(spec).includes(name));
      if (!user) return;
      const kind = rule ? "rule" : "flow";
      throw new Refusal("conflict", `the ${kind} "${user.name}" runs "${name}". Change or delete that ${kind} first.`);
    },
  });
  return flows;
}
