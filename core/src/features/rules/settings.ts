import { duration } from "../../kernel/duration.ts";
import { Refusal } from "../../kernel/refusal.ts";
import { ZoneName } from "./schedule/fields.ts";
import { Zone } from "./schedule/zone.ts";

export const ruleSettings = {
  timeZone: ZoneName.superRefine((name, context) => {
    try {
      Zone.named(name);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      for (const { message } of error.faults) context.addIssue(message);
    }
  })
    .optional()
    .describe("An IANA name, for the rules and services that have none of their own. Absent: UTC"),
  keepOccurrences: duration({ min: "1s" }).default("90d").describe("How long the rules' history is kept"),
};
