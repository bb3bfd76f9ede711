import fc from "fast-check";
import { Temporal } from "temporal-polyfill";
import { expect, test } from "vitest";
import { decide } from "../../core/src/features/rules/engine/decide.ts";
import { Planner } from "../../core/src/features/rules/engine/planner.ts";
import { weekdayOf } from "../../core/src/features/rules/schedule/days.ts";
import { Schedule } from "../../core/src/features/rules/schedule/spec.ts";
import { occurrences, timetableOf } from "../../core/src/features/rules/schedule/timetable.ts";
import { Zone } from "../../core/src/features/rules/schedule/zone.ts";
import { DAY } from "../../core/src/kernel/days.ts";

const ZONES = Intl.supportedValuesOf("timeZone");
const seed = Number(process.env.FUZZ_SEED ?? 1);
const NEW_YEAR = Date.UTC(2027, 0, 1);
const HOUR = 3_600_000;

/** By another implementation: the zone's changes in 2027, or failing that its last one since 1980. */
function changesOf(zone) {
  const from = Temporal.Instant.fromEpochMilliseconds(NEW_YEAR).toZonedDateTimeISO(zone);
  const first = from.getTimeZoneTransition("next");
  const changes = first ? [first, first.getTimeZoneTransition("next")] : [from.getTimeZoneTransition("previous")];
  return changes.map((change) => (change?.year >= 1980 ? change.epochMilliseconds : NEW_YEAR));
}
const CHANGES = ZONES.flatMap((zone) => changesOf(zone).map((at) => [zone, at]));

function between(timetable, after, until, most = Infinity) {
  const found = [];
  for (const due of occurrences(timetable, after)) if (due.dueAt > until || found.push(due) === most) break;
  return found;
}

test("around the clock changes of every zone, cron is due when Temporal says that its readings are", () => {
  for (const [timeZone, at] of CHANGES) {
    const [after, until] = [at - 3 * HOUR, at + 3 * HOUR];
    const due = (expression) =>
      between(
        timetableOf({ schedule: { type: "cron", expression }, timeZone, validFrom: "1960-01-01" }),
        after,
        until,
      ).map(({ dueAt }) => dueAt);
    const local = (instant) => Temporal.Instant.fromEpochMilliseconds(instant).toZonedDateTimeISO(timeZone);
    const start = local(after).toPlainDateTime().with({ minute: 20, second: 0 });
    const readings = Array.from({ length: 32 }, (_, hours) => start.add({ hours })).filter(({ hour }) => hour !== 12);
    const span = (instants) =>
      [...new Set(instants)].filter((time) => time > after && time <= until).sort((a, b) => a - b);
    const nearby = readings.filter(
      (_, hours) =>
        hours < 10 || Math.abs(local(until).offsetNanoseconds - local(after).offsetNanoseconds) > 3 * HOUR * 1e6,
    );
    expect(due("20 0-11,13-23 * * *"), timeZone).toEqual(
      span(nearby.map((wall) => wall.toZonedDateTime(timeZone).epochMilliseconds)),
    );
    const paced = due("*/15 * * * *");
    if (at >= NEW_YEAR)
      expect(paced, timeZone).toEqual(Array.from({ length: 24 }, (_, step) => after + (step + 1) * 900_000));
  }
});

const some = (values, maxLength = 3) => fc.subarray(values, { minLength: 1, maxLength });
const time = fc.constantFrom("00:00", "00:30", "01:00", "02:00", "02:30", "03:00", "12:00", "23:00", "23:30");
const weekdays = some(["mon", "wed", "fri", "sat", "sun"]);
const windowed = (type, fields) =>
  fc.record(
    {
      type: fc.constant(type),
      from: time,
      ...fields,
      interval: fc.integer({ min: 1, max: 3 }),
      to: time,
      repeat: fc.constantFrom("25m", "1h", "7h"),
      workingDays: fc.boolean(),
      shift: fc.constantFrom("next", "previous"),
    },
    { requiredKeys: ["type", "from", ...Object.keys(fields)] },
  );
