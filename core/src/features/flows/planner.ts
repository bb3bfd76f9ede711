import { createHash } from "node:crypto";
import { stringifyJson } from "@millrace/sdk/json";
import { type Slot, slotsIn } from "../../expressions/template.ts";
import type { Definition } from "../../kernel/definitions/kind.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { Refusal, within } from "../../kernel/refusal.ts";
import { type Flows, namedFlow } from "./kind.ts";
import { checkNesting, flowsIn } from "./nesting.ts";
import type { Plan, PlannedJob, PlannedStep, StoredPlan } from "./plan.ts";
import { readsOf } from "./sight.ts";
import type { FlowSpec, Step } from "./spec.ts";
import { linkSteps } from "./step-order.ts";
import { FOR_EACH, MOST_ITEMS, type PlannedDriver, type Sight, SUB_FLOW } from "./terms.ts";

/** For the jobs of one forEach together, each of which has a copy of the step's input. */
const MOST_CHARACTERS = 100_000_000;

export interface Planned {
  stored: StoredPlan;
  /** The first step, if any, that would give the run's data to a privileged activity. */
  privileged?: string;
  /** The contexts that its activities run in, each with a step that does. */
  contexts: Map<string, string>;
}

function sightOf(slots: Slot[]): Sight {
  const all = slots.map(([, text]) => readsOf(text));
  const sees = (root: string): true | undefined =>
    all.some(({ roots, everything }) => everything || roots.has(root)) || undefined;
  const named = [...new Set(all.flatMap(({ steps }) => [...steps]))];
  const steps = all.some(({ anyStep, everything }) => anyStep || everything) ? "all" : sees("steps") && named;
  return { parameters: sees("parameters"), steps, item: sees("item") };
}

/** Turns flows into plans, and keeps those for as long as nothing that they depend on can have changed. */
export class Planner {
  readonly #kernel: Kernel;
  readonly #flows: Flows;
  readonly #made = new Map<string, Planned>();

  constructor(kernel: Kernel, flows: Flows) {
    this.#kernel = kernel;
    this.#flows = flows;
    for (const event of ["definition-live", "poll"] as const) kernel.events.on(event, () => this.#made.clear());
  }

  /** Throws a Refusal if something that the flow names has gone or changed since it was saved. */
  planOf({ name }: Definition<FlowSpec>): Planned {
    const planned = this.#made.get(name) ?? this.#make(name);
    this.#made.set(name, planned);
    return planned;
  }

  #make(top: string): Planned {
    const specs = new Map([[top, this.#flows.get(top).spec]]);
    const plan: Plan = {};
    for (const [name, spec] of specs) {
      try {
        plan[name] = linkSteps(spec.steps).map((link) => ({
          ...link,
          ...within(`steps.${link.name}`, () => this.#planStep(spec.steps[link.name] as Step, spec)),
        }));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        throw new Refusal("conflict", `the flow "${name}" can no longer run, and must be changed: ${error.message}`);
      }
      for (const inner of flowsIn(spec)) specs.set(inner, this.#flows.get(inner).spec);
    }
    // Two flows that were saved at once, on two nodes, were not checked against each other.
    for (const name of specs.keys()) checkNesting(name, specs);

    const json = stringifyJson(plan);
    const hash = createHash("sha256").update(json).digest("base64url");
    const planned: Planned = { stored: { hash, json }, contexts: new Map() };
    for (const [flow, steps] of Object.entries(plan)) {
      for (const { name, activity, own, each = own } of steps) {
        const step = `the step "${name}" of the flow "${flow}"`;
        if (each.privileged && each.takesData) planned.privileged ??= `${step} runs ${activity}`;
        if (activity) planned.contexts.set(each.job.context as string, step);
      }
    }
    return planned;
  }

  #planStep(step: Step, spec: FlowSpec): Omit<PlannedStep, "name" | "after" | "next"> {
    const { activity, flow, input, when, forEach, concurrency, retry, timeout, priority } = step;
    const { tasks, catalogue, contexts } = this.#kernel;
    const place = { queue: step.queue ?? spec.queue, context: step.context ?? spec.context };
    const declared = flow === undefined ? undefined : namedFlow(this.#flows, flow).spec.parameters;

    function planJob(job: PlannedJob["job"], slots: Slot[], more: Omit<PlannedDriver, "name" | "sees">): PlannedJob {
      const driven = slots.length > 0 || Object.values(more).some((value) => value !== undefined);
      const sees = sightOf([...slots, ...slotsIn(more.when)]);
      return {
        job: { ...job, terms: { ...job.terms, slots: slots.length > 0 ? slots : undefined } },
        priority,
        driver: driven ? { name: "step", sees, ...more } : undefined,
        takesData: Object.values(sightOf(slots)).some(Boolean) || undefined,
      };
    }

    const job = tasks.jobOf({ activity: activity ?? SUB_FLOW, input, ...place }, { retry, timeout });
    const work = planJob(job, slotsIn(input), { declared, when: forEach === undefined ? when : undefined });
    if (activity && catalogue.checkActivity(activity).privileged)
      work.privileged = !contexts.grantsPrivileged(job.context as string, activity) || undefined;
    if (forEach === undefined) return { activity, flow, own: work };

    const mostItems = Math.min(MOST_ITEMS, Math.floor(MOST_CHARACTERS / stringifyJson(work).length));
    const lister = tasks.jobOf(
      { activity: FOR_EACH, input: forEach, queue: spec.queue, context: spec.context },
      { timeout },
    );
    return { activity, flow, own: planJob(lister, slotsIn(forEach), { when, mostItems }), each: work, concurrency };
  }
}
