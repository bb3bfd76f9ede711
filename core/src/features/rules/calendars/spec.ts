import { z } from "zod";
import { shortList } from "../../../kernel/refusal.ts";
import { isDate, Weekend } from "../schedule/fields.ts";

const DATE = 'must be a date from 1900 on, written year first, such as "2027-12-24"';

/** The year comes first in all that this takes: 01/02/2027 is a different day in different countries. */
const CalendarDate = z
  .string(DATE)
  .overwrite((text) =>
    text
      .trim()
      .replace(
        /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/,
        (_, year, month, day) => `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`,
      ),
  )
  .refine(isDate, { error: DATE, abort: true })
  .meta({ format: "date" });

const Range = z
  .strictObject({ from: CalendarDate.describe("The first day"), to: CalendarDate.describe("The last day") })
  .refine(({ from, to }) => from <= to, { path: ["to"], error: "must not be before from" });

export const CalendarSpec = z.strictObject({
  dates: shortList(z.union([CalendarDate, Range], `${DATE}, or {from, to} with two such`), 10_000)
    .default([])
    .describe("Single days, and ranges that include both ends"),
  ics: z.string().max(2_000_000).optional().describe("The text of an iCalendar file, whose all-day events count"),
  country: z
    .string()
    .trim()
    .max(40)
    .optional()
    .describe("The public holidays of a country or a region, by its ISO code: `PL`, `DE-BY`"),
  weekend: Weekend.optional().describe("For `workingDays` and `businessDays`. Absent: Saturday and Sunday"),
});
export type CalendarSpec = z.output<typeof CalendarSpec>;
