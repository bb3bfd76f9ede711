import fc from "fast-check";
import { expect, test } from "vitest";
import { openSpans, weekOf, windowOf } from "./week.ts";

test("a named day comes before `all`, and times are written as a time field takes them", () => {
  const week = weekOf({ all: { from: "8:00", to: "24:00" }, sun: {} });
  expect([week[0], week[6]]).toEqual([{ from: "08:00", to: "00:00" }, {}]);
  expect(weekOf({ tue: {} }).map(Boolean)).toEqual([false, true, false, false, false, false, false]);
});

test("seven equal days are saved as `all`, and a week that is always open as no window", () => {
  expect(windowOf(Array(7).fill({ from: "08:00" }))).toStrictEqual({ all: { from: "08:00" } });
  expect(windowOf(weekOf(undefined))).toBeUndefined();
  expect(windowOf(Array(7).fill(undefined))).toStrictEqual({});
});

test("any week is read back as it was saved", () => {
  const time = fc.constantFrom(undefined, "06:00", "22:30");
  const day = fc.option(fc.record({ from: time, to: time }), { nil: undefined });
  const week = fc.oneof(
    fc.array(day, { minLength: 7, maxLength: 7 }),
    day.map((hours) => Array(7).fill(hours)),
  );
  fc.assert(
    fc.property(week, (given) => void expect(weekOf(windowOf(given))).toEqual(given)),
    { seed: 9 },
  );
});

test("Sunday's night goes on into Monday, and 23:59 is the day's end", () => {
  const week = weekOf({ sun: { from: "22:00", to: "06:00" }, mon: { from: "20:00", to: "23:59" } });
  expect(openSpans(week, 6)).toEqual([[1320, 1440]]);
  expect(openSpans(week, 0)).toEqual([
    [0, 360],
    [1200, 1440],
  ]);
  expect(openSpans(week, 1)).toEqual([]);
});
