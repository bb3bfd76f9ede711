import { z } from "zod";
import { instant } from "./instant.ts";

export const JobState = z.enum(["scheduled", "queued", "running", "succeeded", "broken", "cancelled"]);
export type JobState = z.infer<typeof JobState>;

export const JobError = z.object({ message: z.string(), name: z.string().optional(), stack: z.string().optional() });
export type JobError = z.infer<typeof JobError>;

export const Accepted = z.object({ id: z.string(), state: JobState });
export type Accepted = z.infer<typeof Accepted>;

export const Origin = z
  .object({
    rule: z.string(),
    flow: z.string(),
    run: z.string().describe("The id of the flow's run"),
    step: z.string(),
    profile: z.string(),
    service: z.string(),
  })
  .partial();
export type Origin = z.infer<typeof Origin>;

export const JobView = z.object({
  id: z.string(),
  activity: z.string(),
  queue: z.string(),
  context: z.string(),
  state: JobState,
  priority: z.int(),
  lockKey: z.string().nullable(),
  parentId: z.string().nullable().describe("The job that enqueued this one"),
  owner: z.string().nullable().describe("The id of the token or user that enqueued it, such as `token:7`"),
  origin: Origin.describe("The definitions that it runs for"),
  input: z.unknown(),
  output: z.unknown(),
  truncated: z.literal(true).optional().describe("In a list: an input or output past 32 KB is given as null"),
  withheld: z.literal(true).optional().describe("For a viewer: input, output, error, progress and lock key are null"),
  error: JobError.nullable().describe("That of the last failed attempt, until the job succeeds"),
  progress: z.unknown(),
  attempts: z.int().describe("Those made so far, less those interrupted through no fault of the job"),
  throttledMs: z.int().describe("For how long the throttle has held it, which counts toward no time limit"),
  node: z.string().nullable(),
  createdAt: instant,
  runAt: instant,
  deadline: instant.nullable().describe("By when it should have succeeded"),
  startedAt: instant.nullable(),
  endedAt: instant.nullable(),
});
export type JobView = z.infer<typeof JobView>;

export const AttemptView = z.object({
  number: z.int().describe("An interrupted or snoozed attempt shares its number with the next"),
  outcome: z.enum(["running", "succeeded", "failed", "snoozed", "interrupted", "cancelled"]),
  node: z.string().nullable(),
  startedAt: instant.nullable(),
  endedAt: instant.nullable(),
  error: JobError.nullable(),
});
export type AttemptView = z.infer<typeof AttemptView>;

export const LogLine = z.object({
  id: z.string().describe("Also a cursor: the lines after this one"),
  attempt: z.int(),
  at: instant,
  level: z.enum(["debug", "info", "warn", "error"]),
  message: z.string(),
  fields: z.unknown().optional(),
});
export type LogLine = z.infer<typeof LogLine>;

export const Why = z.object({
  reason: z.enum([
    ...([
      "delayed",
      "retry-wait",
      "snoozed",
      "locked",
      "queue-paused",
      "queue-missing",
      "no-node",
      "disk-full",
      "held",
    ] as const),
    ...(["context-missing", "plugin-not-in-context", "plugin-switched-off"] as const),
    ...(["rate-limited", "concurrency", "backlog", "starting", "running", "succeeded", "broken", "cancelled"] as const),
  ]),
  message: z.string(),
  holder: z.string().optional().describe("With `locked`: the job that holds the key"),
});
export type Why = z.infer<typeof Why>;
