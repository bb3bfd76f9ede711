import { z } from "zod";
import { instant } from "./instant.ts";
import { JobState } from "./jobs.ts";

export const HistorySpan = z.enum(["10m", "1h", "24h"]);
export type HistorySpan = z.infer<typeof HistorySpan>;

export const HistorySample = z.object({
  at: instant.describe("The end of its period"),
  seconds: z.number().describe("The length of its period"),
  succeeded: z.int(),
  broken: z.int(),
  backlog: z.int().describe("The most queued jobs that were seen"),
  wait: z.int().describe("Milliseconds: the longest that a queued job was seen to have waited"),
  threads: z.int().describe("The most threads that were seen at work"),
});
export type HistorySample = z.infer<typeof HistorySample>;

export const History = z.object({
  samples: z.array(HistorySample).describe("Oldest first, and none from before this node started"),
  waiting: z
    .array(z.object({ queue: z.string(), jobId: z.string(), wait: z.int() }))
    .describe("At the last look: the oldest queued job of each queue, and for how many milliseconds it had been due"),
});
export type History = z.infer<typeof History>;

export const JobCounts = z.object({
  counts: z.record(JobState, z.int()),
  partial: z.boolean().describe("Only the newest 10,000 jobs of the rule, flow, run, profile or service were counted"),
});
export type JobCounts = z.infer<typeof JobCounts>;

export const ErrorGroup = z.object({
  activity: z.string(),
  message: z.string().describe("The first line of the newest job's error"),
  varied: z.boolean().describe("The others' differ from it in numbers or ids"),
  ids: z.array(z.string()).describe("Newest first"),
  lastAt: instant,
});
export type ErrorGroup = z.infer<typeof ErrorGroup>;

export const ErrorGroups = z.object({
  items: z.array(ErrorGroup).describe("The largest first"),
  next: z.null(),
  examined: z.int(),
  partial: z.boolean().describe("There are older broken jobs than those examined"),
});
export type ErrorGroups = z.infer<typeof ErrorGroups>;
