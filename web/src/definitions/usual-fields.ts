import type { PluginView } from "@millrace/sdk/api";
import type { FormOptions } from "../forms/form-context.ts";
import { namesAt } from "../forms/suggesting-input.tsx";
import { texts } from "../i18n/texts.ts";
import { words } from "../i18n/words.ts";

const LABELS = texts({
  enabled: ["Enabled", "Zapnuto", "Zapnuté"],
  type: ["Type", "Typ", "Typ"],
  nodeType: ["Node type", "Typ uzlu", "Typ uzla"],
  timeZone: ["Time zone", "Časové pásmo", "Časové pásmo"],
  timeout: ["Timeout", "Časový limit", "Časový limit"],
  retry: ["Retries", "Opakování", "Opakovanie"],
  "retry.attempts": ["Attempts", "Počet pokusů", "Počet pokusov"],
  "retry.initialDelay": ["First delay", "První prodleva", "Prvé oneskorenie"],
  "retry.factor": ["Factor", "Násobitel", "Násobiteľ"],
  "retry.maxDelay": ["Longest delay", "Nejdelší prodleva", "Najdlhšie oneskorenie"],
  throttle: ["Throttle", "Přibrzdění", "Pribrzdenie"],
  "throttle=system": ["As the throttle's default", "Podle výchozí volby", "Podľa predvolenej voľby"],
  "throttle=on": ["On", "Zapnuto", "Zapnuté"],
  "throttle=off": ["Off", "Vypnuto", "Vypnuté"],
  limit: ["Limit", "Limit", "Limit"],
  per: ["Per", "Za dobu", "Za čas"],
});

const HINTS = texts({
  throttle: [
    "Whether its jobs are slowed while their node is throttled",
    "Zda se úlohy zpomalí, když je jejich uzel přibrzděn",
    "Či sa úlohy spomalia, keď je ich uzol pribrzdený",
  ],
  "retry.attempts": ["In all, the first included", "Celkem, včetně prvního", "Spolu, vrátane prvého"],
  "retry.factor": [
    "Each delay is this many times the last",
    "Každá prodleva je tolikrát delší než minulá",
    "Každé oneskorenie je toľkokrát dlhšie ako minulé",
  ],
  timeout: [
    "The attempt is interrupted, and counts as failed",
    "Pokus se přeruší a počítá se jako neúspěšný",
    "Pokus sa preruší a počíta sa ako neúspešný",
  ],
});

const SUGGESTIONS: FormOptions["suggestions"] = {
  activity: namesAt("/activities"),
  activities: namesAt("/activities"),
  queue: namesAt("/queues"),
  context: namesAt("/contexts"),
  contexts: namesAt("/contexts"),
  extensions: async (api) => (await api.all<PluginView>("/plugins")).flatMap(({ extensions }) => extensions),
  timeZone: async () => Intl.supportedValuesOf("timeZone"),
};

/** A kind's own options, over those of the fields that many kinds have. A field named as a word gets that word. */
export function withUsualFields({ labels, hints, suggestions, widgets }: FormOptions): FormOptions {
  // The start page's name is no word for a beginning.
  const terms = Object.entries(words).filter(([key, word]) => typeof word === "string" && key !== "start");
  return {
    labels: { ...(Object.fromEntries(terms) as Record<string, string>), ...LABELS, ...labels },
    hints: { ...HINTS, ...hints },
    suggestions: { ...SUGGESTIONS, ...suggestions },
    widgets,
  };
}
