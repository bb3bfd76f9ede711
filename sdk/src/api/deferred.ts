import { z } from "zod";
import { instant } from "./instant.ts";

export const DeferredState = z.enum(["queued", "running", "succeeded", "broken", "cancelled"]);
export type DeferredState = z.infer<typeof DeferredState>;

export const DeferredView = z.object({
  id: z.string(),
  action: z.string(),
  filter: z.unknown(),
  state: DeferredState,
  total: z.int().describe("How many jobs matched when it was asked for"),
  done: z.int().describe("How many it has changed. Jobs that moved on by themselves meanwhile are not counted"),
  error: z.string().nullable(),
  withheld: z.literal(true).optional().describe("For a viewer: the filter and the error are null"),
  by: z.string().describe("The name of the token or user that asked for it"),
  createdAt: instant,
  startedAt: instant.nullable(),
  endedAt: instant.nullable(),
});
export type DeferredView = z.infer<typeof DeferredView>;
