import { z } from "zod";

const delay = z.int().min(0).max(3_600_000);

export const ThrottleSettings = z.strictObject({
  limit: z.number().min(0).max(100).describe("CPU use, in % of the cores that the node may use"),
  duration: z.number().positive().max(3600).describe("Seconds over which the CPU use is averaged"),
  durationMultiplier: z.number().min(0).max(1000).describe("It goes off after this many durations under the limit"),
  minDelay: delay.describe("Milliseconds between phases, times 3 − priority"),
  minMappingDelay: delay.describe("Milliseconds for each record or list item mapped, times 3 − priority"),
  onByDefault: z.boolean().describe("Whether `throttle: system` means on"),
  mailOnThrottle: z.boolean().describe("Raise an alert when it turns on"),
  debug: z.boolean().describe("Log each decision"),
  simulate: z.boolean().describe("Act as under high load"),
  replicate: z.boolean().describe("These settings apply to all nodes, not only this one"),
});
export type ThrottleSettings = z.infer<typeof ThrottleSettings>;

export const ThrottleStatus = z.object({
  node: z.string(),
  active: z.boolean(),
  configured: z.boolean().describe("Until a setting besides `simulate` is given, it never turns on by itself"),
  load: z.number().describe("CPU use in %, averaged over `duration`"),
  profiles: z.int().describe("How many it would slow"),
  queues: z.int().describe("How many it would slow"),
  fileError: z.string().nullable().describe("Why etc/throttle.xml was not applied"),
});

export const ThrottleView = ThrottleStatus.extend(ThrottleSettings.shape);
export type ThrottleView = z.infer<typeof ThrottleView>;
