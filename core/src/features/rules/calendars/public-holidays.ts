import type { Country, Language } from "@millrace/sdk/api";
import { DAY } from "../../../kernel/days.ts";
import { quote, Refusal } from "../../../kernel/refusal.ts";
import { dayOf } from "../schedule/days.ts";
import type { Span, SpansIn } from "./span.ts";

/** The library is large; and its CommonJS build fails on the Chinese calendar. */
const loadHolidays = async () => new (await import("date-holidays")).default();

/** Each country, and after it its states and their regions, which have the names that they give themselves. */
export async function countries(language: Language): Promise<Country[]> {
  const holidays = await loadHolidays();
  const names = new Intl.DisplayNames(language, { type: "region" });
  const within = (outer: Country, parts: Record<string, string> = {}): [string, Country][] =>
    Object.entries(parts).map(([code, name]) => [
      code,
      { code: `${outer.code}-${code}`, name: `${outer.name}, ${name}` },
    ]);
  return Object.keys(holidays.getCountries()).flatMap((code) => {
    const country = { code, name: names.of(code) ?? code };
    const states = within(country, holidays.getStates(code)).flatMap(([own, state]) => [
      state,
      ...within(state, holidays.getRegions(code, own)).map(([, region]) => region),
    ]);
    return [country, ...states];
  });
}

/** The whole days that are public holidays in a country (`PL`), a state (`DE-BY`) or a region of one (`DE-BY-A`). */
export async function publicHolidays(place: string): Promise<SpansIn> {
  const holidays = await loadHolidays();
  const [given = "", ...within] = place.split(/[-._ ]/);
  const country = codeAmong(holidays.getCountries("en"), given, "country", place);
  const state = within[0] && codeAmong(holidays.getStates(country, "en"), within[0], `region of ${country}`, place);
  const rest = within.slice(1).join("-");
  const region = state && rest && codeAmong(holidays.getRegions(country, state, "en"), rest, `part of ${state}`, place);
  holidays.init({ country, state, region }, { types: ["public"], timezone: "UTC" });

  const beginningIn = (year: number): Span[] =>
    holidays.getHolidays(year).map(({ date, start, end }) => {
      // A day that begins at the sunset before has its own midnight in `date`. A half day gives an empty span.
      const begins = Date.parse(`${date.slice(0, 10)}T${date.slice(11, 19)}Z`);
      return [Math.ceil(begins / DAY), dayOf(begins + end.getTime() - start.getTime()) - 1];
    });
  return (year) => [...beginningIn(year - 1), ...beginningIn(year)];
}

function codeAmong(names: Record<string, string> = {}, given: string, what: string, place: string): string {
  const known = Object.entries(names);
  const code = known.find(([code]) => code.toLowerCase() === given.toLowerCase())?.[0];
  if (code) return code;
  const named = known.find(([, name]) => [given, place].some((text) => name.toLowerCase() === text.toLowerCase()));
  const all =
    what === "country"
      ? 'Give an ISO code, such as "GB" or "DE-BY".'
      : `Known: ${Object.keys(names).join(", ") || "none"}.`;
  const mend = named ? `Did you mean "${named[0]}"?` : all;
  throw Refusal.invalid({ field: "country", message: `${quote(given)} is not the code of a known ${what}. ${mend}` });
}
