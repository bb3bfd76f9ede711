import { parseDuration } from "../duration.ts";

export interface RetryPolicy {
  /** In all, the first included. */
  attempts: number;
  initialDelay: string;
  factor: number;
  maxDelay: string;
}

export const QUEUE_DEFAULTS = {
  retry: { attempts: 3, initialDelay: "1m", factor: 2, maxDelay: "1d" },
  timeout: "15m",
} as const;

/** The other side chooses the wait, and must not be able to park a job for years. */
const LONGEST_RETRY_AFTER = 86_400_000;

/** How long a job waits after its nth failed attempt, and no less than it `asked`; null if that was its last. */
export function retryDelay(policy: RetryPolicy, failures: number, asked = 0): number | null {
  if (failures >= policy.attempts) return null;
  const [first = 0, longest = 0] = [policy.initialDelay, policy.maxDelay].map((text) => parseDuration(text));
  // Zero times an infinite power would be NaN.
  const delay = first && Math.round(Math.min(first * policy.factor ** (failures - 1), longest));
  return Math.max(delay, Math.ceil(Math.min(asked, LONGEST_RETRY_AFTER)));
}
