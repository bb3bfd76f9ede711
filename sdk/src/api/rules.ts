import { z } from "zod";
import type { DefinitionView } from "./definitions.ts";
import { instant } from "./instant.ts";
import { JobState } from "./jobs.ts";

export const RuleStatus = z.object({
  text: z.string().describe("The schedule in words"),
  timeZone: z.string().describe("Its own, or the default that it has"),
  validFrom: instant.nullable().describe("Its own, or the default that it has"),
  nextRunAt: instant.nullable(),
  lastRun: z
    .object({ dueAt: instant, jobId: z.string(), state: JobState.nullable().describe("Null once the job is removed") })
    .nullable(),
  lastSuccess: z.object({ dueAt: instant, endedAt: instant }).nullable(),
  running: z.int().describe("Its jobs that have not ended"),
  held: z.int().describe("Occurrences that wait for those to end"),
  error: z.string().nullable().describe("Why it cannot fire, or that its files are missing"),
  warnings: z.array(z.string()).describe("Such as of a file that was sent again"),
});
export type RuleStatus = z.infer<typeof RuleStatus>;
export type RuleView = Omit<DefinitionView, "spec" | "status"> & {
  spec: Record<string, unknown> & {
    description?: string;
    group?: string;
    enabled: boolean;
    confirm: boolean;
    schedule: Record<string, unknown> & { type: string };
    validFrom?: string;
    validTo?: string;
    calendars: string[];
    task: Record<string, unknown>;
  };
  status: RuleStatus;
};

export const RuleWhy = z.object({
  reason: z.string(),
  message: z.string(),
  nextRunAt: instant.nullable().optional(),
});
export type RuleWhy = z.infer<typeof RuleWhy>;

export const RuleRun = z.object({ id: z.string().describe("That of its first job"), jobIds: z.array(z.string()) });
export type RuleRun = z.infer<typeof RuleRun>;

export const OccurrenceView = z.object({
  dueAt: instant,
  outcome: z.enum(["started", "skipped", "missed"]),
  reason: z.string().nullable().describe("Null for one that simply started on time"),
  message: z.string().nullable(),
  count: z.int().nullable().describe("Skips in a row for one reason share an item. Null: more than 10,000 were missed"),
  lastDueAt: instant,
  cycleDate: z.iso.date(),
  jobId: z
    .string()
    .nullable()
    .describe("Of several, the first that is broken; or else that has not succeeded; or else the first"),
  jobIds: z.array(z.string()).describe("All of them, where it started several"),
  jobState: JobState.nullable().describe("That of `jobId`, until it is removed"),
});
export type OccurrenceView = z.infer<typeof OccurrenceView>;

export const ScheduleItem = OccurrenceView.extend({
  rule: z.string(),
  group: z.string().nullable(),
  outcome: z.enum([...OccurrenceView.shape.outcome.options, "planned"]),
});
export type ScheduleItem = z.infer<typeof ScheduleItem>;

export const SchedulePage = z.object({
  items: z.array(ScheduleItem),
  truncated: z.array(z.string()).describe("The rules that have more in this span than `perRule`"),
  next: z.string().nullable(),
});
export type SchedulePage = z.infer<typeof SchedulePage>;

export const SchedulePreview = z.object({ times: z.array(instant), text: z.string(), timeZone: z.string() });
export type SchedulePreview = z.infer<typeof SchedulePreview>;

export const CalendarStatus = z.object({
  rules: z.array(z.string()).describe("Those that use it"),
  ignoredEvents: z.int().describe("Events of its `ics` that have a time of day, and so make no day off"),
});
export type CalendarStatus = z.infer<typeof CalendarStatus>;
export type CalendarView = Omit<DefinitionView, "spec" | "status"> & {
  spec: { dates: (string | { from: string; to: string })[]; ics?: string; country?: string; weekend?: string[] };
  status: CalendarStatus;
};

export const CalendarDays = z.object({ days: z.array(z.iso.date()), year: z.int(), weekend: z.array(z.string()) });
export type CalendarDays = z.infer<typeof CalendarDays>;

export const Country = z.object({ code: z.string().describe("What a calendar's `country` takes"), name: z.string() });
export type Country = z.infer<typeof Country>;
