import { z } from "zod";
import { instant } from "./instant.ts";

export const NodeView = z.object({
  name: z.string(),
  types: z.array(z.string()),
  state: z.enum(["up", "draining", "drained", "stopping", "stopped", "dead"]),
  version: z.string(),
  runtime: z.string(),
  threads: z.int().describe("Live job threads"),
  busyThreads: z.int(),
  maxThreads: z.int(),
  throttled: z.boolean(),
  loadFactor: z.number().describe("Busy threads as a share of `maxThreads`; 2^53 − 1 for a throttled node"),
  startedAt: instant,
  heartbeatAt: instant,
});
export type NodeView = z.infer<typeof NodeView>;
