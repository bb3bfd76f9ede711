import { formatCount } from "./format.ts";
import { LANGUAGES, language, perLocale } from "./language.ts";

export type Text = readonly [en: string, cs: string, sk: string];

type Entry = Text | ((...values: never[]) => Text);

type Translated<Entries> = {
  readonly [Key in keyof Entries]: Entries[Key] extends (...values: infer Values) => Text
    ? (...values: Values) => string
    : string;
};

export const translate = (text: Text): string => text[LANGUAGES.indexOf(language.get())] as string;

/**
 * Each property gives its text in the language of the moment, so read it while drawing, not into a module's constant.
 *
 * @example
 * const t = texts({
 *   title: ["Jobs", "Úlohy", "Úlohy"],
 *   job: (id: string) => [`Job ${id}`, `Úloha ${id}`, `Úloha ${id}`],
 * });
 */
export function texts<Entries extends Record<string, Entry>>(entries: Entries): Translated<Entries> {
  const translated = {};
  for (const [key, entry] of Object.entries(entries)) {
    const get =
      typeof entry === "function"
        ? () =>
            (...values: never[]) =>
              translate(entry(...values))
        : () => translate(entry);
    Object.defineProperty(translated, key, { get, enumerable: true });
  }
  return translated as Translated<Entries>;
}

const rules = perLocale((locale) => new Intl.PluralRules(locale));

/** `plural(2, "job", "jobs")` is "2 jobs". Czech and Slovak give the forms for 1, for 2 to 4, and for the rest. */
export function plural(count: number, one: string, few: string, other = few): string {
  const category = rules().select(count);
  return `${formatCount(count)} ${category === "one" ? one : category === "few" ? few : other}`;
}
