import { describe, expect, test } from "vitest";
import { parseOrRefuse } from "../../../kernel/refusal.ts";
import { dateText } from "./days.ts";
import { Schedule } from "./spec.ts";
import { occurrences, timetableOf } from "./timetable.ts";

function first(
  count,
  schedule,
  { after = "2027-01-01T00:00Z", holidays = [], weekend = ["sat", "sun"], ...timing } = {},
) {
  const off = { isHoliday: (day) => holidays.includes(dateText(day)), weekend };
  const timetable = timetableOf(
    { schedule: parseOrRefuse(Schedule, schedule), timeZone: "UTC", validFrom: after, ...timing },
    off,
  );
  const found = [];
  for (const due of occurrences(timetable, Date.parse(after))) if (found.push(due) === count) break;
  return found;
}
const times = (...args) =>
  first(...args)
    .map(({ dueAt }) => new Date(dueAt).toISOString().slice(5, 16))
    .join(" ");
const days = (count, schedule, options = {}) =>
  times(count, { from: "08:00", ...schedule }, options).replaceAll("T08:00", "");
const cron = (expression) => ({ type: "cron", expression });
const rrule = (rule) => ({ type: "rrule", rule });

test.each([
  [{ type: "daily", interval: 3 }, { validFrom: "2026-12-30" }, "01-02 01-05 01-08"],
  [{ type: "daily", workingDays: true }, { holidays: ["2027-01-04"] }, "01-01 01-05 01-06"],
  [{ type: "daily", workingDays: true }, { weekend: ["fri", "sat"] }, "01-03 01-04 01-05"],
  [{ type: "daily" }, { holidays: ["2027-01-02"] }, "01-01 01-03 01-04"],
  [{ type: "daily" }, { validTo: "2027-01-02" }, "01-01 01-02"],
  [{ type: "weekly", interval: 2, weekdays: ["mon", "sun"] }, {}, "01-03 01-11 01-17"],
  [{ type: "weekly", weekdays: ["fri"], weeks: [1, "last"] }, {}, "01-01 01-29 02-05"],
  [{ type: "monthly", days: [30, 31] }, {}, "01-30 01-31 02-28"],
  [{ type: "monthly", days: [31], shortMonths: "skip" }, {}, "01-31 03-31 05-31"],
  [{ type: "monthly", interval: 5, days: ["last"] }, {}, "01-31 06-30 11-30"],
  [{ type: "monthly", weekdays: ["mon"], weeks: [5] }, {}, "03-29 05-31 08-30"],
  [{ type: "monthly", months: [2], days: [29] }, {}, "02-28 02-29 02-28"],
  [{ type: "monthly", businessDays: [1, -1] }, { holidays: ["2027-01-01"] }, "01-04 01-29 02-01"],
  [
    { type: "monthly", days: [1], workingDays: true, shift: "next" },
    { holidays: ["2027-01-01"], after: "2027-01-03T00:00Z" },
    "01-04 02-01 03-01",
  ],
  [
    { type: "monthly", days: [1], workingDays: true, shift: "previous" },
    { after: "2027-04-02T00:00Z" },
    "04-30 06-01 07-01",
  ],
  [{ type: "weekly", weekdays: ["sat", "sun", "mon"], workingDays: true, shift: "next" }, {}, "01-04 01-11 01-18"],
])("%j with %j falls on %s", (schedule, options, expected) => {
  expect(days(3, schedule, options)).toBe(expected);
});

test("a window includes its end, may pass midnight, and belongs to the day on which it opened", () => {
  const schedule = { type: "weekly", weekdays: ["fri"], from: "23:00", to: "01:00", repeat: "1h", workingDays: true };
  expect(times(4, schedule)).toBe("01-01T23:00 01-02T00:00 01-02T01:00 01-08T23:00");
  const { cycleDay, cycleEnd } = first(3, schedule)[1];
  expect([dateText(cycleDay), cycleEnd]).toEqual(["2027-01-01", Date.parse("2027-01-02T01:00Z")]);
});

test("continuous calls are counted from validFrom, however far away the question is", () => {
  const schedule = { type: "continuous", every: "90m" };
  expect(times(9, { ...schedule, calls: 3 }, { validFrom: "2027-01-01T00:10" })).toBe(
    "01-01T00:10 01-01T01:40 01-01T03:10",
  );
  expect(times(1, schedule, { validFrom: "1970-01-01", after: "9000-01-01T00:00Z" })).toBe("01-01T01:30");
});

