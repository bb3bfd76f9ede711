import type { Language } from "@millrace/sdk/api";
import { DAY, WEEKDAYS, type Weekday } from "../../../kernel/days.ts";
import { milliseconds } from "../../../kernel/duration.ts";
import { PHRASES, type Phrases, type Unit } from "./phrases.ts";

const UNITS = Object.entries({ day: DAY, hour: 3_600_000, minute: 60_000, second: 1000, millisecond: 1 });
const wordings = new Map<Language, Wording>();

/** Names, lists and amounts in one language. Making the runtime's formatters is slow, so they are kept. */
export class Wording {
  readonly phrases: Phrases;
  readonly #language: Language;
  readonly #list: Intl.ListFormat;
  readonly #weekdays: string[];
  readonly #months: string[];
  readonly #amounts = new Map<string, Intl.NumberFormat>();

  private constructor(language: Language) {
    const names = (options: Intl.DateTimeFormatOptions, count: number, dateOf: (at: number) => number): string[] => {
      const format = new Intl.DateTimeFormat(language, { ...options, timeZone: "UTC" });
      return Array.from({ length: count }, (_, at) => format.format(dateOf(at)));
    };
    this.phrases = PHRASES[language];
    this.#language = language;
    this.#list = new Intl.ListFormat(language === "en" ? "en-GB" : language);
    this.#weekdays = names({ weekday: "long" }, 7, (at) => Date.UTC(2024, 0, 1 + at));
    this.#months = names({ month: "long" }, 12, (at) => Date.UTC(2024, at, 1));
  }

  static in(language: Language): Wording {
    if (!wordings.has(language)) wordings.set(language, new Wording(language));
    return wordings.get(language) as Wording;
  }

  list(items: (string | number)[]): string {
    return this.#list.format([...new Set(items.map(String))]).replaceAll("\u00a0", " ");
  }

  months(numbers: number[]): string {
    return this.list(numbers.map((number) => this.#months[number - 1] as string));
  }

  places(places: (number | "last")[], weekday?: Weekday): string {
    return this.list(places.map((place) => this.phrases.place(place === "last" ? -1 : place, weekday)));
  }

  /** "Tuesday", or "second and last Tuesday". */
  weekday(weekday: Weekday, weeks?: (number | "last")[]): string {
    const name = this.#weekdays[WEEKDAYS.indexOf(weekday)] as string;
    return weeks ? `${this.places(weeks, weekday)} ${name}` : name;
  }

  every(count: number, unit: Unit | "millisecond"): string {
    if (count === 1 && unit !== "millisecond") return this.phrases.each[unit];
    const format =
      this.#amounts.get(unit) ?? new Intl.NumberFormat(this.#language, { style: "unit", unit, unitDisplay: "long" });
    this.#amounts.set(unit, format);
    return this.phrases.every(format.format(count), count);
  }

  /** A duration as a frequency, in the largest unit that divides it. */
  pace(duration: string): string {
    const length = Math.round(milliseconds(duration));
    const [unit, size] = UNITS.find(([, size]) => length % size === 0) as [Unit, number];
    return this.every(length / size, unit);
  }
}
