import type { NodeView } from "@millrace/sdk/api";
import { texts } from "../../i18n/texts.ts";

export const t = texts({
  attention: ["Needs attention", "Vyžaduje pozornost", "Vyžaduje pozornosť"],
  allWell: ["Nothing needs attention.", "Nic nevyžaduje pozornost.", "Nič nevyžaduje pozornosť."],
  unchecked: ["A check could not be made", "Jednu kontrolu nešlo provést", "Jednu kontrolu nebolo možné vykonať"],
  showAll: (n: number) => [`Show all ${n}`, `Zobrazit vše (${n})`, `Zobraziť všetko (${n})`],
  newest: ["Newest jobs", "Nejnovější úlohy", "Najnovšie úlohy"],

  first: ["Run your first job", "Spusťte první úlohu", "Spustite prvú úlohu"],
  noJobs: [
    "There are no jobs yet. Run this in the project's folder, and the job appears here:",
    "Zatím tu nejsou žádné úlohy. Spusťte toto ve složce projektu a úloha se tu objeví:",
    "Zatiaľ tu nie sú žiadne úlohy. Spustite toto v priečinku projektu a úloha sa tu objaví:",
  ],
  overHttp: ["Or over HTTP:", "Nebo přes HTTP:", "Alebo cez HTTP:"],
  fromHere: ["Or start one from here", "Nebo ji spusťte odsud", "Alebo ju spustite odtiaľto"],

  drain: ["Drain", "Odstavit", "Odstaviť"],
  drainNode: ["Drain node", "Odstavit uzel", "Odstaviť uzol"],
  drainMeans: [
    "Its running jobs end, and it takes no more until it is resumed.",
    "Běžící úlohy doběhnou a další nepřijme, dokud jej nevrátíte do provozu.",
    "Bežiace úlohy dobehnú a ďalšie neprijme, kým ho nevrátite do prevádzky.",
  ],
  throttled: ["Throttled", "Přibrzděn", "Pribrzdený"],
  threads: (busy: number, live: number, max: number) => [
    `Threads: ${busy} busy · ${live} live · ${max} max`,
    `Vlákna: ${busy} v práci · ${live} živých · ${max} max.`,
    `Vlákna: ${busy} v práci · ${live} živých · ${max} max.`,
  ],
  load: ["Load", "Vytížení", "Vyťaženie"],
  takesWorkLast: ["takes work last", "práci bere poslední", "prácu berie posledný"],
  types: ["Types", "Typy", "Typy"],
  heartbeat: ["Heartbeat", "Ozval se", "Ozval sa"],
  started: ["Started", "Spuštěn", "Spustený"],
});

export const NODE_STATES: Record<NodeView["state"], string> = texts({
  up: ["Up", "Běží", "Beží"],
  draining: ["Draining", "Dobíhá", "Dobieha"],
  drained: ["Drained", "Odstaven", "Odstavený"],
  stopping: ["Stopping", "Zastavuje se", "Zastavuje sa"],
  stopped: ["Stopped", "Zastaven", "Zastavený"],
  dead: ["Dead", "Neodpovídá", "Neodpovedá"],
});
