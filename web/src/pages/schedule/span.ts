import { addDays, addMonths, dayFormat, daysBetween, formatDay, formatFullDay, weekdayOf } from "../../i18n/days.ts";

export const VIEWS = ["day", "week", "month"] as const;
export type View = (typeof VIEWS)[number];

/** A day, a week or a month of the viewer's zone. */
export interface Span {
  view: View;
  dates: string[];
  from: number;
  /** The first instant after it. */
  to: number;
  /** A date in the span before, and one in the span after. */
  previous: string;
  next: string;
}

/** Without an offset, this is read in the viewer's zone. */
export const startOf = (date: string): number => Date.parse(`${date}T00:00`);

export function spanAround(date: string, view: View): Span {
  const first = { day: date, week: addDays(date, -weekdayOf(date)), month: addMonths(date, 0) }[view];
  const next = { day: addDays(first, 1), week: addDays(first, 7), month: addMonths(first, 1) }[view];
  const dates = Array.from({ length: daysBetween(first, next) }, (_, index) => addDays(first, index));
  return { view, dates, from: startOf(first), to: startOf(next), previous: addDays(first, -1), next };
}

const formatMonth = dayFormat({ month: "long", year: "numeric" });

export function titleOf({ view, dates: [first = ""], next }: Span): string {
  if (view === "week") return `${formatDay(first)} – ${formatDay(addDays(next, -1))}`;
  return (view === "day" ? formatFullDay : formatMonth)(first);
}
