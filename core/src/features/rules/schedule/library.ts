import { createRequire } from "node:module";

interface Libraries {
  croner: typeof import("croner");
  "cronstrue/i18n": typeof import("cronstrue/i18n").default;
  "rrule-temporal": typeof import("rrule-temporal");
  "ical.js": typeof import("ical.js").default;
}

const load = createRequire(import.meta.url);

/** Loads a library when it is first needed, and at once, so that the functions which use it need not be async. */
export const library = <Name extends keyof Libraries>(name: Name): Libraries[Name] => load(name);
