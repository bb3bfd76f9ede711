import fc from "fast-check";
import { expect, test } from "vitest";
import { readCrontab } from "../../core/src/cli/import/crontab.ts";
import { rulesOf } from "../../core/src/cli/import/crontab-rules.ts";
import { Calendar } from "../../core/src/features/rules/calendars/calendar.ts";
import { timetableOf } from "../../core/src/features/rules/schedule/timetable.ts";
import { inWords } from "../../core/src/features/rules/schedule/words.ts";
import { DEFINITION_NAME } from "../../core/src/kernel/definitions/kind.ts";
import { Refusal } from "../../core/src/kernel/refusal.ts";

const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 500) };
const PIECES = [
  "",
  " ",
  "\n",
  "\0",
  ",",
  ";",
  ":",
  "=",
  "-",
  "/",
  "*",
  "#",
  "%",
  "\\",
  "L",
  "W",
  "T",
  "Z",
  "0",
  "1",
  "31",
  "9999",
  "é",
];

/** A sound text with a few pieces put in, or in place of a part. */
const damaged = (...texts) =>
  fc
    .tuple(
      fc.constantFrom(...texts),
      fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(3), fc.constantFrom(...PIECES)), { maxLength: 3 }),
    )
    .map(([sound, edits]) =>
      edits.reduce(
        (text, [at, cut, piece]) => text.slice(0, at % text.length) + piece + text.slice((at % text.length) + cut),
        sound,
      ),
    );

async function readOrRefused(read) {
  try {
    await read();
  } catch (error) {
    expect(error).toBeInstanceOf(Refusal);
  }
}

test("a damaged expression or RRULE gives a later time and words, or a refusal", async () => {
  const schedules = fc.oneof(
    damaged("0/15 8-17 L-2,15W jan-jun mon#2,5L", "0 0 12 ? * 1-5", "@daily   ").map((expression) => ({
      type: "cron",
      expression,
    })),
    damaged(
      "FREQ=MONTHLY;BYDAY=-1FR,2TU;BYSETPOS=1;COUNT=9",
      "FREQ=HOURLY;INTERVAL=5;BYMONTHDAY=3;UNTIL=20281231T170000Z",
    ).map((rule) => ({ type: "rrule", rule })),
  );
  const after = Date.UTC(2027, 0, 1);
  const check = (schedule) =>
    readOrRefused(() => {
      const found = timetableOf({ schedule, timeZone: "Europe/Prague", validFrom: "2027-01-01" }).next(after);
      expect(found?.dueAt ?? Infinity).toBeGreaterThan(after);
      expect(inWords(schedule)).not.toMatch(/undefined|NaN/);
    });
  await fc.assert(fc.asyncProperty(schedules, check), runs);
});

test("a damaged iCalendar file gives days or a refusal", async () => {
  const lines = `BEGIN:VCALENDAR BEGIN:VEVENT UID:a DTSTART;VALUE=DATE:20270104 DURATION:P2D RRULE:FREQ=WEEKLY;BYDAY=MO;UNTIL=20270301
    EXDATE:20270111,20270118 END:VEVENT BEGIN:VEVENT UID:a RECURRENCE-ID:20270125 DTSTART:20270126T000000Z DTEND:20270127T000000Z END:VEVENT END:VCALENDAR`;
  const check = (ics) => readOrRefused(async () => (await Calendar.of({ dates: [], ics })).daysIn(2027));
  await fc.assert(fc.asyncProperty(damaged(lines.replace(/\s+/g, "\n")), check), runs);
});

test("each line of a damaged crontab becomes a rule with a sound name, a variable or a fault", () => {
  const check = (text) => {
    const { entries, faults } = readCrontab(text);
    const rules = rulesOf(entries, { prefix: "cron", timeZone: "UTC" }, faults);
    const lines = text.split("\n").filter((line) => !/^\s*(#|$|[A-Za-z_]\w*\s*=)/.test(line));
    expect(rules.length + faults.length).toBe(lines.length);
    for (const { name } of rules) expect(name).toMatch(DEFINITION_NAME);
  };
  fc.assert(
    fc.property(damaged("CRON_TZ=UTC\n# b\n30 2 * * 1-5 /opt/b.sh -f\n@reboot cd /a && ./b 1\\%%in"), check),
    runs,
  );
});
