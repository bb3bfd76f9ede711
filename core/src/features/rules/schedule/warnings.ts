import type { Schedule } from "./spec.ts";

/** `days: last` with `workingDays` reads as "the last working day", and is not. */
export function scheduleWarnings(schedule: Schedule): string[] {
  if (schedule.type !== "monthly" || !schedule.days || !schedule.workingDays || schedule.shift) return [];
  return [
    "It does not run in a month in which its day is not a working day. To move that run, add `shift: previous` or " +
      "`shift: next`; the last working day is `businessDays: [-1]`.",
  ];
}
