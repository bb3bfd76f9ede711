import { CYCLES } from "../api/job-states.ts";
import { formatDuration } from "../i18n/format.ts";
import { plural, texts } from "../i18n/texts.ts";
import * as sources from "../live/sources.ts";
import { link } from "../shell/route.ts";
import type { AttentionItem, Finder } from "./item.ts";

const LONG_WAIT = 5 * 60_000;

const t = texts({
  broken: (n: number, queue: string) => [
    `${plural(n, "job is", "jobs are")} broken in ${queue}`,
    `${plural(n, "úloha selhala", "úlohy selhaly", "úloh selhalo")} ve frontě ${queue}`,
    `${plural(n, "úloha zlyhala", "úlohy zlyhali", "úloh zlyhalo")} vo fronte ${queue}`,
  ],
  paused: (queue: string) => [
    `The queue ${queue} is paused`,
    `Fronta ${queue} je pozastavena`,
    `Front ${queue} je pozastavený`,
  ],
  waiting: (n: number) => [
    `${plural(n, "job waits", "jobs wait")}.`,
    `${plural(n, "úloha čeká", "úlohy čekají", "úloh čeká")}.`,
    `${plural(n, "úloha čaká", "úlohy čakajú", "úloh čaká")}.`,
  ],
  slow: (queue: string, wait: string) => [
    `A job has waited ${wait} in ${queue}`,
    `Ve frontě ${queue} čeká úloha už ${wait}`,
    `Vo fronte ${queue} čaká úloha už ${wait}`,
  ],
});

export const queueTrouble: Finder = async (api) => {
  const [queues, { waiting }] = await Promise.all([sources.queues.load(api), sources.trend("10m").load(api)]);
  return queues.flatMap(({ name, spec, status: { counts } }) => {
    const items: AttentionItem[] = [];
    const href = link("queues", name);
    const oldest = waiting.find(({ queue }) => queue === name);
    // A service tells of its own failed cycles, and starts again by itself.
    if (counts.broken > 0 && name !== CYCLES)
      items.push({ tone: "broken", title: t.broken(counts.broken, name), href });
    if (counts.queued === 0) return items;
    const detail = t.waiting(counts.queued);
    if (spec.enabled === false) items.push({ tone: "queued", title: t.paused(name), detail, href });
    else if (oldest && oldest.wait >= LONG_WAIT)
      items.push({
        tone: "queued",
        title: t.slow(name, formatDuration(oldest.wait)),
        detail,
        href: link("jobs", oldest.jobId),
      });
    return items;
  });
};
