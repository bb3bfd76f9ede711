import { afterAll, expect, test, vi } from "vitest";
import { marksOf, unlistedOf } from "./marks.ts";
import { spanAround } from "./span.ts";
import { withStreaksFolded } from "./streaks.ts";

vi.stubEnv("TZ", "Europe/Prague");
afterAll(() => void vi.unstubAllEnvs());

const HOUR = 3_600_000;
const item = (time, more = {}) => {
  const dueAt = new Date(`2027-10-${time}`).toISOString();
  const ran = { outcome: "started", jobState: "succeeded", jobIds: [time] };
  return { rule: "a", dueAt, lastDueAt: dueAt, count: 1, reason: null, ...ran, ...more };
};
const skip = (time, reason, more = {}) => item(time, { outcome: "skipped", reason, jobState: null, ...more });

test("a span is whole days of the viewer's zone, also where the clocks change, and its weeks begin on Monday", () => {
  const day = spanAround("2027-10-31", "day");
  expect((day.to - day.from) / HOUR).toBe(25);
  expect(spanAround("2027-10-31", "week")).toMatchObject({ previous: "2027-10-24", next: "2027-11-01" });
  expect(spanAround("2028-02-29", "month").dates).toHaveLength(29);
});

test("a day's mark is that of its worst occurrence, and a wait for files does not hide the run that ends it", () => {
  const items = [
    ...[item("01T08:00"), item("01T09:00", { jobState: "broken" }), item("01T23:59")],
    ...[skip("02T06:00", "waiting-for-files"), item("02T07:00")],
    ...[item("03T00:00"), skip("03T01:00", "overlap", { lastDueAt: item("04T01:00").dueAt })],
  ];
  const marks = marksOf(items, spanAround("2027-10-01", "month"));
  expect(marks.map(({ worst, runs }) => [worst.jobState ?? worst.reason, runs])).toEqual([
    ["broken", 3],
    ["succeeded", 1],
    ["overlap", 1],
    ["overlap", 0],
  ]);
});

test("what the node left out lies before the past that it listed, and after the plans", () => {
  const span = spanAround("2027-10-01", "month");
  const past = [item("10T08:00"), item("11T08:00")];
  const planned = ["12T08:00", "13T08:00"].map((time) => item(time, { outcome: "planned" }));
  expect(unlistedOf([...past, planned[0]], 2, span)).toEqual([[span.from, Date.parse(past[0].dueAt)]]);
  expect(unlistedOf([past[1], ...planned], 2, span)).toEqual([[Date.parse(planned[1].dueAt), span.to]]);
});

test("a rule's uneventful runs share an item until something happens, or the day ends", () => {
  const items = [
    ...[item("01T08:00"), item("01T08:30", { rule: "b" }), item("01T09:00")],
    ...[item("01T10:00", { jobState: "broken" }), item("01T11:00"), item("02T00:00")],
  ];
  expect(withStreaksFolded(items).map(({ jobIds }) => jobIds.join())).toEqual([
    "01T08:00,01T09:00",
    "01T08:30",
    "01T10:00",
    "01T11:00",
    "02T00:00",
  ]);
  expect(items[0]).toEqual(item("01T08:00"));
});
