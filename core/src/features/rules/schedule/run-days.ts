import {
  type Day,
  type DaysOff,
  type DaysOfMonth,
  daysBetween,
  HORIZON,
  isInWeek,
  isWorkingDay,
  type Month,
  modulo,
  monthOf,
  nextDay,
  weekdayOf,
  weekOf,
} from "./days.ts";
import type { Windowed } from "./spec.ts";

const LONGEST_SHIFT = 366;

/** The first day, from a given one on, on which a daily, weekly or monthly schedule opens its window. */
export function runDays(schedule: Windowed, firstDay: Day, off: DaysOff): (from: Day) => Day | undefined {
  const named = namedDays(schedule, firstDay, off);
  const isExcluded = (day: Day): boolean => (schedule.workingDays ? !isWorkingDay(off, day) : off.isHoliday(day));
  const step = schedule.shift === "next" ? 1 : -1;

  function landing(day: Day): Day | undefined {
    for (let moves = 0; moves <= (schedule.shift ? LONGEST_SHIFT : 0); moves++) {
      if (!isExcluded(day + step * moves)) return day + step * moves;
    }
    return undefined;
  }

  return (from) => {
    let start = from;
    // A day of the holidays just past may have moved here.
    while (schedule.shift === "next" && from - start < LONGEST_SHIFT && isExcluded(start - 1)) start--;
    const until = from + HORIZON;
    for (let day = nextDay(named, start, until); day !== undefined; day = nextDay(named, day + 1, until)) {
      const landed = landing(day);
      if (landed !== undefined && landed >= from) return landed;
    }
    return undefined;
  };
}

function namedDays(schedule: Windowed, firstDay: Day, off: DaysOff): DaysOfMonth {
  const isNth = (distance: number): boolean => modulo(distance, schedule.interval) === 0;
  switch (schedule.type) {
    case "daily":
      return ({ first, last }) => daysBetween(first, last).filter((day) => isNth(day - firstDay));
    case "weekly":
      return (month) => onWeekdays(schedule, month).filter((day) => isNth(weekOf(day) - weekOf(firstDay)));
    case "monthly": {
      const firstMonth = monthOf(firstDay).serial;
      return (month) => {
        if (!isNth(month.serial - firstMonth) || schedule.months?.includes(month.number) === false) return [];
        if (schedule.weekdays) return onWeekdays(schedule, month);
        const all = daysBetween(month.first, month.last);
        const counted = schedule.businessDays ? all.filter((day) => isWorkingDay(off, day)) : all;
        const places = schedule.businessDays ?? schedule.days ?? [];
        return places.flatMap((place) => pick(counted, place, schedule.shortMonths) ?? []).sort((a, b) => a - b);
      };
    }
  }
}

function onWeekdays({ weekdays, weeks }: Exclude<Windowed, { type: "daily" }>, month: Month): Day[] {
  return daysBetween(month.first, month.last).filter(
    (day) => weekdays?.includes(weekdayOf(day)) && (weeks?.some((week) => isInWeek(day, month, week)) ?? true),
  );
}

function pick(days: Day[], place: number | "last", shortMonths: "last-day" | "skip"): Day | undefined {
  if (place === "last") return days.at(-1);
  const found = days.at(place > 0 ? place - 1 : place);
  return found ?? (shortMonths === "skip" ? undefined : days.at(place > 0 ? -1 : 0));
}
