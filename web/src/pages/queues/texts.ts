import { texts } from "../../i18n/texts.ts";

export const t = texts({
  create: ["New queue", "Nová fronta", "Nový front"],
  work: ["Work", "Práce", "Práca"],
  capacity: ["Capacity", "Kapacita", "Kapacita"],
  failure: ["When a job fails", "Když úloha selže", "Keď úloha zlyhá"],
  byError: ["Broken jobs by error", "Selhané úlohy podle chyby", "Zlyhané úlohy podľa chyby"],
  noneBroken: ["No job is broken.", "Žádná úloha neselhala.", "Žiadna úloha nezlyhala."],
  onlyNewest: (n: string) => [`Of the newest ${n}`, `Z ${n} nejnovějších`, `Z ${n} najnovších`],
  openNewest: ["Open the newest", "Otevřít nejnovější", "Otvoriť najnovšiu"],
  andSimilar: ["and similar errors", "a podobné chyby", "a podobné chyby"],
  last: ["last", "naposledy", "naposledy"],
});

export const labels = texts({
  "threads.min": ["At least", "Nejméně", "Najmenej"],
  "threads.max": ["At most", "Nejvýše", "Najviac"],
  rate: ["Limit the rate", "Omezit četnost", "Obmedziť frekvenciu"],
  concurrency: ["Concurrency", "Souběžnost", "Súbežnosť"],
  keep: ["Keep ended jobs", "Uchovávat skončené úlohy", "Uchovávať skončené úlohy"],
  holdLockKey: ["Hold the lock key", "Držet klíč zámku", "Držať kľúč zámku"],
  "holdLockKey.retrying": ["While it awaits a retry", "Při čekání na opakování", "Pri čakaní na opakovanie"],
  "holdLockKey.broken": ["While it is broken", "Po selhání", "Po zlyhaní"],
});

export const hints = texts({
  activity: [
    "The only one that it takes, and then the default queue of its jobs",
    "Jediná, kterou přijímá; je pak výchozí frontou jejích úloh",
    "Jediná, ktorú prijíma; je potom predvoleným frontom jej úloh",
  ],
  context: [
    "That of its jobs, unless they name or inherit one. Empty: `system`",
    "Kontext úloh, pokud jiný neuvedou nebo nezdědí. Prázdné: `system`",
    "Kontext úloh, ak iný neuvedú alebo nezdedia. Prázdne: `system`",
  ],
  enabled: [
    "Off pauses it: jobs are accepted and wait",
    "Vypnutí ji pozastaví: úlohy přijímá, ale čekají",
    "Vypnutie ho pozastaví: úlohy prijíma, ale čakajú",
  ],
  nodeType: [
    "Only nodes of this type, and universal ones, run its jobs",
    "Úlohy běží jen na uzlech tohoto typu a na univerzálních",
    "Úlohy bežia len na uzloch tohto typu a na univerzálnych",
  ],
  threads: ["On each node", "Na každém uzlu", "Na každom uzle"],
  "threads.min": ["Kept ready, even when idle", "Připravena i bez práce", "Pripravené aj bez práce"],
  "threads.max": ["Empty: all of the node's", "Prázdné: všechna vlákna uzlu", "Prázdne: všetky vlákna uzla"],
  rate: [
    "No period of this length starts more jobs than the limit",
    "V žádném úseku této délky nezačne více úloh, než je limit",
    "V žiadnom úseku tejto dĺžky nezačne viac úloh, než je limit",
  ],
  concurrency: [
    "A cap on running jobs, for all nodes together",
    "Nejvíce běžících úloh na všech uzlech dohromady",
    "Najviac bežiacich úloh na všetkých uzloch spolu",
  ],
  keep: [
    "Succeeded and cancelled ones; broken ones stay",
    "Dokončené a zrušené; selhané zůstávají",
    "Dokončené a zrušené; zlyhané zostávajú",
  ],
  holdLockKey: [
    "Whether a job that failed keeps the later jobs of its `lockKey` waiting",
    "Zda neúspěšná úloha zdržuje pozdější úlohy se stejným `lockKey`",
    "Či neúspešná úloha zdržiava neskoršie úlohy s rovnakým `lockKey`",
  ],
  extensions: [
    "They wrap each attempt; the first is the outermost",
    "Obalují každý pokus; první je vnější",
    "Obaľujú každý pokus; prvé je vonkajšie",
  ],
});
