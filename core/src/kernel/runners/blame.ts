/** Who is charged when a thread or a runner ends under its jobs. */
import type { JobError } from "@millrace/sdk/api";
import { type HeldJob, type Result, resultOfStop, SUSPICION } from "./held-job.ts";

export type ThreadEnd =
  | { of: "asked" | "lease" }
  /** It would not end, so its runner was killed. */
  | { of: "stuck" }
  | { of: "thread"; error: JobError }
  | { of: "runner"; error: JobError; solo: boolean };

/** What is known of the thread at its end. */
export interface Scene {
  jobsEver: number;
  /** It had several jobs running, and did not hear an abort: one of them had blocked it for all. */
  blockedForAll: boolean;
}

/**
 * What a crash means for a job that was in it. Only a job that had the dead thread or runner to itself from the start is
 * charged, since even a job that has ended can leave a timer or a leak behind. The others run again further apart.
 */
export function blame(job: HeldJob, error: JobError, crash: { of: "thread" | "runner"; onlyJobEver: boolean }): Result {
  if (crash.onlyJobEver) return charge(error, crash.of === "runner" ? SUSPICION.newRunner : job.suspicion);
  const suspicion =
    crash.of === "runner" && job.suspicion === SUSPICION.none ? SUSPICION.ownRunner : SUSPICION.newRunner;
  return { kind: "interrupted", error: { message: `a job in the same ${crash.of} ${error.message}` }, suspicion };
}

/** For the job that is known to have done what `error` says. */
export function charge(error: JobError, suspicion?: number): Result {
  return { kind: "failed", error: { ...error, message: `the job ${error.message}` }, final: false, suspicion };
}

/** The result of a job that may have been running when its thread ended. */
export function resultOfEnd(job: HeldJob, end: ThreadEnd, scene: Scene): Result {
  const result = job.verdict ?? resultWithoutVerdict(job, end, scene);
  // Its retry must not cost every other job its runner again.
  return end.of === "stuck" && result.kind === "failed" ? { ...result, suspicion: SUSPICION.ownRunner } : result;
}

function resultWithoutVerdict(job: HeldJob, end: ThreadEnd, { jobsEver, blockedForAll }: Scene): Result {
  if (blockedForAll && (!job.stop || job.stop.cause === "timeout")) {
    const error = { message: "one of the jobs that shared its thread blocked it" };
    return { kind: "interrupted", error, suspicion: SUSPICION.ownRunner };
  }
  if (job.stop) return resultOfStop(job.stop);
  switch (end.of) {
    case "runner":
      return blame(job, end.error, { of: "runner", onlyJobEver: end.solo && jobsEver === 1 });
    case "thread":
      return blame(job, end.error, { of: "thread", onlyJobEver: jobsEver === 1 });
    case "lease":
      return { kind: "interrupted", error: { message: "its node lost touch with the database" } };
    case "asked":
    case "stuck":
      return { kind: "interrupted", error: { message: "its thread was ended because of another job" } };
  }
}
