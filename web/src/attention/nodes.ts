import { formatDateTime } from "../i18n/format.ts";
import { texts } from "../i18n/texts.ts";
import * as sources from "../live/sources.ts";
import { may } from "../shell/me.ts";
import { link } from "../shell/route.ts";
import type { AttentionItem, Finder } from "./item.ts";

const t = texts({
  dead: (name: string) => [`The node ${name} does not answer`, `Uzel ${name} neodpovídá`, `Uzol ${name} neodpovedá`],
  lastHeard: (time: string) => [
    `Its last heartbeat was at ${time}.`,
    `Naposledy se ozval ${time}.`,
    `Naposledy sa ozval ${time}.`,
  ],
  drained: (name: string) => [
    `The node ${name} takes no jobs`,
    `Uzel ${name} nepřijímá úlohy`,
    `Uzol ${name} neprijíma úlohy`,
  ],
  resumeIt: [
    "It was drained. Resume it when its upkeep is done.",
    "Byl odstaven. Po údržbě jej vraťte do provozu.",
    "Bol odstavený. Po údržbe ho vráťte do prevádzky.",
  ],
  unconfigured: (name: string) => [
    `The plugin ${name} needs its configuration`,
    `Plugin ${name} potřebuje konfiguraci`,
    `Plugin ${name} potrebuje konfiguráciu`,
  ],
  failed: (name: string) => [
    `The plugin ${name} failed to load`,
    `Plugin ${name} se nepodařilo načíst`,
    `Plugin ${name} sa nepodarilo načítať`,
  ],
});

export const nodeTrouble: Finder = async (api) =>
  (await sources.nodes.load(api)).flatMap(({ name, state, heartbeatAt }): AttentionItem[] => {
    const href = link("start", { node: name });
    if (state === "dead")
      return [{ tone: "broken", title: t.dead(name), detail: t.lastHeard(formatDateTime(heartbeatAt)), href }];
    return state === "drained" || state === "draining"
      ? [{ tone: "queued", title: t.drained(name), detail: t.resumeIt, href }]
      : [];
  });

export const pluginTrouble: Finder = async (api, me) =>
  (await sources.plugins.load(api))
    // A bundled plugin that nobody has configured is merely unused, and has no error.
    .filter(({ state, error }) => state === "failed" || error)
    .map(({ name, state, error }) => ({
      tone: "broken",
      title: state === "unconfigured" ? t.unconfigured(name) : t.failed(name),
      detail:
        error && state !== "unconfigured"
          ? `${error.file}${error.line === null ? "" : `:${error.line}`}: ${error.message}`
          : error?.message,
      href: may(me, "administer") ? link("admin", "plugins") : undefined,
    }));
