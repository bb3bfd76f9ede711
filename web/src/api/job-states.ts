import type { JobState } from "@millrace/sdk/api";

/** In the order of a job's life. Importing the SDK's own list would bring all of zod into the page. */
export const STATE_LABELS: Record<JobState, string> = {
  scheduled: "Scheduled",
  queued: "Queued",
  running: "Running",
  succeeded: "Succeeded",
  broken: "Broken",
  cancelled: "Cancelled",
};

export const JOB_STATES = Object.keys(STATE_LABELS) as JobState[];

export function hasEnded(state: JobState): boolean {
  return state === "succeeded" || state === "broken" || state === "cancelled";
}
