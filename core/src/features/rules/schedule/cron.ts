import type { CronPattern } from "croner";
import { quote, Refusal } from "../../../kernel/refusal.ts";
import { type Day, daysBetween, HORIZON, isInWeek, type Month, modulo, nextDay, weekdayOf } from "./days.ts";
import { library } from "./library.ts";
import { type NextWall, onDays } from "./wall-clock.ts";

/** In the order of croner's bits. */
const WEEKS = [1, 2, 3, 4, 5, "last"] as const;
const FROM_THE_END = /^L(?:-([12]?\d|30))?(W)?$/;
const LONG_NAME =
  /\b(?:(MON|FRI|SUN)DAY|(TUE)S(?:DAY)?|(WED)NESDAY|(THU)R(?:S|SDAY)?|(SAT)URDAY|(JAN)UARY|(FEB)RUARY|(MAR)CH|(APR)IL|(JUN)E|(JUL)Y|(AUG)UST|(SEP)T(?:EMBER)?|(OCT)OBER|(NOV|DEC)EMBER)\b/g;

const setIn = (flags: number[]): number[] => flags.flatMap((flag, at) => (flag ? [at] : []));

export const withShortNames = (expression: string): string =>
  expression.toUpperCase().replace(LONG_NAME, (name) => name.slice(0, 3));

/** Throws a Refusal that names the faulty field. */
export function readCron(expression: string): { readings: NextWall; keepsPace: boolean } {
  const fields = withShortNames(expression).split(/\s+/);
  const isNickname = expression.startsWith("@");
  if (/^@reboot$/i.test(expression)) throw refusal(expression, 'for each start of a node, use the type "startup"');
  if (!isNickname && fields.length !== 5 && fields.length !== 6) {
    const expected = "minute, hour, day, month and weekday, with seconds before them if wanted";
    throw refusal(expression, `it has ${fields.length} fields, and needs five or six: ${expected}`);
  }

  // croner knows no "L-2", so the days that count from a month's end are read here, and it is given an "L" for each.
  const days = isNickname ? [] : (fields.at(-3) as string).split(",");
  const fromTheEnd = days.flatMap((day) => {
    const [found, back = 0, nearest] = FROM_THE_END.exec(day) ?? [];
    return found ? [{ back: Number(back), nearest: nearest !== undefined }] : [];
  });
  const known = isNickname ? fields : fields.with(-3, days.map((day) => day.replace(FROM_THE_END, "L")).join(","));
  // Only these parts are kept: the whole pattern holds a list of 10,000 years.
  const { second, minute, hour, day, nearestWeekdays, month, dayOfWeek, starDOM, starDOW, useAndLogic } = parse(
    expression,
    known.join(" "),
  );
  const [plain, nearest, months] = [setIn(day), setIn(nearestWeekdays), setIn(month)];

  function daysOf(month: Month): Day[] {
    if (!months.includes(month.number - 1)) return [];
    const named = new Set([
      ...plain.map((at) => month.first + at),
      ...nearest.map((at) => nearestWeekday(month.first + at, month)),
      ...fromTheEnd.map(({ back, nearest }) =>
        nearest ? nearestWeekday(month.last - back, month) : month.last - back,
      ),
    ]);
    const onWeekday = (day: Day): boolean =>
      WEEKS.some((week, bit) => (dayOfWeek[modulo(day + 4, 7)] as number) & (1 << bit) && isInWeek(day, month, week));
    return daysBetween(month.first, month.last).filter((day) =>
      starDOM || starDOW || useAndLogic ? named.has(day) && onWeekday(day) : named.has(day) || onWeekday(day),
    );
  }

  const times = { hours: setIn(hour), minutes: setIn(minute), seconds: setIn(second) };
  return {
    readings: onDays((from) => nextDay(daysOf, from, from + HORIZON), times),
    keepsPace: times.hours.length === 24 || /^[*?]/.test(fields.at(-4) ?? ""),
  };
}

/** Monday to Friday, without leaving the month. A day that the month lacks stays outside it. */
function nearestWeekday(day: Day, { first, last }: Month): Day {
  if (day < first || day > last) return day;
  if (weekdayOf(day) === "sat") return day === first ? day + 2 : day - 1;
  if (weekdayOf(day) === "sun") return day === last ? day - 2 : day + 1;
  return day;
}

function parse(expression: string, known: string): CronPattern {
  const { CronPattern } = library("croner");
  try {
    return new CronPattern(known, undefined, { mode: "5-or-6-parts", sloppyRanges: true });
  } catch (error) {
    const { message, field } = error as Error & { field?: string };
    if (known.startsWith("@")) throw refusal(expression, "use @hourly, @daily, @weekly, @monthly or @yearly");
    throw refusal(expression, `${field ? `in the field ${field}: ` : ""}${message.replace("CronPattern: ", "")}`);
  }
}

const refusal = (expression: string, cause: string): Refusal =>
  Refusal.invalid({ field: "expression", message: `${quote(expression)} is not a cron expression: ${cause}` });
