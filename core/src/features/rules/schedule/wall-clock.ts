/** Cron and RRULE name readings of a clock. This turns those into instants. */
import { DAY } from "../../../kernel/days.ts";
import { type Day, type DaysOff, dayOf, HORIZON, LAST_DAY, type Wall } from "./days.ts";
import type { Next } from "./occurrence.ts";
import type { Zone } from "./zone.ts";

/** The first reading strictly after the given one. */
export type NextWall = (after: Wall) => Wall | undefined;

/** Each list is in order. */
export interface TimesOfDay {
  hours: number[];
  minutes: number[];
  seconds: number[];
}

/** All the given times, on each of the days that `dayFrom` finds. */
export function onDays(dayFrom: (from: Day) => Day | undefined, times: TimesOfDay): NextWall {
  return (after) => {
    for (let day = dayFrom(dayOf(after)); day !== undefined; day = dayFrom(day + 1)) {
      const time = nextTime(times, after - day * DAY);
      if (time !== undefined) return day * DAY + time;
    }
    return undefined;
  };
}

function nextTime({ hours, minutes, seconds }: TimesOfDay, after: number): number | undefined {
  for (const hour of hours) {
    if ((hour + 1) * 3_600_000 <= after) continue;
    for (const minute of minutes) {
      const start = (hour * 60 + minute) * 60_000;
      const second = start + 60_000 > after ? seconds.find((each) => start + each * 1000 > after) : undefined;
      if (second !== undefined) return start + second * 1000;
    }
  }
  return undefined;
}

/** Keeps the last answer, which holds for every question between the last one and that answer. */
export function remembering(next: NextWall): NextWall {
  let last: { after: Wall; found: Wall | undefined } | undefined;
  return (after) => {
    if (!last || after < last.after || after >= (last.found ?? last.after + DAY)) last = { after, found: next(after) };
    return last.found;
  };
}

/**
 * With `keepsPace` it is due whenever the clock shows one of the readings: twice in a repeated hour, and never in a
 * skipped one. Without, each reading is due exactly once.
 */
export function byTheClock(readings: NextWall, keepsPace: boolean, zone: Zone, off: DaysOff): Next {
  const nextWall = remembering((after) => {
    let wall = readings(after);
    const lastDay = Math.min(dayOf(wall ?? 0) + HORIZON, LAST_DAY);
    while (wall !== undefined && dayOf(wall) <= lastDay) {
      let day = dayOf(wall);
      if (!off.isHoliday(day)) return wall;
      while (day <= lastDay && off.isHoliday(day)) day++;
      wall = readings(day * DAY - 1);
    }
    return undefined;
  });

  return (instant) => {
    for (let from = instant; ; ) {
      const { at, before, after } = zone.changeNear(from);
      const oldUntil = at + (keepsPace ? before : Math.max(before, after));
      const newFrom = at + (keepsPace ? after : Math.max(before, after));
      const old = from + before < oldUntil ? nextWall(from + before) : undefined;
      const changed = nextWall(Math.max(from + after, newFrom - 1));
      const isOld = old !== undefined && old < oldUntil && (changed === undefined || old - before < changed - after);
      const wall = isOld ? old : changed;
      if (wall === undefined) return undefined;
      const dueAt = wall - (isOld ? before : after);
      const cycleDay = dayOf(wall);
      if (dueAt <= from + DAY) return { dueAt, cycleDay, cycleEnd: Math.max(dueAt, zone.endOf(cycleDay)) };
      // These offsets hold for only a day, so look again from nearer.
      from = Math.max(from + DAY, dueAt - 2 * DAY);
    }
  };
}
