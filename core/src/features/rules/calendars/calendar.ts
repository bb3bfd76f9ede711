import type { Weekday } from "../../../kernel/days.ts";
import { type Day, type DaysOff, dayOfDate, NO_CALENDARS, newYear, yearOf } from "../schedule/days.ts";
import { readIcs } from "./ics.ts";
import { publicHolidays } from "./public-holidays.ts";
import type { Span, SpansIn } from "./span.ts";
import type { CalendarSpec } from "./spec.ts";

const MOST_YEARS_KEPT = 200;

/** The days of one version of a calendar, worked out a year at a time. */
export class Calendar {
  readonly weekend: Weekday[] | undefined;
  /** The events of its file that are passed over, because they have a time of day. */
  readonly timedEvents: number;
  readonly #sources: SpansIn[];
  readonly #years = new Map<number, Uint8Array>();

  private constructor(sources: SpansIn[], weekend: Weekday[] | undefined, timedEvents: number) {
    this.#sources = sources;
    this.weekend = weekend;
    this.timedEvents = timedEvents;
  }

  /** Throws a Refusal for an unknown country, or a file that cannot be read. */
  static async of({ dates, ics, country, weekend }: CalendarSpec): Promise<Calendar> {
    const listed = dates.map((date): Span => {
      const { from, to } = typeof date === "string" ? { from: date, to: date } : date;
      return [dayOfDate(from), dayOfDate(to)];
    });
    const file = ics?.trim() ? readIcs(ics) : undefined;
    const sources = [() => listed, file?.spansIn, country ? await publicHolidays(country) : undefined];
    return new Calendar(
      sources.filter((source) => source !== undefined),
      weekend,
      file?.timedEvents ?? 0,
    );
  }

  has(day: Day): boolean {
    const year = yearOf(day);
    return this.#marksOf(year)[day - newYear(year)] === 1;
  }

  daysIn(year: number): Day[] {
    return [...this.#marksOf(year)].flatMap((mark, at) => (mark ? [newYear(year) + at] : []));
  }

  #marksOf(year: number): Uint8Array {
    const kept = this.#years.get(year);
    if (kept) return kept;
    const start = newYear(year);
    const marks = new Uint8Array(newYear(year + 1) - start);
    for (const [first, last] of this.#sources.flatMap((spansIn) => spansIn(year))) {
      if (last >= start) marks.fill(1, Math.max(0, first - start), last - start + 1);
    }
    if (this.#years.size >= MOST_YEARS_KEPT) this.#years.clear();
    this.#years.set(year, marks);
    return marks;
  }
}

/** A day is off if it is in any of them. The weekend is that of those which state one. */
export function daysOffOf(calendars: Calendar[]): DaysOff {
  const stated = calendars.map(({ weekend }) => weekend).filter((weekend) => weekend !== undefined);
  return {
    isHoliday: (day) => calendars.some((calendar) => calendar.has(day)),
    weekend: stated.length > 0 ? stated.flat() : NO_CALENDARS.weekend,
  };
}
