import type { AttemptView, JobError, JobView, LogLine } from "@millrace/sdk/api";
import { parseJson } from "@millrace/sdk/json";
import type { JobRecord } from "../../store/jobs/find.ts";
import { stateOf } from "../../store/records.ts";
import type { attempts, jobLogs } from "../../store/schema.ts";
import { iso, isoOrNull } from "../iso.ts";
import { termsOf } from "./terms.ts";

const parsed = (json: string | null): unknown => (json === null ? null : parseJson(json));

/** A job as one who may not see users' data gets it. */
export function withoutData(job: JobRecord): JobRecord & { withheld: true } {
  return {
    ...job,
    input: null,
    output: null,
    error: null,
    progress: null,
    lockKey: null,
    truncated: 0,
    withheld: true,
  };
}

export function jobView(job: JobRecord & { withheld?: true }): JobView {
  return {
    id: String(job.id),
    activity: job.activity,
    queue: job.queue,
    context: job.context,
    state: stateOf(job),
    priority: job.priority,
    lockKey: parsed(job.lockKey) as string | null,
    parentId: job.parentId === null ? null : String(job.parentId),
    owner: job.owner,
    origin: termsOf(job).origin ?? {},
    input: parsed(job.input),
    output: job.stage === "succeeded" ? parsed(job.output) : null,
    truncated: job.truncated ? true : undefined,
    withheld: job.withheld,
    error: parsed(job.error) as JobError | null,
    progress: parsed(job.progress),
    attempts: job.attempts + Number(stateOf(job) === "running"),
    throttledMs: job.throttled,
    node: job.startedAt === null ? null : job.node,
    createdAt: iso(job.createdAt),
    runAt: iso(job.runAt),
    deadline: isoOrNull(termsOf(job).deadline ?? null),
    startedAt: isoOrNull(job.startedAt),
    endedAt: isoOrNull(job.endedAt),
  };
}

export type AttemptRecord = Omit<typeof attempts.$inferSelect, "outcome" | "endedAt"> & {
  outcome: AttemptView["outcome"];
  endedAt: number | null;
};

/** The attempt that the job's own row describes, if it is running or has succeeded. */
export function currentAttempt({
  id,
  fence,
  stage,
  running,
  attempts,
  node,
  startedAt,
  endedAt,
}: JobRecord): AttemptRecord | undefined {
  const going = stateOf({ stage, running }) === "running";
  if (startedAt === null || (stage !== "succeeded" && !going)) return undefined;
  return {
    jobId: id,
    fence,
    number: attempts + Number(going),
    outcome: going ? "running" : "succeeded",
    node,
    startedAt,
    endedAt,
    error: null,
  };
}

export function attemptView({ number, outcome, node, startedAt, endedAt, error }: AttemptRecord): AttemptView {
  return {
    number,
    outcome,
    node,
    startedAt: iso(startedAt),
    endedAt: isoOrNull(endedAt),
    error: parsed(error) as JobError | null,
  };
}

export function logLineView({ id, attempt, at, level, message, fields }: typeof jobLogs.$inferSelect): LogLine {
  return {
    id: String(id),
    attempt,
    at: iso(at),
    level,
    message: parsed(message) as string,
    fields: parsed(fields) ?? undefined,
  };
}
