import { expect, test } from "vitest";
import { Calendar } from "../../core/src/features/rules/calendars/calendar.ts";
import { dateText } from "../../core/src/features/rules/schedule/days.ts";
import { dataJson, dataText } from "../support/test-data.ts";

async function daysOf(file, year) {
  const calendar = await Calendar.of({ dates: [], ics: dataText(`calendars/${file}`) });
  return calendar.daysIn(year).map(dateText);
}

test("the US holidays of 2006 are those that ical.net expects", async () => {
  expect(await daysOf("us-holidays.ics", 2006)).toEqual(dataJson("calendars/us-holidays.expected-2006.json"));
});

test("the Australian file moves the Queen's Birthday in 2003 only", async () => {
  const days = ["01-01", "01-26", "04-18", "04-21", "04-25", "06-09", "12-25", "12-26"];
  expect(await daysOf("australian-holidays.ics", 2003)).toEqual(days.map((day) => `2003-${day}`));
  expect(await daysOf("australian-holidays.ics", 2004)).toContain("2004-06-10");
});

test("the Belgian file, which has no rules, gives the start of each of its events", async () => {
  const starts = [...dataText("calendars/belgian-holidays.ics").matchAll(/^DTSTART;VALUE=DATE:(\d{4})(\d\d)(\d\d)/gm)];
  const days = await Promise.all([2003, 2004, 2005, 2006].map((year) => daysOf("belgian-holidays.ics", year)));
  expect(days.flat()).toEqual([...new Set(starts.map((parts) => parts.slice(1).join("-")))].sort());
});
