/** What can be found wrong with a flow from its own text. */

import { slotsIn } from "../../expressions/template.ts";
import { checkSlots } from "../../kernel/jobs/tasks.ts";
import { refuse, unknownName } from "../../kernel/refusal.ts";
import { typeFault } from "./parameters.ts";
import { readsOf } from "./sight.ts";
import type { FlowSpec, Step } from "./spec.ts";
import { linkSteps, notAfter } from "./step-order.ts";

const ROOTS = ["parameters", "steps", "run", "dueAt", "cycleDate", "lastSuccessDueAt"];
const OF_AN_ITEM = ["item", "index"];

export function checkSteps({ parameters, steps }: Pick<FlowSpec, "parameters" | "steps">): void {
  for (const [name, { type, default: value }] of Object.entries(parameters)) {
    const fault = typeFault(type, value);
    if (fault) refuse(`parameters.${name}.default`, fault);
  }

  const links = linkSteps(steps);
  const positions = new Map(links.map(({ name }, position) => [name, position]));
  /** For each step, the positions of those that read it, each with a field that does. */
  const readers = links.map(() => new Map<number, string>());
  for (const [position, [name, step]] of Object.entries(steps).entries()) {
    checkShape(step, `steps.${name}`);
    for (const { field, other } of stepsRead(step, `steps.${name}`, Object.keys(parameters))) {
      const ofOther = readers[positions.get(other) ?? -1];
      if (!ofOther) refuse(field, `the step ${unknownName(other, positions.keys(), "Name a step of this flow.")}`);
      ofOther.set(position, field);
    }
  }
  for (const [source, fields] of readers.entries()) {
    const early = notAfter(links, source, fields.keys());
    if (early === undefined) continue;
    const message = `reads the step "${links[source]?.name}", which this one does not come after. Add it to \`after\`.`;
    refuse(fields.get(early) as string, message);
  }
}

function checkShape({ activity, flow, forEach, concurrency }: Step, field: string): void {
  if (activity === undefined && flow === undefined) refuse(`${field}.activity`, "is required, unless a flow is named");
  if (activity !== undefined && flow !== undefined) refuse(`${field}.flow`, "give either activity or flow, not both");
  if (concurrency !== undefined && forEach === undefined) refuse(`${field}.concurrency`, "needs a forEach");
}

/** Checks a step's expressions, and gives the steps that they name. */
function stepsRead(step: Step, within: string, parameters: string[]): { field: string; other: string }[] {
  return (["when", "forEach", "input"] as const).flatMap((part) => {
    const slots = slotsIn(step[part]);
    checkSlots(slots, `${within}.${part}`);
    const known = part === "input" && step.forEach !== undefined ? [...ROOTS, ...OF_AN_ITEM] : ROOTS;
    return slots.flatMap(([path, text]) => {
      const field = [within, part, ...path].join(".");
      const { roots, steps } = readsOf(text);
      for (const root of roots) {
        if (known.includes(root)) continue;
        if (OF_AN_ITEM.includes(root)) refuse(field, `"${root}" is known only in the input of a step with a forEach`);
        if (parameters.includes(root)) refuse(field, `"${root}" is unknown. Did you mean "parameters.${root}"?`);
        refuse(field, unknownName(root, known, `An expression here begins with one of: ${known.join(", ")}.`));
      }
      return [...steps].map((other) => ({ field, other }));
    });
  });
}
