import { DAY, WEEKDAYS, type Weekday } from "../../../kernel/days.ts";
import { iso } from "../../../kernel/iso.ts";

/** Dates without a zone, as numbers: arithmetic on them knows no clock change. */

/** Days since 1970-01-01. */
export type Day = number;
/** What a clock shows, as milliseconds since it showed 1970-01-01T00:00. */
export type Wall = number;
export const LAST_DAY: Day = Date.UTC(9999, 11, 31) / DAY;
/** How far a search looks for the next day. The rarest date, 29 February on a given weekday, can take 40 years. */
export const HORIZON = 50 * 366;

export const modulo = (number: number, divisor: number): number => ((number % divisor) + divisor) % divisor;
export const dayOf = (wall: Wall): Day => Math.floor(wall / DAY);
export const weekdayOf = (day: Day): Weekday => WEEKDAYS[modulo(day + 3, 7)] as Weekday;
/** Weeks begin on Monday. */
export const weekOf = (day: Day): number => Math.floor((day + 3) / 7);
export const yearOf = (day: Day): number => new Date(day * DAY).getUTCFullYear();
export const newYear = (year: number): Day => Date.UTC(year, 0, 1) / DAY;
export const dateText = (day: Day): string => iso(day * DAY).slice(0, 10);
export const dayOfDate = (date: string): Day => Date.parse(date) / DAY;
export const daysBetween = (first: Day, last: Day): Day[] => {
  const days: Day[] = [];
  for (let day = first; day <= last; day++) days.push(day);
  return days;
};

export interface Month {
  /** Counts months across years. */
  serial: number;
  /** 1 to 12. */
  number: number;
  first: Day;
  last: Day;
}

export function monthOf(day: Day): Month {
  const date = new Date(day * DAY);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
  const first = day - date.getUTCDate() + 1;
  return { serial: year * 12 + month, number: month + 1, first, last: Date.UTC(year, month + 1, 0) / DAY };
}

/** Whether a day is the first to fifth, or the last, of its weekday in the month. */
export const isInWeek = (day: Day, { first, last }: Month, week: number | "last"): boolean =>
  week === "last" ? day + 7 > last : Math.floor((day - first) / 7) + 1 === week;

/** The days of a month that a schedule names, in order. */
export type DaysOfMonth = (month: Month) => Day[];

/** The first of those days from `from` to `until`. */
export function nextDay(daysOf: DaysOfMonth, from: Day, until: Day): Day | undefined {
  for (let month = monthOf(from); month.first <= until; month = monthOf(month.last + 1)) {
    const day = daysOf(month).find((each) => each >= from);
    if (day !== undefined) return day <= until ? day : undefined;
  }
  return undefined;
}

/** The days that a schedule's calendars take out. */
export interface DaysOff {
  isHoliday(day: Day): boolean;
  weekend: readonly Weekday[];
}

export const NO_CALENDARS: DaysOff = { isHoliday: () => false, weekend: ["sat", "sun"] };

export const isWorkingDay = (off: DaysOff, day: Day): boolean =>
  !off.weekend.includes(weekdayOf(day)) && !off.isHoliday(day);
