import { z } from "zod";
import { DEFINITION_NAME, type Definition } from "../../kernel/definitions/kind.ts";
import { duration } from "../../kernel/duration.ts";
import { parseOrRefuse, Refusal, shortList } from "../../kernel/refusal.ts";
import { CalendarNames, Moment, ZoneName } from "./schedule/fields.ts";
import { Schedule } from "./schedule/spec.ts";
import type { Section } from "./seams.ts";

/** What the preview takes too. */
export const timingFields = {
  schedule: Schedule.describe("When it is due"),
  timeZone: ZoneName.optional().describe("An IANA name. Absent: that of the settings, else UTC"),
  validFrom: Moment.optional().describe("A date, a time in `timeZone`, or an instant. Absent: when it was saved"),
  validTo: Moment.optional().describe("Inclusive. A date alone is the end of that day"),
  calendars: CalendarNames.default([]).describe("It does not run on their days"),
};

const Common = z.strictObject({
  description: z.string().max(1000).optional().describe("For people"),
  group: z.string().trim().max(128).optional().describe("For sorting and filtering"),
  enabled: z.boolean().default(true).describe("Starts by itself. A disabled rule can still be run by hand"),
  ...timingFields,
  cycle: z
    .enum(["every-time", "once", "until-success"])
    .default("every-time")
    .describe("How often it runs in one day's window"),
  overdue: z
    .enum(["run-now", "ignore", "run-all"])
    .default("run-now")
    .describe("For what was due while no node was up"),
  overlap: z
    .enum(["queue", "skip", "allow", "replace"])
    .default("queue")
    .describe("For what is due while the last run is going or retrying"),
  nodeType: z
    .string()
    .regex(DEFINITION_NAME, 'must be the name of a node type, such as "background"')
    .optional()
    .describe("The type of node that runs its jobs. Absent: that of the task's queue"),
  runsOn: z
    .enum(["one", "all"])
    .default("one")
    .describe("`all`: a job on each node of that type that is up and not draining"),
  confirm: z.boolean().default(false).describe("A run by hand must be confirmed"),
  expectSuccessEvery: duration({ min: "1s" }).optional().describe("An alert is raised if no run succeeds for so long"),
  extensions: shortList(z.string(), 100).default([]).describe("They run inside those of the task's queue"),
});

/** The fields of sections are there too. */
export type RuleSpec = z.output<typeof Common> & { task: Record<string, unknown> };
export type Rule = Definition<RuleSpec>;

export const kindOf = <Kind extends Part>(kinds: Kind[], task: unknown): Kind | undefined =>
  kinds.find(({ field }) => Object.hasOwn(Object(task), field));

export const sectionOf = (sections: Section[], spec: RuleSpec): Section | undefined =>
  sections.find(({ field }) => Reflect.get(spec, field) !== undefined);

type Part = { field: string; schema: z.ZodType };

export function ruleSchema(kinds: Part[], sections: Part[]): z.ZodType<RuleSpec> {
  // A union would only say that nothing fits, so the faults are taken from the kind that was meant.
  const task = z
    .preprocess(
      (given, { issues }) => {
        try {
          const fields = kinds.map(({ field }) => field).join(" or ");
          const kind = kindOf(kinds, given);
          if (!kind) throw Refusal.invalid({ field: "", message: `must name what to start, by the field ${fields}` });
          parseOrRefuse(kind.schema, given);
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          for (const { field, message } of error.faults)
            issues.push({ code: "custom", input: given, path: field ? field.split(".") : [], message });
        }
        return given;
      },
      z.union(kinds.map(({ schema }) => schema)),
    )
    .describe("What it starts: an activity, a flow or a profile");
  const more = Object.fromEntries(sections.map(({ field, schema }) => [field, schema.optional()]));
  return Common.extend({ ...more, task }) as unknown as z.ZodType<RuleSpec>;
}
