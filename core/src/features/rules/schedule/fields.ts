/** The small values of schedules and calendars. Each takes what people type, and keeps one spelling. */

import { z } from "zod";
import { DAY, WEEKDAYS } from "../../../kernel/days.ts";
import { shortList } from "../../../kernel/refusal.ts";
import { dayOfDate, type Wall } from "./days.ts";
import type { Zone } from "./zone.ts";

const WEEKDAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday".split(" ");
const MONTH_NAMES = "january february march april may june july august september october november december".split(" ");
export const ORDINALS = ["first", "second", "third", "fourth", "fifth"];

/** The place, from 1, of the name that begins with this text. */
function placeAmong(names: string[], text: unknown, shortest: number): number | undefined {
  if (typeof text !== "string" || text.length < shortest) return undefined;
  return names.findIndex((name) => name.startsWith(text)) + 1 || undefined;
}

function tidy(value: unknown): unknown {
  if (typeof value !== "string") return value;
  return /^\s*-?\d{1,4}\s*$/.test(value) ? Number(value) : value.trim().toLowerCase();
}

/** Also takes one value alone, or a text such as "mon, wed". */
function listOf<Item extends z.ZodType>(item: Item, read: (value: unknown) => unknown = (value) => value, least = 1) {
  const most = 62;
  const itemsOf = (value: unknown): unknown[] =>
    Array.isArray(value) ? value.slice(0, most + 1) : typeof value === "string" ? value.split(",", most + 1) : [value];
  return z.preprocess(
    (value) => (value === undefined ? value : itemsOf(value).map(tidy).flatMap(read)),
    z.array(item).min(least).max(most),
  );
}

/** A name, or a range of names such as "mon-fri". */
function weekdaysIn(value: unknown): unknown {
  const ends = typeof value === "string" ? value.split("-", 3) : [];
  const places = ends.map((end) => placeAmong(WEEKDAY_NAMES, end.trim(), 2));
  const [first, last] = [places[0], places.at(-1)];
  if (!first || !last || places.length > 2) return value;
  return [...WEEKDAYS, ...WEEKDAYS].slice(first - 1, last < first ? last + 7 : last);
}

const upTo = (most: number) => {
  const error = `must be 1 to ${most}, or "last"`;
  return z.union([z.int().min(1, error).max(most, error), z.literal("last")], error);
};

export const Weekdays = listOf(z.enum(WEEKDAYS), weekdaysIn);
export const Weekend = listOf(z.enum(WEEKDAYS), weekdaysIn, 0);
export const Weeks = listOf(upTo(5), (value) => placeAmong(ORDINALS, value, 5) ?? value);
export const MonthDays = listOf(upTo(31));
export const Months = listOf(z.int().min(1).max(12), (value) => placeAmong(MONTH_NAMES, value, 3) ?? value);
export const BusinessDays = listOf(
  z
    .int()
    .min(-31)
    .max(31)
    .refine((place) => place !== 0, "must not be 0: the first working day is 1, and the last is -1"),
  (value) => (value === "last" ? -1 : value),
);

function asClockTime(text: string): string {
  const [, hours, rest = "", half] = /^(\d{1,2})((?::\d\d){0,2}) ?([ap]m)?$/i.exec(text.trim()) ?? [];
  if (!hours || !(rest || half) || (half && (Number(hours) < 1 || Number(hours) > 12))) return text;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hours);
  return String(hour).padStart(2, "0") + (rest || ":00");
}

const TIME = 'must be a time of day such as "08:00" or "17:30:15"';
const clockTime = (pattern: RegExp) =>
  z
    .string({ error: ({ input }) => (input === undefined ? "is required" : TIME) })
    .overwrite(asClockTime)
    .regex(pattern, TIME);

export const TimeOfDay = clockTime(/^([01]\d|2[0-3])(:[0-5]\d){1,2}$/);
export const EndOfWindow = clockTime(/^(([01]\d|2[0-3])(:[0-5]\d){1,2}|24(:00){1,2})$/);

/** Milliseconds since midnight. */
export function sinceMidnight(time: string): number {
  const [hours = 0, minutes = 0, seconds = 0] = time.split(":").map(Number);
  return ((hours * 60 + minutes) * 60 + seconds) * 1000;
}

export const isDate = (text: string): boolean => z.regexes.date.test(text) && text >= "1900";

const MOMENT =
  /^(.{10})(?:T((?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?)(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)?)?$/;

/** A date, a local time or an instant. It stays text; `readMoment` reads it in a zone. */
export const Moment = z
  .string()
  .max(40)
  .overwrite((text) =>
    text
      .trim()
      .toUpperCase()
      .replace(/^(.{10}) /, "$1T")
      .replace(/T(\d:)/, "T0$1"),
  )
  .refine(
    (text) => isDate(MOMENT.exec(text)?.[1] ?? ""),
    'must be a date or a time from 1900 on, such as "2027-01-31", "2027-01-31T08:00" or "2027-01-31T07:00:00Z"',
  )
  .meta({ examples: ["2027-01-01T00:00"] });

/** A date alone is its day's `start` or `end`. */
export function readMoment(moment: string, zone: Zone, side: "start" | "end" = "start"): { at: number; wall: Wall } {
  const [, date = "", time, offset] = MOMENT.exec(moment) ?? [];
  if (offset) return { at: Date.parse(moment), wall: zone.wallOf(Date.parse(moment)) };
  const wall = time ? Date.parse(`${moment}Z`) : dayOfDate(date) * DAY + (side === "end" ? DAY - 1 : 0);
  return { at: !time && side === "end" ? zone.endOf(dayOfDate(date)) : zone.instantOf(wall), wall };
}

export const ZoneName = z.string().trim().min(1).max(100);
export const CalendarNames = shortList(z.string().max(128), 20);
