import { setTimeout } from "node:timers/promises";
import { outcomeOf } from "../../kernel/dispatch/outcome.ts";
import { keyConflictFault } from "../../kernel/jobs/admission.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { Refusal } from "../../kernel/refusal.ts";
import type { HeldJob } from "../../kernel/runners/held-job.ts";
import type { Added } from "../../runner/messages.ts";
import type { ServiceStore } from "./operations.ts";

/** For an idempotency key that an application's open transaction holds. */
const RETRY_EVERY = 250;

/** Commits what a continuous service has added, by the same checks as with a job's success. */
export async function takeAdded(
  kernel: Kernel,
  job: HeldJob,
  { turn, ...added }: Added & { turn: number },
): Promise<void> {
  const outcome = outcomeOf(job, { kind: "succeeded", output: "null", ...added }, kernel);
  if (outcome.kind === "failed") throw new Error(outcome.error.message);
  if (outcome.kind !== "succeeded") return;
  const { children = [], effects = {} } = outcome;
  for (;;) {
    const answer = await (kernel.store as ServiceStore).commitAdded(
      children,
      effects,
      { id: job.id, fence: job.fence },
      turn,
    );
    if (answer === "committed") return;
    if (answer === "lost") throw new Error(`job ${job.id} is no longer this node's, so nothing was added`);
    if (!answer.busy) throw new Error(`job.enqueue was refused: ${Refusal.invalid(keyConflictFault(answer)).message}`);
    await setTimeout(RETRY_EVERY);
  }
}
