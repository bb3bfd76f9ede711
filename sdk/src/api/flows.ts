import { z } from "zod";
import type { DefinitionView } from "./definitions.ts";
import { instant } from "./instant.ts";
import { JobState } from "./jobs.ts";

export const RunState = z.enum(["running", "succeeded", "broken", "cancelled"]);
export type RunState = z.infer<typeof RunState>;

export const StartedRun = z.object({
  id: z.string().describe("The path-run id, which is also that of the run's own job"),
  batchId: z.int(),
  revisionId: z.int(),
});
export type StartedRun = z.infer<typeof StartedRun>;

export const RunSummary = StartedRun.extend({
  flow: z.string(),
  version: z.int().describe("That of the flow when the run began"),
  batchKey: z.string().nullable().describe("Null for a viewer too"),
  state: RunState,
  rule: z.string().nullable().describe("The rule that started it"),
  owner: z.string().nullable().describe("The id of the token or user that started it"),
  createdAt: instant,
  endedAt: instant.nullable(),
  deadlineAt: instant.nullable(),
});
export type RunSummary = z.infer<typeof RunSummary>;

export const StepState = z
  .enum(["pending", ...JobState.options, "skipped"])
  .describe("That of its job; `pending` while it waits for other steps, or for its turn under `concurrency`");
export type StepState = z.infer<typeof StepState>;

export const PartCounts = z.object({
  total: z.int(),
  pending: z.int(),
  active: z.int().describe("Those whose jobs are scheduled, queued or running"),
  succeeded: z.int().describe("Skipped ones included"),
  broken: z.int(),
  cancelled: z.int(),
});
export type PartCounts = z.infer<typeof PartCounts>;

const part = {
  state: StepState,
  jobId: z.string().nullable().describe("Null before it starts, and once its job has been removed"),
  activity: z.string().optional(),
  flow: z.string().optional(),
  counts: PartCounts.nullable().describe("Of its items, or of its flow's steps, once it has begun"),
  output: z.unknown(),
  truncated: z.literal(true).optional().describe("The output or the item is too large, and is given as null"),
  error: z.object({ message: z.string() }).nullable(),
  startedAt: instant.nullable(),
  endedAt: instant.nullable(),
};

export const StepView = z.object({ name: z.string(), after: z.array(z.string()), forEach: z.boolean(), ...part });
export type StepView = z.infer<typeof StepView>;

export const ItemView = z.object({ index: z.int(), item: z.unknown(), ...part });
export type ItemView = z.infer<typeof ItemView>;

export const RunView = RunSummary.extend({
  parameters: z.record(z.string(), z.unknown()).nullable(),
  error: part.error,
  counts: PartCounts,
  steps: z.record(z.string(), StepView),
  withheld: z.literal(true).optional().describe("For a viewer: parameters, outputs and errors are null"),
});
export type RunView = z.infer<typeof RunView>;

export const BatchView = z.object({
  id: z.int(),
  key: z.string().nullable().describe("Null for a viewer too"),
  createdAt: instant,
  runs: z.array(RunSummary).describe("The newest 100. `GET /runs?batch=` has all"),
});
export type BatchView = z.infer<typeof BatchView>;

export const FlowStatus = z.object({
  running: z.int().describe("Runs"),
  broken: z.int().describe("Runs"),
  lastRun: RunSummary.nullable().describe("Without its batch's key"),
});
export type FlowStatus = z.infer<typeof FlowStatus>;
export type FlowView = Omit<DefinitionView, "spec" | "status"> & {
  spec: {
    description?: string;
    confirm: boolean;
    parameters: Record<string, { type?: string; description?: string; default?: unknown; required?: boolean }>;
    steps: Record<string, { activity?: string; flow?: string; after: string[]; forEach?: unknown; when?: unknown }>;
  };
  status: FlowStatus;
};
