import type { JobError } from "@millrace/sdk/api";
import type { ThreadOutcome } from "../../runner/messages.ts";
import type { ClaimedJob } from "../../store/jobs/claim.ts";

export type StopCause = { cause: "cancel" | "shutdown" } | { cause: "timeout"; after: string };

/** A job that this node has claimed. Its instants are by this machine's clock. */
export interface HeldJob extends ClaimedJob {
  startedAt?: number;
  /** When the node learned of the start, by the monotonic clock. */
  seenStarting?: number;
  shownAsRunning?: boolean;
  /** That of its queue when it started. */
  timeout?: string;
  stop?: StopCause;
  aborted?: { at: number; seen: number };
  /** Decided already, and given out once the job's thread is really gone. */
  verdict?: Result;
}

export type Result =
  | (ThreadOutcome & { suspicion?: number })
  | { kind: "interrupted"; error?: JobError; suspicion?: number }
  | { kind: "cancelled" };

/** How a job runs after it was near a crash. */
export const SUSPICION = { none: 0, ownRunner: 1, newRunner: 2 } as const;

export function resultOfStop(stop: StopCause): Result {
  switch (stop.cause) {
    case "cancel":
      return { kind: "cancelled" };
    case "timeout":
      return {
        kind: "failed",
        error: { name: "TimeoutError", message: `timed out: the queue's timeout is ${stop.after}` },
        final: false,
      };
    case "shutdown":
      return { kind: "interrupted", error: { message: "its node was stopping" } };
  }
}

/**
 * What a crash means for a job that was in it. Only a job that had the dead thread or runner to itself from the start is
 * charged, since even a job that has ended can leave a timer or a leak behind. The others run again further apart.
 */
export function blame(job: HeldJob, error: JobError, crash: { of: "thread" | "runner"; onlyJobEver: boolean }): Result {
  if (crash.onlyJobEver) {
    const suspicion = crash.of === "runner" ? SUSPICION.newRunner : job.suspicion;
    return { kind: "failed", error: { ...error, message: `the job ${error.message}` }, final: false, suspicion };
  }
  const suspicion =
    crash.of === "runner" && job.suspicion === SUSPICION.none ? SUSPICION.ownRunner : SUSPICION.newRunner;
  return { kind: "interrupted", error: { message: `a job in the same ${crash.of} ${error.message}` }, suspicion };
}
