import type { Trace } from "@millrace/sdk";
import type { JobError } from "@millrace/sdk/api";
import type { ThreadOutcome } from "../../runner/messages.ts";
import type { ClaimedJob } from "../../store/jobs/claim.ts";

export type StopCause = { cause: "cancel" | "shutdown" } | { cause: "timeout"; after: string; whose: string };

/** A job that this node has claimed. Its instants are by this machine's clock. */
export interface HeldJob extends ClaimedJob {
  startedAt?: number;
  /** When the node learned of the start, by the monotonic clock. */
  seenStarting?: number;
  shownAsRunning?: boolean;
  /** Its own, or that of its queue when it started. */
  timeout?: string;
  /** Milliseconds for which the throttle has held it: in pauses that are over, and as far as the store knows. */
  paused?: { total: number; recorded: number; since?: number };
  /** The plugin through whose channel it receives. */
  receivesBy?: string;
  /** That of this attempt, on a node that exports spans. */
  span?: Trace;
  stop?: StopCause;
  aborted?: { at: number; seen: number; heard?: boolean };
  /** Decided already, and given out once the job's thread is really gone. */
  verdict?: Result;
}

/** With a place for every field from the start: adding them one by one to each job would cost more than running it. */
export function held(job: ClaimedJob): HeldJob {
  const { id, fence, queue, activity, context, priority, place, attempts, failures, suspicion, trusted } = job;
  const { lockKey, input, terms, cargo, grantedAt } = job;
  // biome-ignore format: the claim's fields, and then the node's
  return {
    id, fence, queue, activity, context, priority, place, attempts, failures, suspicion, trusted,
    lockKey, input, terms, cargo, grantedAt,
    startedAt: undefined, seenStarting: undefined, shownAsRunning: undefined, timeout: undefined, paused: undefined,
    receivesBy: undefined, span: undefined, stop: undefined, aborted: undefined, verdict: undefined,
  } satisfies Record<keyof HeldJob, unknown>;
}

export const throttledFor = ({ paused }: HeldJob, now: number): number =>
  paused ? Math.round(paused.total + now - (paused.since ?? now)) : 0;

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
        error: { name: "TimeoutError", message: `timed out: ${stop.whose} timeout is ${stop.after}` },
        final: false,
      };
    case "shutdown":
      return { kind: "interrupted", error: { message: "its node was stopping" } };
  }
}
