import { expect, test } from "vitest";
import { parseOrRefuse } from "../../../kernel/refusal.ts";
import { dateText } from "../schedule/days.ts";
import { Calendar } from "./calendar.ts";
import { CalendarSpec } from "./spec.ts";

async function daysOf(spec, year = 2027) {
  const calendar = await Calendar.of(parseOrRefuse(CalendarSpec, spec));
  return calendar
    .daysIn(year)
    .map((day) => dateText(day).slice(5))
    .join(" ");
}
const file = (...events) => ({
  ics: [
    "BEGIN:VCALENDAR",
    ...events.flatMap((lines) => ["BEGIN:VEVENT", "UID:a", ...lines.split(" "), "END:VEVENT"]),
    "END:VCALENDAR",
  ].join("\r\n"),
});
const MONDAYS = "DTSTART;VALUE=DATE:20270104 RRULE:FREQ=WEEKLY;COUNT=3";

test.each([
  ["several days, without the day of DTEND", ["DTSTART;VALUE=DATE:20261231 DTEND;VALUE=DATE:20270103"], "01-01 01-02"],
  ["a yearly span over the new year", ["DTSTART;VALUE=DATE:19991231 DURATION:P2D RRULE:FREQ=YEARLY"], "01-01 12-31"],
  ["dates without VALUE=DATE", ["DTSTART:20270301 RRULE:FREQ=DAILY;UNTIL=20270302"], "03-01 03-02"],
  ["EXDATE and RDATE", [`${MONDAYS} EXDATE;VALUE=DATE:20270104,20270111 RDATE;VALUE=DATE:20270501`], "01-18 05-01"],
  ["an EXDATE that is a local midnight in UTC", [`${MONDAYS} EXDATE:20270110T230000Z`], "01-04 01-18"],
  [
    "a moved occurrence",
    [MONDAYS, "RECURRENCE-ID;VALUE=DATE:20270111 DTSTART;VALUE=DATE:20270112"],
    "01-04 01-12 01-18",
  ],
  [
    "a cancelled one",
    [MONDAYS, "RECURRENCE-ID;VALUE=DATE:20270111 DTSTART;VALUE=DATE:20270111 STATUS:CANCELLED"],
    "01-04 01-18",
  ],
  [
    "midnight to midnight, but no meeting",
    ["DTSTART;TZID=X:20270201T000000 DTEND;TZID=X:20270202T000000", "DTSTART:20270205T090000Z DURATION:PT1H"],
    "02-01",
  ],
])("an iCalendar file may have %s", async (_what, events, expected) => {
  expect(await daysOf(file(...events))).toBe(expected);
});

test.each([
  [{ ics: "date;name\n2027-01-01;New Year" }, "BEGIN:VCALENDAR"],
  [{ ics: file(MONDAYS).ics.slice(0, -30) }, "cannot be read"],
  [file("DTSTART:20270205T090000Z"), "no all-day event"],
  [file("SUMMARY:Leap DTSTART;VALUE=DATE:20270229"), '"Leap" has a DTSTART that is not a date'],
  [file("DTSTART;VALUE=DATE:20270101 RRULE:FREQ=SECONDLY"), "daily at most"],
  [{ dates: ["01/02/2027"] }, "year first"],
  [{ dates: [{ from: "2027-02-01", to: "2027-01-01" }] }, "must not be before from"],
  [{ country: "DE-XX" }, "BY"],
])("%j is refused with the cause", async (spec, words) => {
  await expect(daysOf(spec)).rejects.toThrow(words);
});

test("a region adds its holidays to its country's, and half days are not days off", async () => {
  expect(await daysOf({ country: "de" })).toBe("01-01 03-26 03-29 05-01 05-06 05-17 10-03 12-25 12-26");
  expect(await daysOf({ country: "DE-BY" })).toContain("01-06");
  expect(await daysOf({ country: "AU-SA" })).not.toContain("12-24");
});

test("holidays of other calendars, and of several days, are found", async () => {
  expect(await daysOf({ country: "CN" })).toContain("02-06 02-07");
  expect(await daysOf({ country: "RU" }, 2024)).toContain("01-02 01-03 01-04 01-05");
});
