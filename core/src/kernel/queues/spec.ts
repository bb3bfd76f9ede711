import { QUEUE_DEFAULTS } from "@millrace/sdk/executor/retry-delay";
import { z } from "zod";
import { DEFINITION_NAME } from "../definitions/kind.ts";
import { duration, milliseconds } from "../duration.ts";
import { shortList } from "../refusal.ts";

const MOST_THREADS = 1024;

const RETRY = {
  attempts: z.int().min(1).max(1_000_000).describe("In all, the first included"),
  initialDelay: duration().describe("The wait after the first failure"),
  factor: z.number().min(1).max(1000).describe("Each wait is this many times the last"),
  maxDelay: duration().describe("The longest wait"),
};

/** For a definition that sets some of a retry policy, and leaves the rest to the queue. */
export const OwnRetry = z.strictObject(RETRY).partial();

export const ThrottleMode = z
  .enum(["system", "on", "off"])
  .default("system")
  .describe("Whether its jobs are slowed while their node is throttled. `system` follows the throttle's `onByDefault`");

export const QueueSpec = z.strictObject({
  activity: z.string().optional().describe("The only activity that it takes, and then the default queue of its jobs"),
  context: z.string().optional().describe("That of its jobs, unless they name or inherit one. Absent: `system`"),
  enabled: z.boolean().default(true).describe("False pauses it: jobs are accepted and wait"),
  nodeType: z
    .string()
    .regex(DEFINITION_NAME, 'must be the name of a node type, such as "background"')
    .default("background")
    .describe("Only nodes of this type, and universal ones, run its jobs"),
  threads: z
    .strictObject({
      min: z.int().min(0).max(MOST_THREADS).default(0).describe("Kept ready, even when idle"),
      max: z.int().min(1).max(MOST_THREADS).optional().describe("Absent: all of the node's"),
    })
    .refine(({ min, max }) => min <= (max ?? min), { path: ["min"], error: "must not be more than threads.max" })
    .prefault({})
    .describe("On each node"),
  retry: z
    .strictObject({
      attempts: RETRY.attempts.default(QUEUE_DEFAULTS.retry.attempts),
      initialDelay: RETRY.initialDelay.default(QUEUE_DEFAULTS.retry.initialDelay),
      factor: RETRY.factor.default(QUEUE_DEFAULTS.retry.factor),
      maxDelay: RETRY.maxDelay.default(QUEUE_DEFAULTS.retry.maxDelay),
    })
    .prefault({})
    .describe("For an attempt that fails"),
  timeout: duration({ min: "1ms" })
    .default(QUEUE_DEFAULTS.timeout)
    .describe("The attempt is interrupted, and counts as failed"),
  rate: z
    .strictObject({
      limit: z.int().min(1).describe("How many jobs"),
      per: duration({ min: "1ms", max: "366d" }).describe("In what time"),
    })
    .optional()
    .describe("At most `limit` jobs start in any period of `per`, on all nodes together"),
  concurrency: z.int().min(1).optional().describe("A cap on running jobs, for all nodes together"),
  keep: duration().default("7d").describe("For succeeded and cancelled jobs; broken ones stay"),
  holdLockKey: z
    .strictObject({
      retrying: z.boolean().default(true).describe("While it awaits a retry"),
      broken: z.boolean().default(true).describe("Once it is broken"),
    })
    .prefault({})
    .describe("Whether a job that failed keeps the later jobs of its `lockKey` waiting"),
  throttle: ThrottleMode,
  extensions: shortList(z.string(), 100).default([]).describe("They wrap each attempt, and the first is the outermost"),
});
export type QueueSpec = z.infer<typeof QueueSpec>;

export const DEFAULT_QUEUE_SPEC: QueueSpec = QueueSpec.parse({});

export function rateOf({ rate }: QueueSpec): { limit: number; per: number } | undefined {
  return rate && { limit: rate.limit, per: milliseconds(rate.per) };
}
