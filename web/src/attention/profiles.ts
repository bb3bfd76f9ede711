import { plural, texts } from "../i18n/texts.ts";
import { allProfiles, brokenLink } from "../pages/profiles/profile.ts";
import { may } from "../shell/me.ts";
import type { Finder } from "./item.ts";

const t = texts({
  broken: (n: number, profile: string) => [
    `${plural(n, "input", "inputs")} of the profile ${profile} did not get through`,
    `${plural(n, "vstup", "vstupy", "vstupů")} profilu ${profile} se nepodařilo zpracovat`,
    `${plural(n, "vstup", "vstupy", "vstupov")} profilu ${profile} sa nepodarilo spracovať`,
  ],
});

export const profileTrouble: Finder = async (api, me) =>
  (await allProfiles.load(api))
    .filter(({ status }) => status.broken > 0)
    .map(({ name, status }) => ({
      tone: "broken",
      title: t.broken(status.broken, name),
      href: brokenLink(name, may(me, "operate")),
    }));
