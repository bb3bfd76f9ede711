import type { Language } from "@millrace/sdk/api";
import { WEEKDAYS, type Weekday } from "../../../kernel/days.ts";
import { withShortNames } from "./cron.ts";
import { library } from "./library.ts";
import type { Unit } from "./phrases.ts";
import { FREQUENCIES, numbersIn, type RruleParts, rruleParts, untilOf } from "./rrule-parts.ts";
import type { Schedule, Windowed } from "./spec.ts";
import { Wording } from "./wording.ts";

type Clause = string | 0 | false | undefined;

/** A schedule in words: "second Tuesday, monthly, 08:00". */
export function inWords(schedule: Schedule, language: Language = "en"): string {
  return clausesOf(schedule, language).filter(Boolean).join(", ");
}

function clausesOf(schedule: Schedule, language: Language): Clause[] {
  const say = Wording.in(language);
  switch (schedule.type) {
    case "continuous":
      return [say.pace(schedule.every), schedule.calls && say.phrases.times(schedule.calls)];
    case "daily":
      return [say.every(schedule.interval, "day"), ...windowClauses(schedule, say)];
    case "weekly": {
      const isMonthly = schedule.weeks && schedule.interval === 1;
      return [
        say.list(schedule.weekdays.map((weekday) => say.weekday(weekday, schedule.weeks))),
        say.every(schedule.interval, isMonthly ? "month" : "week"),
        ...windowClauses(schedule, say),
      ];
    }
    case "monthly": {
      const { days, weekdays, weeks, businessDays, months, interval, shortMonths } = schedule;
      return [
        days && say.phrases.days(say.places(days)),
        weekdays && say.list(weekdays.map((weekday) => say.weekday(weekday, weeks))),
        businessDays && `${say.places(businessDays)} ${say.phrases.workingDay}`,
        months && say.months(months),
        say.every(interval, months && interval === 1 ? "year" : "month"),
        ...windowClauses(schedule, say),
        shortMonths === "skip" && say.phrases.shortMonthsSkipped,
      ];
    }
    case "cron":
      return [cronInWords(schedule.expression, language)];
    case "rrule":
      return ruleClauses(rruleParts(schedule.rule), say);
    case "once":
      return [say.phrases.once, schedule.at.replace("T", " ")];
    case "startup":
      return [say.phrases.startup];
  }
}

function windowClauses({ from, to, repeat, workingDays, shift }: Windowed, say: Wording): Clause[] {
  return [
    repeat ? `${from}–${to ?? "24:00"} ${say.pace(repeat)}` : from,
    workingDays && !shift && say.phrases.workingDaysOnly,
    shift && say.phrases.shift[shift],
  ];
}

/** Where the library would leave out a part of the day fields, or cannot read them, the expression speaks for itself. */
function cronInWords(expression: string, locale: Language): string {
  const short = expression.startsWith("@") ? expression.toLowerCase() : withShortNames(expression);
  const [days = "", , weekdays = ""] = short.split(/\s+/).slice(-3);
  if (/[LW].*,|,.*[LW]|L-\d+W/.test(days) || /\+|[#L].*,|[,-].*[#L]/.test(weekdays)) return `cron ${expression}`;
  try {
    const text = library("cronstrue/i18n").toString(short, { locale, use24HourTimeFormat: true });
    return text.replace(/^./, (letter) => letter.toLowerCase());
  } catch {
    return `cron ${expression}`;
  }
}

const UNITS: Unit[] = ["second", "minute", "hour", "day", "week", "month", "year"];
const MOST_TIMES_LISTED = 6;

function ruleClauses(parts: RruleParts, say: Wording): Clause[] {
  const { FREQ, INTERVAL = "1", BYDAY, BYMONTHDAY, BYYEARDAY, BYWEEKNO, BYMONTH, BYSETPOS, COUNT, UNTIL } = parts;
  const { phrases } = say;
  const weekday = (day: string): string => {
    const name = WEEKDAYS.find((each) => each.startsWith(day.slice(-2).toLowerCase())) as Weekday;
    return say.weekday(name, day.length > 2 ? [Number.parseInt(day, 10)] : undefined);
  };
  return [
    BYDAY && say.list(BYDAY.split(",").map(weekday)),
    BYMONTHDAY && phrases.days(say.places(numbersIn(BYMONTHDAY))),
    BYYEARDAY && `${phrases.days(say.places(numbersIn(BYYEARDAY)))} ${phrases.ofYear}`,
    BYWEEKNO && `${say.places(numbersIn(BYWEEKNO))} ${phrases.week} ${phrases.ofYear}`,
    BYMONTH && say.months(numbersIn(BYMONTH)),
    BYSETPOS && `${say.places(numbersIn(BYSETPOS))} ${phrases.ofThose}`,
    say.every(Number(INTERVAL), UNITS[FREQUENCIES.indexOf(FREQ)] as Unit),
    ...timeClauses(parts, say),
    COUNT && phrases.times(Number(COUNT)),
    UNTIL && phrases.until(untilOf(UNTIL).replace("T", " ")),
  ];
}

function timeClauses({ BYHOUR, BYMINUTE, BYSECOND }: RruleParts, say: Wording): Clause[] {
  const [hours = [], minutes = [], seconds = []] = [BYHOUR, BYMINUTE, BYSECOND].map((list) =>
    list ? numbersIn(list) : [],
  );
  const twoDigits = (number: number): string => String(number).padStart(2, "0");
  const times = hours.flatMap((hour) => minutes.map((minute) => `${twoDigits(hour)}:${twoDigits(minute)}`));
  const second = seconds.some(Boolean) && `${say.phrases.second} ${say.list(seconds)}`;
  if (times.length > 0 && times.length <= MOST_TIMES_LISTED) return [say.list(times), second];
  return [BYHOUR && `${say.list(hours)} h`, BYMINUTE && `${say.phrases.minute} ${say.list(minutes)}`, second];
}
