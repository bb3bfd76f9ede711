import { milliseconds } from "../duration.ts";
import type { QueueSpec } from "./spec.ts";

/** How long a job waits after its nth failed attempt; null if that was its last. */
export function retryDelay(policy: QueueSpec["retry"], failures: number): number | null {
  if (failures >= policy.attempts) return null;
  const first = milliseconds(policy.initialDelay);
  // Zero times an infinite power would be NaN.
  return first && Math.round(Math.min(first * policy.factor ** (failures - 1), milliseconds(policy.maxDelay)));
}
