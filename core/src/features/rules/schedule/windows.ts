import { DAY } from "../../../kernel/days.ts";
import { milliseconds } from "../../../kernel/duration.ts";
import type { Day, DaysOff } from "./days.ts";
import { sinceMidnight } from "./fields.ts";
import type { Next } from "./occurrence.ts";
import { runDays } from "./run-days.ts";
import type { Windowed } from "./spec.ts";
import type { Zone } from "./zone.ts";

/** A window's ends are read off the clock, and the repeats between them go by elapsed time. */
export function windows(schedule: Windowed, firstDay: Day, zone: Zone, off: DaysOff): Next {
  const runDayFrom = runDays(schedule, firstDay, off);
  const from = sinceMidnight(schedule.from);
  const to = schedule.to === undefined ? undefined : sinceMidnight(schedule.to);
  const repeat = schedule.repeat === undefined ? undefined : milliseconds(schedule.repeat);
  const opening = (day: Day): number => zone.instantOf(day * DAY + from);

  function closing(day: Day): number {
    const end = to === undefined ? zone.endOf(day) : zone.instantOf(day * DAY + to + (to <= from ? DAY : 0));
    // The moment at which the next day's window would open belongs to that one.
    return Math.max(opening(day), Math.min(end, opening(day + 1) - 1));
  }

  return (after) => {
    let first = zone.dayOf(after) - 2;
    while (closing(first) <= after) first++;
    for (let day = runDayFrom(first); day !== undefined; day = runDayFrom(day + 1)) {
      const [start, cycleEnd] = [opening(day), closing(day)];
      const dueAt = start > after ? start : repeat && start + (Math.floor((after - start) / repeat) + 1) * repeat;
      if (dueAt !== undefined && dueAt <= cycleEnd) return { dueAt, cycleDay: day, cycleEnd };
    }
    return undefined;
  };
}
