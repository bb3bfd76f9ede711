import fc from "fast-check";
import { expect, test } from "vitest";
import { Window, WindowSpec } from "./window.ts";

const windowOf = (spec, zone = "UTC") => new Window(WindowSpec.parse(spec), zone);
const opens = (window, from) => new Date(window.opensAt(Date.parse(from))).toISOString().slice(0, 16);

// 2027-01-04 is a Monday.
test.each([
  [{ mon: { from: "08:00", to: "18:00" } }, ["04T08:00", "04T17:59:59"], ["04T07:59:59", "04T18:00", "05T09:00"]],
  [{ mon: {} }, ["04T00:00", "04T23:59:59"], ["03T23:59:59", "05T00:00"]],
  [{ mon: { from: "00:00", to: "23:59" } }, ["04T00:00", "04T23:59:59"], ["05T00:00"]],
  [{ mon: { from: "9:00", to: "00:00" } }, ["04T09:00", "04T23:59:59"], ["04T08:59", "05T00:00"]],
  [{ sun: { from: "22:00", to: "06:00" } }, ["03T22:00", "04T05:59"], ["03T05:00", "04T06:00", "04T22:00"]],
  [{ all: { to: "06:00" }, tue: { from: "20:00" } }, ["04T05:00", "05T21:00"], ["05T05:00", "04T21:00"]],
])("%j is open at %j and closed at %j", (spec, open, closed) => {
  const window = windowOf(spec);
  expect([...open, ...closed].filter((time) => window.isOpen(Date.parse(`2027-01-${time}Z`)))).toEqual(open);
});

test("hours that the clocks skip are lost, and those that they repeat come twice", () => {
  const window = windowOf({ sun: { from: "02:15", to: "02:45" } }, "Europe/Prague");
  expect(opens(window, "2027-03-27T12:00Z")).toBe("2027-04-04T00:15");
  expect(opens(window, "2027-10-30T12:00Z")).toBe("2027-10-31T00:15");
  expect(opens(window, "2027-10-31T00:50Z")).toBe("2027-10-31T01:15");
  expect(opens(windowOf({ sun: { from: "02:15" } }, "Europe/Prague"), "2027-03-27T12:00Z")).toBe("2027-03-28T01:00");
});

test("a window opens at the first instant at which it is open, in any zone and around any change of its clocks", () => {
  const time = fc.integer({ min: 0, max: 1439 }).map((minute) => new Date(minute * 60_000).toISOString().slice(11, 16));
  const hours = fc.record({ from: time, to: time }).filter(({ from, to }) => from !== to);
  const changes = fc.constantFrom(
    ["Europe/Prague", "2027-03-28T01:00Z"],
    ["America/St_Johns", "2027-11-07T04:30Z"],
    ["Australia/Lord_Howe", "2027-10-02T15:30Z"],
    ["Pacific/Chatham", "2027-04-03T14:00Z"],
  );
  const property = fc.property(hours, changes, fc.nat(12 * 3_600_000), (all, [zone, change], before) => {
    const window = windowOf({ all }, zone);
    const from = Date.parse(change) - before;
    let first = from;
    while (!window.isOpen(first)) first += 60_000 - (first % 60_000);
    expect(window.opensAt(from)).toBe(first);
  });
  fc.assert(property, { seed: 7, numRuns: 60 });
});
