import { expect, test } from "vitest";
import { occurrences, timetableOf } from "../../core/src/features/rules/schedule/timetable.ts";
import { inWords } from "../../core/src/features/rules/schedule/words.ts";
import { dataJson } from "../support/test-data.ts";

function firstTimes(timing, after, count) {
  const times = [];
  for (const { dueAt } of occurrences(timetableOf(timing), after)) if (times.push(dueAt) === count) break;
  return times;
}

test.each(dataJson("schedules/cron.json"))(
  "cron $cron in $timeZone after $after",
  ({ cron, timeZone, after, expect: times }) => {
    const timing = { schedule: { type: "cron", expression: cron }, timeZone, validFrom: after };
    expect(firstTimes(timing, Date.parse(after), times.length || 1)).toEqual(times.map(Date.parse));
    for (const language of ["en", "cs", "sk"])
      expect(inWords(timing.schedule, language)).not.toMatch(/undefined|NaN|%s/);
  },
);

test.each(dataJson("schedules/rrule.json"))(
  "$rrule from $start",
  ({ rrule, start, timeZone, complete, expect: times }) => {
    const timing = { schedule: { type: "rrule", rule: rrule }, timeZone, validFrom: start };
    expect(firstTimes(timing, 0, times.length + Number(complete))).toEqual(times.map(Date.parse));
    for (const language of ["en", "cs", "sk"]) expect(inWords(timing.schedule, language)).not.toMatch(/undefined|NaN/);
  },
);
