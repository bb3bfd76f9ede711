import { quote, Refusal, unknownName } from "../../../kernel/refusal.ts";
import { isDate } from "./fields.ts";

export const FREQUENCIES = ["SECONDLY", "MINUTELY", "HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY"] as const;
export type Frequency = (typeof FREQUENCIES)[number];

type Check = [expected: string, fits: (value: string) => boolean];

const isWithin = (value: string, least: number, most: number): boolean =>
  /^[+-]?\d{1,9}$/.test(value) &&
  Number(value) >= least &&
  Number(value) <= most &&
  (least >= 0 || Number(value) !== 0);
const number = (least: number, most: number): Check => [`${least} to ${most}`, (value) => isWithin(value, least, most)];
const numbers = (least: number, most: number): Check => [
  `a list of ${least} to ${most}${least < 0 ? ", without 0" : ""}`,
  (list) => list.split(",").every((value) => isWithin(value, least, most)),
];

const UNTIL = /^(\d{4})(\d\d)(\d\d)(?:T([01]\d|2[0-3])([0-5]\d)([0-5]\d)(Z)?)?$/;
const BY_DAY = /^([+-]?(?:[1-9]|[1-4]\d|5[0-3]))?(MO|TU|WE|TH|FR|SA|SU)$/;

/** The library passes over parts and values that it does not know, which would hide a typing mistake. */
const PARTS = {
  FREQ: [`one of ${FREQUENCIES.join(", ")}`, (value) => FREQUENCIES.includes(value as Frequency)],
  INTERVAL: number(1, 1_000_000),
  COUNT: number(1, 10_000),
  UNTIL: ["such as 20271231 or 20271231T170000Z", (value) => UNTIL.test(value) && isDate(untilOf(value).slice(0, 10))],
  BYSECOND: numbers(0, 59),
  BYMINUTE: numbers(0, 59),
  BYHOUR: numbers(0, 23),
  BYDAY: ["a list such as MO,FR or 2TU,-1SU", (list) => list.split(",").every((value) => BY_DAY.test(value))],
  BYMONTHDAY: numbers(-31, 31),
  BYYEARDAY: numbers(-366, 366),
  BYWEEKNO: numbers(-53, 53),
  BYMONTH: numbers(1, 12),
  BYSETPOS: numbers(-366, 366),
  WKST: ["a weekday such as MO", (value) => value.length === 2 && BY_DAY.test(value)],
} satisfies Record<string, Check>;

export type RruleParts = Partial<Record<keyof typeof PARTS, string>> & { FREQ: Frequency };

/** An UNTIL as a `Moment`. */
export const untilOf = (value: string): string =>
  value.replace(UNTIL, value.includes("T") ? "$1-$2-$3T$4:$5:$6$7" : "$1-$2-$3");

export const rruleRefusal = (message: string): Refusal => Refusal.invalid({ field: "rule", message });

/** The parts of an RRULE, in any case, with or without its "RRULE:". */
export function rruleParts(rule: string): RruleParts {
  if (/DTSTART/i.test(rule)) throw rruleRefusal("takes no DTSTART: it starts at validFrom, in timeZone");
  if (/EXDATE|RDATE/i.test(rule))
    throw rruleRefusal("must be an RRULE alone. Put the days to leave out in a calendar.");
  const text = rule.toUpperCase().replace(/\s/g, "");
  const parts: Record<string, string> = {};
  for (const part of text.replace(/^RRULE:/, "").split(";")) {
    if (part === "") continue;
    const [name = "", value = ""] = part.split(/=(.*)/);
    if (!Object.hasOwn(PARTS, name))
      throw rruleRefusal(
        `the part ${unknownName(name, Object.keys(PARTS), "A rule is such as FREQ=WEEKLY;BYDAY=MO.")}`,
      );
    const [expected, fits] = PARTS[name as keyof typeof PARTS];
    if (name in parts) throw rruleRefusal(`${name} is given twice`);
    if (!fits(value)) throw rruleRefusal(`${name} must be ${expected}, not ${quote(value)}`);
    parts[name] = value;
  }
  if (!parts.FREQ) throw rruleRefusal("needs a FREQ, as in FREQ=WEEKLY;BYDAY=MO");
  if (parts.COUNT && parts.UNTIL) throw rruleRefusal("takes COUNT or UNTIL, not both");
  return parts as RruleParts;
}

export const numbersIn = (list: string): number[] => [...new Set(list.split(",").map(Number))].sort((a, b) => a - b);
