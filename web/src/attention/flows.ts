import type { Page, RunSummary } from "@millrace/sdk/api";
import { plural, texts } from "../i18n/texts.ts";
import { link } from "../shell/route.ts";
import type { AttentionItem, Finder } from "./item.ts";

const NEWEST = 200;

const t = texts({
  broken: (n: number, flow: string) => [
    `${plural(n, "run", "runs")} of the flow ${flow} ${n === 1 ? "is" : "are"} broken`,
    `${plural(n, "běh", "běhy", "běhů")} toku ${flow} ${n === 1 ? "selhal" : n < 5 ? "selhaly" : "selhalo"}`,
    `${plural(n, "beh", "behy", "behov")} toku ${flow} ${n === 1 ? "zlyhal" : n < 5 ? "zlyhali" : "zlyhalo"}`,
  ],
  more: ["Still more runs are broken", "Selhaly ještě další běhy", "Zlyhali ešte ďalšie behy"],
  batch: (name: string | number) => [`Batch ${name}.`, `Dávka ${name}.`, `Dávka ${name}.`],
});

export const flowTrouble: Finder = async (api) => {
  const { items, next } = await api.get<Page<RunSummary>>("/runs", { state: "broken", limit: NEWEST });
  const found = [...new Set(items.map(({ flow }) => flow))].map((flow): AttentionItem => {
    const runs = items.filter((run) => run.flow === flow);
    const only = runs.length === 1 ? runs[0] : undefined;
    return {
      tone: "broken",
      title: t.broken(runs.length, flow),
      detail: only && t.batch(only.batchKey ?? only.batchId),
      href: only ? link("flows", flow, "runs", only.id) : link("flows", flow, { state: "broken" }),
    };
  });
  return next
    ? [...found, { tone: "broken", title: t.more, href: link("flows", "_runs", { state: "broken" }) }]
    : found;
};
