import { JobState } from "@millrace/sdk/api";
import { z } from "zod";
import { DEFINITION_NAME } from "../definitions/kind.ts";

const nameOf = (kind: string) => z.string().regex(DEFINITION_NAME, `is not the name of a ${kind}`).optional();

export const JobFilter = z.strictObject({
  state: JobState.optional(),
  queue: nameOf("queue"),
  exceptQueue: z.enum(["system"]).optional().describe("Leaves out the cycles of services"),
  activity: z
    .string()
    .regex(/^[\w.-]{1,129}$/, "is not the name of an activity")
    .optional(),
  rule: nameOf("rule"),
  flow: nameOf("flow"),
  run: z
    .string()
    .regex(/^\d{1,15}$/, "is not the id of a run")
    .optional(),
  profile: nameOf("profile"),
  service: nameOf("service"),
});

/** A change to many jobs always names their state. */
export const BULK_FILTERS = {
  retry: JobFilter.extend({ state: z.enum(["broken", "cancelled"]) }),
  cancel: JobFilter.extend({ state: z.enum(["scheduled", "queued", "running", "broken"]) }),
  remove: JobFilter.extend({ state: z.enum(["succeeded", "broken", "cancelled"]) }),
};
