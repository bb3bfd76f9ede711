import type { JobError } from "@millrace/sdk/api";
import type { Culprit, Said } from "../../runner/messages.ts";
import { blame, charge } from "./blame.ts";
import { type HeldJob, resultOfStop } from "./held-job.ts";

export type Logged = Extract<Said, ["log" | "print", ...unknown[]]>;

/**
 * Judges an uncaught error or a call of `process.exit`, by giving verdicts to the thread's `running` jobs. Unless one
 * of them is known to be the culprit, the answer is a line for the log.
 */
export function judgeFault(
  culprit: Culprit,
  error: JobError,
  running: HeldJob[],
  jobsEver: number,
): Logged | undefined {
  if (culprit && "id" in culprit) {
    const guilty = running.find(({ id, attempts }) => id === culprit.id && attempts + 1 === culprit.attempt);
    if (!guilty) {
      const message = `After it had ended, the job ${error.message}`;
      return ["log", culprit.id, culprit.attempt, Date.now(), "error", message, JSON.stringify({ error })];
    }
    guilty.verdict ??= guilty.stop ? resultOfStop(guilty.stop) : charge(error);
    return undefined;
  }
  if (!culprit)
    for (const job of running) job.verdict ??= blame(job, error, { of: "thread", onlyJobEver: jobsEver === 1 });
  return ["print", "error", `${culprit ? "a plugin" : "a job"} ${error.message}\n${error.stack ?? ""}`];
}
