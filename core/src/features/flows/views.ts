import type {
  BatchView,
  ItemView,
  JobError,
  PartCounts,
  RunSummary,
  RunView,
  StepState,
  StepView,
} from "@millrace/sdk/api";
import { parseJson } from "@millrace/sdk/json";
import { iso, isoOrNull } from "../../kernel/iso.ts";
import { stateOf } from "../../store/records.ts";
import type { BatchRecord, RunRecord } from "./queries/find.ts";
import type { Counts, PartRecord, RunDetail } from "./queries/inspect.ts";
import type { FlowSpec } from "./spec.ts";

/** `open` says whether the caller may see users' data. */
const data = (json: string | null, open: boolean): unknown => (open && json !== null ? parseJson(json) : null);

function messageOf(error: string | null, open: boolean): { message: string } | null {
  const parsed = data(error, open) as JobError | null;
  return parsed && { message: parsed.message };
}

function countsView({ total, active, succeeded, broken, cancelled }: Counts): PartCounts {
  return { total, pending: total - active - succeeded - broken - cancelled, active, succeeded, broken, cancelled };
}

export function runSummary(run: RunRecord, open: boolean): RunSummary {
  return {
    id: String(run.id),
    flow: run.flow,
    version: run.version,
    batchId: run.batchId,
    batchKey: data(run.batchKey, open) as string | null,
    revisionId: run.revision,
    state: run.state,
    rule: run.rule,
    owner: run.owner,
    createdAt: iso(run.createdAt),
    endedAt: isoOrNull(run.endedAt),
    deadlineAt: isoOrNull(run.deadlineAt),
  };
}

function stepState({ state, mark, job, phase }: PartRecord): StepState {
  if (state === "active") return job ? stateOf(job) : "queued";
  if (state === "pending" || state === "ready")
    return phase === "cancelled" || phase === "succeeded" ? "cancelled" : "pending";
  return mark === "skipped" ? mark : state;
}

export function partView(part: PartRecord, open: boolean): StepView | ItemView {
  const { step, job, jobId, counts } = part;
  const { activity, flow } = step;
  return {
    ...(part.isItem ? { index: part.position, item: data(part.item, open), activity, flow } : step),
    state: stepState(part),
    jobId: jobId === null ? null : String(jobId),
    counts: counts && countsView(counts),
    output: data(part.output, open),
    truncated: !part.fits || part.mark === "oversize" || undefined,
    error: messageOf(job?.error ?? null, open),
    startedAt: isoOrNull(job?.startedAt ?? null),
    endedAt: isoOrNull(job?.endedAt ?? null),
  };
}

export function runView({ run, parameters, error, counts, steps }: RunDetail, open: boolean): RunView {
  return {
    ...runSummary(run, open),
    parameters: data(parameters, open) as RunView["parameters"],
    error: run.state === "broken" ? messageOf(error, open) : null,
    counts: countsView(counts),
    steps: Object.fromEntries(steps.map((part) => [part.step.name, partView(part, open) as StepView])),
    withheld: open ? undefined : true,
  };
}

export function batchView({ id, name, createdAt, runs }: BatchRecord, open: boolean): BatchView {
  const key = data(name, open) as string | null;
  return { id, key, createdAt: iso(createdAt), runs: runs.map((run) => runSummary(run, open)) };
}

/** A flow as a viewer gets it: its shape, without inputs, defaults, conditions and lists. */
export function specWithoutData({ parameters, steps, ...spec }: FlowSpec): FlowSpec {
  const without = <Entry>(all: Record<string, Entry>, fields: Partial<Entry>): Record<string, Entry> =>
    Object.fromEntries(Object.entries(all).map(([name, entry]) => [name, { ...entry, ...fields }]));
  return {
    ...spec,
    parameters: without(parameters, { default: undefined }),
    steps: without(steps, { input: undefined, when: undefined, forEach: undefined }),
  };
}
