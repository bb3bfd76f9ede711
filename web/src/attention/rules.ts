import type { RuleView } from "@millrace/sdk/api";
import { texts } from "../i18n/texts.ts";
import { link } from "../shell/route.ts";
import type { AttentionItem, Finder } from "./item.ts";
import { sparing } from "./sparing.ts";

const t = texts({
  error: (rule: string) => [`The rule ${rule} has an error`, `Pravidlo ${rule} má chybu`, `Pravidlo ${rule} má chybu`],
  warning: (rule: string) => [
    `The rule ${rule} has a warning`,
    `Pravidlo ${rule} má varování`,
    `Pravidlo ${rule} má varovanie`,
  ],
  broke: (rule: string) => [
    `The last run of the rule ${rule} broke`,
    `Poslední běh pravidla ${rule} selhal`,
    `Posledný beh pravidla ${rule} zlyhal`,
  ],
});

const allRules = sparing((api) => api.all<RuleView>("/rules"));

function itemOf({ name, spec, status: { error, lastRun, warnings } }: RuleView): AttentionItem | [] {
  const href = link("rules", name);
  if (!spec.enabled) return [];
  if (error) return { tone: "broken", title: t.error(name), detail: error, href };
  // A flow's broken runs have an item of their own.
  if (lastRun?.state === "broken" && !("flow" in spec.task))
    return { tone: "broken", title: t.broke(name), href: link("jobs", lastRun.jobId) };
  return warnings.length > 0 ? { tone: "queued", title: t.warning(name), detail: warnings[0], href } : [];
}

export const ruleTrouble: Finder = async (api, me) => (await allRules(api, me)).flatMap(itemOf);