describe("in Warsaw, where the clocks go forward at 01:00 UTC on 28 March and back at that time on 31 October", () => {
  const spring = { timeZone: "Europe/Warsaw", validFrom: "2027-01-01", after: "2027-03-28T00:00Z" };
  const autumn = { ...spring, after: "2027-10-30T23:45Z" };

  test.each([{ type: "daily", from: "02:30" }, cron("30 2 * * *"), rrule("FREQ=DAILY;BYHOUR=2;BYMINUTE=30")])(
    "%j runs at 03:30 in spring, and once in autumn",
    (schedule) => {
      expect(times(2, schedule, spring)).toBe("03-28T01:30 03-29T00:30");
      expect(times(2, schedule, autumn)).toBe("10-31T00:30 11-01T01:30");
    },
  );

  test.each([cron("30 * * * *"), { type: "daily", from: "00:30", to: "23:30", repeat: "1h" }])(
    "%j keeps its pace",
    (schedule) => {
      expect(times(3, schedule, spring)).toBe("03-28T00:30 03-28T01:30 03-28T02:30");
      expect(times(3, schedule, autumn)).toBe("10-31T00:30 10-31T01:30 10-31T02:30");
    },
  );

  test("times that the gap moves among others stay in order, and those that meet run once", () => {
    expect(times(3, cron("15,45 2,3 * * *"), spring)).toBe("03-28T01:15 03-28T01:45 03-29T00:15");
  });
});

test.each([
  cron("0 0 31 4,6 *"),
  rrule("FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30"),
  rrule("FREQ=HOURLY;INTERVAL=2;BYHOUR=3"),
  rrule("FREQ=MONTHLY;BYDAY=MO;BYSETPOS=6"),
  rrule("FREQ=YEARLY;INTERVAL=1000000"),
  rrule("FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30;COUNT=10000"),
  { type: "weekly", weekdays: ["sun"], from: "08:00", workingDays: true },
])("the search for %j, which never fires, comes to an end", (schedule) => {
  expect(first(1, schedule)).toEqual([]);
});

test.each([
  [cron("0 0 29 2 +1"), "2072-02-29T00:00:00"],
  [rrule("FREQ=DAILY;BYMONTH=2;BYMONTHDAY=29;BYDAY=MO"), "2072-02-29T00:00:00"],
  [rrule("FREQ=SECONDLY;INTERVAL=7;BYHOUR=9;BYMINUTE=0;BYSECOND=0"), "2044-03-01T09:00:00"],
  [rrule("FREQ=MINUTELY;INTERVAL=1441;BYHOUR=9"), "2044-04-05T09:00:00"],
  [rrule("FREQ=MINUTELY;BYMONTH=2;BYMONTHDAY=29"), "2048-02-29T00:00:00"],
])("the rare %j is found", (schedule, expected) => {
  expect(first(1, schedule, { validFrom: "2027-01-01", after: "2044-03-01T00:00Z" })[0]?.dueAt).toBe(
    Date.parse(`${expected}Z`),
  );
});

test("a schedule is taken as people type it, and kept in one spelling", () => {
  const typed = {
    type: "monthly",
    months: ["Jan", "SEPTEMBER", "12"],
    weekdays: "Fri-Mon, tues",
    weeks: ["Second", "LAST"],
    from: "8:00",
    to: "5:30 PM",
  };
  const kept = Schedule.parse(typed);
  expect(kept).toMatchObject({
    months: [1, 9, 12],
    weekdays: ["fri", "sat", "sun", "mon", "tue"],
    weeks: [2, "last"],
    from: "08:00",
    to: "17:30",
  });
  expect(Schedule.parse(kept)).toEqual(kept);
  expect(times(1, cron("0  8 * january Monday"))).toBe("01-04T08:00");
  expect(times(1, rrule("rrule:freq=weekly; byday=mo;"))).toBe("01-04T00:00");
});

test.each([
  [{ type: "daily", from: "25:00" }, "from: must be a time of day"],
  [{ type: "daily" }, "from: is required"],
  [{ type: "weekly", weekdays: ["funday"], from: "8:00" }, "weekdays.0: must be one of"],
  [{ type: "monthly", days: [1], businessDays: [1], from: "8:00" }, "exactly one of"],
  [{ type: "monthly", days: [32], from: "8:00" }, 'days.0: must be 1 to 31, or "last"'],
  [cron("0 0 12 * * ? 2027"), "has 7 fields"],
  [cron("@reboot"), '"startup"'],
  [rrule("FREQ=WEEKLY;BYDAYS=MO"), 'Did you mean "BYDAY"?'],
  [rrule("FREQ=DAILY;BYMONTH=2;BYMONTHDAY=29;BYDAY=MO;COUNT=10000"), "Give an UNTIL"],
  [rrule("FREQ=DAILY;BYHOUR=24"), "BYHOUR must be"],
  [rrule("DTSTART:20270101\nRRULE:FREQ=DAILY"), "validFrom"],
])("%j is refused with the cause", (schedule, words) => {
  expect(() => first(1, schedule)).toThrow(words);
});
