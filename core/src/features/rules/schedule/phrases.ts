import type { Language } from "@millrace/sdk/api";
import type { Weekday } from "../../../kernel/days.ts";
import { ORDINALS } from "./fields.ts";

export type Unit = "second" | "minute" | "hour" | "day" | "week" | "month" | "year";

export interface Phrases {
  each: Record<Unit, string>;
  /** `amount` is `count` with its unit, such as "5 minutes". */
  every(amount: string, count: number): string;
  /** A negative place counts from the end. */
  place(place: number, weekday?: Weekday): string;
  days(places: string): string;
  times(count: number): string;
  until(date: string): string;
  workingDay: string;
  ofYear: string;
  week: string;
  ofThose: string;
  minute: string;
  second: string;
  workingDaysOnly: string;
  shortMonthsSkipped: string;
  shift: { next: string; previous: string };
  once: string;
  startup: string;
}
const SUFFIXES: Record<string, string> = { one: "st", two: "nd", few: "rd", other: "th" };
const ordinal = (place: number): string =>
  ORDINALS[place - 1] ?? `${place}${SUFFIXES[new Intl.PluralRules("en", { type: "ordinal" }).select(place)]}`;

const en: Phrases = {
  each: {
    second: "every second",
    minute: "every minute",
    hour: "hourly",
    day: "daily",
    week: "weekly",
    month: "monthly",
    year: "yearly",
  },
  every: (amount) => `every ${amount}`,
  place: (place) => (place === -1 ? "last" : place < 0 ? `${ordinal(-place)} to last` : ordinal(place)),
  days: (places) => `${places} day`,
  times: (count) => (count === 1 ? "once" : `${count} times`),
  until: (date) => `until ${date}`,
  workingDay: "working day",
  ofYear: "of the year",
  week: "week",
  ofThose: "of those",
  minute: "minute",
  second: "second",
  workingDaysOnly: "on working days",
  shortMonthsSkipped: "not in months that lack the day",
  shift: { next: "a day off moves to the next day", previous: "a day off moves to the day before" },
  once: "once",
  startup: "at each start of a node",
};

const cs: Phrases = {
  each: {
    second: "každou sekundu",
    minute: "každou minutu",
    hour: "každou hodinu",
    day: "denně",
    week: "týdně",
    month: "měsíčně",
    year: "ročně",
  },
  every: (amount, count) => `${count < 5 ? "každé" : "každých"} ${amount}`,
  place: (place) => (place === -1 ? "poslední" : place < 0 ? `od konce ${-place}.` : `${place}.`),
  days: (places) => `${places} den`,
  times: (count) => `${count}krát`,
  until: (date) => `do ${date}`,
  workingDay: "pracovní den",
  ofYear: "v roce",
  week: "týden",
  ofThose: "z nich",
  minute: "minuta",
  second: "sekunda",
  workingDaysOnly: "v pracovní dny",
  shortMonthsSkipped: "kromě měsíců, které ten den nemají",
  shift: { next: "z volného dne se přesouvá na následující", previous: "z volného dne se přesouvá na předchozí" },
  once: "jednou",
  startup: "při každém spuštění uzlu",
};

const SLOVAK_FEMININE: (Weekday | undefined)[] = ["wed", "sat", "sun"];

const sk: Phrases = {
  each: {
    second: "každú sekundu",
    minute: "každú minútu",
    hour: "každú hodinu",
    day: "denne",
    week: "týždenne",
    month: "mesačne",
    year: "ročne",
  },
  every: cs.every,
  place(place, weekday) {
    if (place === -1) return SLOVAK_FEMININE.includes(weekday) ? "posledná" : "posledný";
    return place < 0 ? `od konca ${-place}.` : `${place}.`;
  },
  days: (places) => `${places} deň`,
  times: (count) => `${count}-krát`,
  until: cs.until,
  workingDay: "pracovný deň",
  ofYear: "v roku",
  week: "týždeň",
  ofThose: "z nich",
  minute: "minúta",
  second: "sekunda",
  workingDaysOnly: "v pracovné dni",
  shortMonthsSkipped: "okrem mesiacov, ktoré ten deň nemajú",
  shift: { next: "z voľného dňa sa presúva na nasledujúci", previous: "z voľného dňa sa presúva na predchádzajúci" },
  once: "raz",
  startup: "pri každom spustení uzla",
};

export const PHRASES: Record<Language, Phrases> = { en, cs, sk };