const schedules = fc.oneof(
  { arbitrary: windowed("daily", {}), weight: 3 },
  windowed("weekly", { weekdays }),
  windowed("monthly", { days: some([1, 15, 30, 31, "last"]) }),
  windowed("monthly", { businessDays: some([1, 3, -1, -2]) }),
  windowed("monthly", { weekdays, weeks: some([1, 5, "last"]) }),
  fc
    .constantFrom("*/20 * * * *", "0,30 0-3,23 * * *", "45 */2 * * 0,6", "30 2 L-1W,1 * 0#2")
    .map((expression) => ({ type: "cron", expression })),
  fc
    .constantFrom("FREQ=HOURLY", "FREQ=MINUTELY;INTERVAL=50;COUNT=70", "FREQ=DAILY;BYHOUR=0,2,3,23;BYMINUTE=30")
    .map((rule) => ({ type: "rrule", rule })),
  fc.constantFrom("45m", "1d").map((every) => ({ type: "continuous", every })),
);

test("in every zone, occurrences rise, avoid excluded days, and are the same when asked from in between", () => {
  const off = { isHoliday: (day) => day % 11 === 0 || day % 13 === 0, weekend: ["sat", "sun"] };
  const cases = fc.sample(fc.tuple(schedules, fc.double({ min: 0, max: 0.999, noNaN: true })), {
    seed,
    numRuns: CHANGES.length * 2,
  });
  for (const [index, [given, share]] of cases.entries()) {
    const [timeZone, at] = CHANGES[index % CHANGES.length];
    const timing = { schedule: Schedule.parse(given), timeZone, validFrom: new Date(at - 2 * DAY).toISOString() };
    const all = between(timetableOf(timing, off), at - 4 * HOUR, Infinity, 20);
    const again = timetableOf(timing, off);
    const faults = all.toReversed().filter(({ dueAt, cycleDay, cycleEnd }, fromEnd) => {
      const before = all.at(-2 - fromEnd)?.dueAt ?? at - 4 * HOUR;
      const isExcluded = off.isHoliday(cycleDay) || (given.workingDays && off.weekend.includes(weekdayOf(cycleDay)));
      const asked = [before + Math.floor((dueAt - before) * share), dueAt - 1].map((after) => again.next(after)?.dueAt);
      return dueAt <= before || dueAt > cycleEnd || isExcluded || asked.some((found) => found !== dueAt);
    });
    expect(faults, JSON.stringify(timing)).toEqual([]);
  }
});

test("in every zone, a year of a rule's turns starts what the preview says", async () => {
  const off = { isHoliday: (day) => day % 11 === 0, weekend: ["sat", "sun"] };
  const planner = new Planner({}, { daysOff: async () => off });
  const parts = { seams: { sections: [] }, launcher: { launch: async () => ({ starts: [{}] }) } };
  const sundays = [
    { type: "cron", expression: "30 2 * * 0" },
    Schedule.parse({ type: "weekly", weekdays: "sun", from: "00:00" }),
  ];
  for (const [index, timeZone] of ZONES.entries()) {
    const spec = {
      schedule: sundays[index % 2],
      timeZone,
      calendars: [],
      enabled: true,
      cycle: "once",
      overlap: "skip",
      overdue: "ignore",
    };
    const rule = { name: "r", version: 1, spec };
    const standing = { state: null, versions: [{ version: 1, savedAt: NEW_YEAR }], going: [], usedDay: null };
    const started = [];
    for (let now = NEW_YEAR; now <= NEW_YEAR + 365 * DAY; ) {
      const plan = await planner.plan(rule, standing, JSON.parse, now);
      const { decision, wakeAt } = await decide(parts, { ...plan, rule, standing, now }, NEW_YEAR);
      started.push(...decision.runs.map(({ entry }) => entry.dueAt));
      Object.assign(standing, { state: decision.next.state, versions: [], usedDay: decision.usedDay });
      now = wakeAt;
    }
    const previewed = between(await planner.timetable(spec, NEW_YEAR), NEW_YEAR - 1, NEW_YEAR + 365 * DAY);
    expect(started, timeZone).toEqual(previewed.map(({ dueAt }) => dueAt));
    expect(started.length).toBeGreaterThan(40);
  }
});

test("the day that Samoa left out runs once, a day later", () => {
  const zone = Zone.named("Pacific/Apia");
  for (const schedule of [{ type: "cron", expression: "0 8 * * *" }, Schedule.parse({ type: "daily", from: "8:00" })]) {
    const found = between(timetableOf({ schedule, timeZone: zone.name, validFrom: "2011-12-29" }), 0, Infinity, 3);
    expect(found.map(({ dueAt }) => new Date(zone.wallOf(dueAt)).toISOString().slice(5, 16))).toEqual([
      "12-29T08:00",
      "12-31T08:00",
      "01-01T08:00",
    ]);
  }
});
