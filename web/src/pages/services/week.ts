import { isFields } from "@millrace/sdk/json";
import { WEEKDAYS } from "../../i18n/days.ts";

export interface Hours {
  from?: string;
  to?: string;
}

/** From Monday on. A day with no hours is closed. */
export type Week = (Hours | undefined)[];

export const DAY = 1440;

const timeOf = (given: unknown): string | undefined =>
  typeof given === "string" ? given.padStart(5, "0").replace("24:00", "00:00") : undefined;

/** A service with no window may run at any time. */
export function weekOf(window: unknown): Week {
  const days = isFields(window) ? window : { all: {} };
  return WEEKDAYS.map((day) => {
    const hours = days[day] ?? days.all;
    return isFields(hours) ? { from: timeOf(hours.from), to: timeOf(hours.to) } : undefined;
  });
}

/** The hours that all seven days have, if they have the same. */
export function sharedHours([monday, ...others]: Week): Hours | undefined {
  return others.every((day) => day && day.from === monday?.from && day.to === monday?.to) ? monday : undefined;
}

export function windowOf(week: Week): Record<string, Hours> | undefined {
  const lean = ({ from, to }: Hours): Hours => ({ ...(from && { from }), ...(to && { to }) });
  const all = sharedHours(week);
  if (all) return all.from || all.to ? { all: lean(all) } : undefined;
  return Object.fromEntries(week.flatMap((hours, day) => (hours ? [[WEEKDAYS[day], lean(hours)]] : [])));
}

const minutesOf = (time = "00:00"): number => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));

function spanOf({ from, to }: Hours): [start: number, end: number] {
  const [start, end] = [minutesOf(from), minutesOf(to)];
  return [start, end === 0 || end === DAY - 1 ? DAY : end < start ? end + DAY : end];
}

/** The minutes of a day in which the window is open, with those that the day before leaves it. */
export function openSpans(week: Week, day: number): [start: number, end: number][] {
  const [before, own] = [week.at(day - 1), week[day]].map((hours) => (hours ? spanOf(hours) : ([0, 0] as const)));
  const spans: [number, number][] = [
    [0, (before?.[1] ?? 0) - DAY],
    [own?.[0] ?? 0, Math.min(own?.[1] ?? 0, DAY)],
  ];
  return spans.filter(([start, end]) => end > start);
}
