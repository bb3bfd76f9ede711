import { parseJson, stringifyJson } from "@millrace/sdk/json";
import type { Definition } from "../../kernel/definitions/kind.ts";
import { milliseconds } from "../../kernel/duration.ts";
import { type JobWithTerms, type Terms, termsOf } from "../../kernel/jobs/terms.ts";
import { traceOf } from "../../kernel/jobs/trace.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { parseOrRefuse, Refusal } from "../../kernel/refusal.ts";
import type { HeldJob } from "../../kernel/runners/held-job.ts";
import { SYSTEM_CONTEXT } from "../../store/records.ts";
import { keyText, plainKey } from "./batch-key.ts";
import { type Flows, namedFlow } from "./kind.ts";
import { type Parameters, readParameters } from "./parameters.ts";
import { Planner } from "./planner.ts";
import type { Opening } from "./queries/open.ts";
import { type FlowSpec, FlowTask } from "./spec.ts";
import { type BatchChoice, RUN, RUN_WATCHER, type StartTerms } from "./terms.ts";

type Flow = Definition<FlowSpec>;

const startOf = (job: HeldJob): StartTerms => (termsOf(job) as { start: StartTerms }).start;

export function batchOfKey(value: unknown): BatchChoice {
  const read = keyText(value);
  if ("fault" in read) throw Refusal.invalid({ field: "batch.key", message: read.fault });
  return read;
}

/** The batch, if the node can tell without running an expression. */
export function plainBatch(batch: FlowTask["batch"], parameters: Parameters): BatchChoice | undefined {
  if (typeof batch !== "object") return batch;
  const plain = plainKey(batch.key, parameters);
  return plain && batchOfKey(plain.value);
}

export const notPlain = (who: string): Refusal =>
  Refusal.forbidden({
    field: "batch.key",
    message: `${who} may give the key itself, or a parameter's name as in "=day", and no other expression`,
  });

/** What all the ways of starting a flow have in common. Its methods throw Refusals that name fields of the start. */
export class Starts {
  readonly #kernel: Kernel;
  readonly #flows: Flows;
  readonly #planner: Planner;

  constructor(kernel: Kernel, flows: Flows) {
    this.#kernel = kernel;
    this.#flows = flows;
    this.#planner = new Planner(kernel, flows);
  }

  parameters({ spec }: Flow, input: unknown, offered?: string[]): Parameters {
    const { parameters, faults } = readParameters(spec.parameters, input, { offered });
    if (faults.length > 0) throw Refusal.invalid(...faults);
    return parameters;
  }

  /** The run's own job. */
  jobOf({ name, spec }: Flow, task: Omit<FlowTask, "flow">, terms: Terms = {}, offered?: string[]): JobWithTerms {
    const { input, priority, batch, revision, deadline = spec.deadline } = task;
    const start: StartTerms = { flow: name, batch, revision, offered };
    const own = { ...terms, origin: { ...terms.origin, flow: name }, start };
    if (deadline !== undefined) own.deadline = this.#kernel.clock.now() + milliseconds(deadline);
    const job = this.#kernel.tasks.jobOf(
      { activity: RUN, input, priority, queue: spec.queue, context: spec.context },
      own,
    );
    return { ...job, watchers: [RUN_WATCHER] };
  }

  opening(flow: Flow, { revision }: Pick<StartTerms, "revision">, parameters: Parameters, batch: BatchChoice): Opening {
    return {
      flow: flow.name,
      version: flow.version,
      plan: this.#planner.planOf(flow).stored,
      parameters: stringifyJson(parameters),
      batch,
      revision,
      keep: milliseconds(flow.spec.keep),
    };
  }

  /** Whether a run is trusted. One who is no admin has had no say in a run that it gave no input. */
  trust(flow: Flow, input: Parameters = {}, byAdmin: boolean): boolean {
    if (byAdmin || Object.keys(input).length === 0) return true;
    const { privileged } = this.#planner.planOf(flow);
    if (!privileged) return false;
    throw Refusal.forbidden({
      field: "input",
      message: `${privileged}, which is privileged: only an admin, or a job that an admin started, may give the flow input. An admin can grant the activity under \`privileged\` in the step's context.`,
    });
  }

  /** For `job.startFlow`. */
  byJob(parent: HeldJob, request: unknown): { job: JobWithTerms; opening: Opening } {
    const task = parseOrRefuse(FlowTask, request);
    const flow = namedFlow(this.#flows, task.flow);
    for (const [context, step] of parent.context === SYSTEM_CONTEXT ? [] : this.#planner.planOf(flow).contexts) {
      if (context === parent.context) continue;
      const message = `what a job starts stays in its context, "${parent.context}", and ${step} runs in "${context}". Set that flow's \`context\`.`;
      throw Refusal.forbidden({ field: "flow", message });
    }
    const parameters = this.parameters(flow, task.input);
    const batch = plainBatch(task.batch, parameters);
    if (batch === undefined) throw notPlain("an activity");
    const trusted = this.trust(flow, task.input, parent.trusted === 1);
    return {
      job: { ...this.jobOf(flow, task, { trace: traceOf(parent) }), trusted, place: termsOf(parent).lineage?.place },
      opening: this.opening(flow, task, parameters, batch),
    };
  }

  /** The parameters of a run whose job a rule has made, from the input that its thread has worked out. */
  parametersOfJob(job: HeldJob, input: unknown): Parameters {
    const { flow, offered } = startOf(job);
    return this.parameters(namedFlow(this.#flows, flow), input, offered);
  }

  /** Checks the parameters again, in case the flow has just been changed. */
  openingOfJob(job: HeldJob, begun: { input: string; key?: unknown }): Opening {
    const start = startOf(job);
    const batch = typeof start.batch === "object" ? batchOfKey(begun.key) : start.batch;
    const parameters = this.parametersOfJob(job, parseJson(begun.input));
    return { ...this.opening(namedFlow(this.#flows, start.flow), start, parameters, batch), trace: traceOf(job) };
  }
}
