import type { Phase, ProfileJobView } from "@millrace/sdk/api";

export const ORDER = ["receive", "parse", "map", "store", "format", "deliver"] as const;
export type Standing = "done" | "current" | "failed" | "halted" | "ahead" | "unused";

/** Records stream through these together. Only when all have, does the store get its turn. */
const STREAMED: Phase[] = ["parse", "map", "format"];
const stageOf = (phase: Phase): number =>
  ["receive", "parse", "store", "deliver", "done"].indexOf(STREAMED.includes(phase) ? "parse" : phase);

/** How far a job has come in one phase. `failed` says that its last attempt did. */
export function standingIn(
  phase: Phase,
  job: Pick<ProfileJobView, "phase" | "state" | "timings">,
  failed: boolean,
): Standing {
  if (phase === "receive") return job.phase === "receive" && job.state === "broken" ? "failed" : "done";
  // A throttled job waits before it parses.
  if (phase === "parse" && job.phase === "receive" && job.state === "running") return "current";
  const entered = job.timings[phase] !== undefined || phase === job.phase;
  const ahead = stageOf(phase) - stageOf(job.phase);
  if (ahead < 0) return entered ? "done" : "unused";
  if (ahead > 0 || !entered) return "ahead";
  if (job.state === "running") return "current";
  return failed && phase === job.phase ? "failed" : "halted";
}
