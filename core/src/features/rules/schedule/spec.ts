import { z } from "zod";
import { duration } from "../../../kernel/duration.ts";
import { BusinessDays, EndOfWindow, Moment, MonthDays, Months, TimeOfDay, Weekdays, Weeks } from "./fields.ts";

const pace = duration({ min: "100ms" });
const interval = (unit: string, most: number) =>
  z.int().min(1).max(most).default(1).describe(`Every nth ${unit}, counted from \`validFrom\``);

const window = {
  from: TimeOfDay.describe("The day's first run"),
  to: EndOfWindow.optional().describe("Inclusive; it may pass midnight. Absent: the end of the day"),
  repeat: pace.optional().describe("Runs again this often, from `from` to `to`"),
  workingDays: z.boolean().default(false).describe("Only on days that are neither weekend nor in a calendar"),
  shift: z.enum(["next", "previous"]).optional().describe("Moves an excluded day instead of dropping it"),
};

const Continuous = z.strictObject({
  type: z.literal("continuous"),
  every: pace.describe("From `100ms`, counted from `validFrom`"),
  calls: z.int().min(1).optional().describe("How many occurrences it has. Absent: unlimited"),
});

const Daily = z.strictObject({ type: z.literal("daily"), interval: interval("day", 3660), ...window });

const Weekly = z.strictObject({
  type: z.literal("weekly"),
  interval: interval("week", 520),
  weekdays: Weekdays.describe("The days on which it runs"),
  weeks: Weeks.optional().describe("Of the month: 2 is the second such weekday. Absent: all"),
  ...window,
});

const Monthly = z
  .strictObject({
    type: z.literal("monthly"),
    interval: interval("month", 120),
    months: Months.optional().describe("Absent: all"),
    days: MonthDays.optional().describe("Of the month. Give one of this, `weekdays` and `businessDays`"),
    weekdays: Weekdays.optional().describe("With `weeks`, such as the second Tuesday"),
    weeks: Weeks.optional().describe("With `weekdays`: 2 is the second such weekday. Absent: all"),
    businessDays: BusinessDays.optional().describe("1 is the first working day, -1 the last"),
    shortMonths: z.enum(["last-day", "skip"]).default("last-day").describe("For a day that a month lacks"),
    ...window,
  })
  .refine(({ days, weekdays, businessDays }) => [days, weekdays, businessDays].filter(Boolean).length === 1, {
    path: ["days"],
    error: "a monthly schedule takes exactly one of days, weekdays and businessDays",
  })
  .refine(({ weeks, weekdays }) => !weeks || weekdays, { path: ["weeks"], error: "needs weekdays" });

const Cron = z.strictObject({
  type: z.literal("cron"),
  expression: z.string().trim().min(1).max(1000).describe("Five fields, or six with seconds first"),
});

const RRule = z.strictObject({
  type: z.literal("rrule"),
  rule: z.string().trim().min(1).max(2000).describe("RFC 5545, starting at `validFrom`"),
});

const Once = z.strictObject({
  type: z.literal("once"),
  at: Moment.describe("A time in the rule's zone, or an instant"),
});
const Startup = z.strictObject({ type: z.literal("startup") });

export const Schedule = z.discriminatedUnion("type", [Continuous, Daily, Weekly, Monthly, Cron, RRule, Once, Startup], {
  error: ({ code }) =>
    code === "invalid_union"
      ? "must be one of: continuous, daily, weekly, monthly, cron, rrule, once, startup"
      : undefined,
});
export type Schedule = z.output<typeof Schedule>;

/** The schedules that name days, and a window of times in each. */
export type Windowed = Extract<Schedule, { from: string }>;
