import type { IconNode } from "lucide";
import type { FunctionComponent } from "preact";
import type { Word } from "../i18n/words.ts";
import { lazy } from "../parts/lazy.tsx";
import type { Ability } from "./me.ts";
import type { Route } from "./route.ts";

export interface PageEntry {
  /** Its address is `#/<name>`, and its label the word of this name. */
  name: Word;
  icon?: IconNode;
  needs?: Ability;
  Page: FunctionComponent<Route>;
}

export const page = (
  name: Word,
  load: Parameters<typeof lazy<Route>>[0],
  icon?: IconNode,
  needs?: Ability,
): PageEntry => ({
  name,
  icon,
  needs,
  Page: lazy(load),
});
