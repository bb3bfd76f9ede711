import { preference } from "./preference.ts";

/** In the order in which each text gives them. */
export const LANGUAGES = ["en", "cs", "sk"] as const;
export type Language = (typeof LANGUAGES)[number];

const browserTags = globalThis.navigator?.languages ?? [];
const languageOf = (tag: string): Language | undefined => LANGUAGES.find((each) => each === tag.split("-")[0]);

export const language = preference("language", LANGUAGES, browserTags.map(languageOf).find(Boolean) ?? "en");

/** The browser's own variety of the chosen language, so that `en-GB` keeps its order of day and month. */
const locale = (): string => browserTags.find((tag) => languageOf(tag) === language.get()) ?? language.get();

/** Making an Intl formatter costs far more than using it, so each is made once for a locale. */
export function perLocale<Made>(make: (locale: string) => Made): () => Made {
  const made = new Map<Language, Made>();
  return () => {
    if (!made.has(language.get())) made.set(language.get(), make(locale()));
    return made.get(language.get()) as Made;
  };
}
