/** Dates with no time or zone, written `2027-01-31`, and the names of weekdays and months. */
import { dateFormat } from "./format.ts";

export const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

const DAY = 86_400_000;
const textOf = (at: number): string => new Date(at).toISOString().slice(0, 10);

export const addDays = (date: string, days: number): string => textOf(Date.parse(date) + days * DAY);

/** The first day of the month that is so many after this date's. */
export const addMonths = (date: string, months: number): string =>
  textOf(Date.UTC(Number(date.slice(0, 4)), Number(date.slice(5, 7)) - 1 + months));

export const daysBetween = (from: string, to: string): number => (Date.parse(to) - Date.parse(from)) / DAY;

/** 0 is Monday. */
export const weekdayOf = (date: string): number => (new Date(date).getUTCDay() + 6) % 7;

export const isDate = (text: unknown): text is string =>
  typeof text === "string" &&
  /^(19|[2-9]\d)\d\d-/.test(text) &&
  !Number.isNaN(Date.parse(text)) &&
  addDays(text, 0) === text;

/** The date that it is at an instant in the viewer's zone. */
export const localDate = (at: number): string => textOf(at - new Date(at).getTimezoneOffset() * 60_000);

export function dayFormat(options: Intl.DateTimeFormatOptions): (date: string) => string {
  const format = dateFormat(options);
  return (date) => format(date, "UTC");
}

export const formatDay = dayFormat({ dateStyle: "medium" });
export const formatFullDay = dayFormat({ dateStyle: "full" });
const shortWeekday = dayFormat({ weekday: "short" });
const shortMonth = dayFormat({ month: "short" });

const A_MONDAY_IN_JANUARY = "2024-01-01";

export const weekdayName = (index: number): string => shortWeekday(addDays(A_MONDAY_IN_JANUARY, index));

/** A form's labels for the choices of a field of weekdays. */
export const weekdayLabels = (field: string): Record<string, string> =>
  Object.fromEntries(WEEKDAYS.map((weekday, index) => [`${field}=${weekday}`, weekdayName(index)]));

export const monthLabels = (field: string): Record<string, string> =>
  Object.fromEntries(
    Array.from({ length: 12 }, (_, index) => [
      `${field}=${index + 1}`,
      shortMonth(addMonths(A_MONDAY_IN_JANUARY, index)),
    ]),
  );
