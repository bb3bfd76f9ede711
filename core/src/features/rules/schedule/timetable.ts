import { DAY } from "../../../kernel/days.ts";
import { milliseconds } from "../../../kernel/duration.ts";
import { within } from "../../../kernel/refusal.ts";
import { readCron } from "./cron.ts";
import { type DaysOff, dayOf, HORIZON, LAST_DAY, NO_CALENDARS, type Wall } from "./days.ts";
import { readMoment } from "./fields.ts";
import type { Next, Occurrence } from "./occurrence.ts";
import { recurrence } from "./rrule.ts";
import { rruleParts, untilOf } from "./rrule-parts.ts";
import type { Schedule } from "./spec.ts";
import { byTheClock } from "./wall-clock.ts";
import { windows } from "./windows.ts";
import { Zone } from "./zone.ts";

/** All that decides when a schedule is due, its calendars aside. */
export interface Timing {
  schedule: Schedule;
  timeZone: string;
  validFrom: string;
  validTo?: string;
}

export interface Timetable {
  zone: Zone;
  off: DaysOff;
  /** Both are inclusive. */
  validFrom: number;
  validTo: number;
  next: Next;
}

/**
 * The one source of occurrences, for previews and for rules alike. It reads no clock, and `next` answers the same
 * whatever was asked before. Throws a Refusal for a zone, expression or rule that cannot be read.
 */
export function timetableOf(timing: Timing, off: DaysOff = NO_CALENDARS): Timetable {
  const zone = Zone.named(timing.timeZone);
  const start = readMoment(timing.validFrom, zone);
  const validTo = timing.validTo ? readMoment(timing.validTo, zone, "end").at : LAST_DAY * DAY;
  const next = within("schedule", () => unbounded(timing.schedule, start, zone, off));
  return {
    zone,
    off,
    validFrom: start.at,
    validTo,
    next: until(validTo, (after) => next(Math.max(after, start.at - 1))),
  };
}

/** Those strictly after an instant, in order. */
export function* occurrences({ next }: Timetable, after: number): Generator<Occurrence, void> {
  for (let found = next(after); found; found = next(found.dueAt)) yield found;
}

/** For a moment whose cycle is its local day. */
export function inItsDay(dueAt: number, zone: Zone): Occurrence {
  const cycleDay = zone.dayOf(dueAt);
  return { dueAt, cycleDay, cycleEnd: Math.max(dueAt, zone.endOf(cycleDay)) };
}

function unbounded(schedule: Schedule, start: { at: number; wall: Wall }, zone: Zone, off: DaysOff): Next {
  switch (schedule.type) {
    case "daily":
    case "weekly":
    case "monthly":
      return windows(schedule, dayOf(start.wall), zone, off);
    case "cron": {
      const { readings, keepsPace } = readCron(schedule.expression);
      return byTheClock(readings, keepsPace, zone, off);
    }
    case "rrule": {
      const parts = rruleParts(schedule.rule);
      const next = byTheClock(recurrence(parts, start.wall), false, zone, off);
      return parts.UNTIL ? until(readMoment(untilOf(parts.UNTIL), zone, "end").at, next) : next;
    }
    case "continuous":
      return steady(start.at, milliseconds(schedule.every), schedule.calls ?? Infinity, zone, off);
    case "once":
      return steady(readMoment(schedule.at, zone).at, DAY, 1, zone, off);
    case "startup":
      return () => undefined;
  }
}

function until(last: number, next: Next): Next {
  return (after) => {
    const found = after < last ? next(after) : undefined;
    return found && found.dueAt <= last ? found : undefined;
  };
}

function steady(first: number, every: number, calls: number, zone: Zone, off: DaysOff): Next {
  return (after) => {
    for (let from = after; from - Math.max(after, first) <= HORIZON * DAY; ) {
      const call = Math.max(0, Math.floor((from - first) / every) + 1);
      if (call >= calls) break;
      const found = inItsDay(first + call * every, zone);
      if (!off.isHoliday(found.cycleDay)) return found;
      from = found.cycleEnd;
    }
    return undefined;
  };
}
