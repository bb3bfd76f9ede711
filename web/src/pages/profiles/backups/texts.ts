import { plural, texts } from "../../../i18n/texts.ts";

export const t = texts({
  search: ["Search the backups", "Hledat v zálohách", "Hľadať v zálohách"],
  example: ["An order number, say", "Třeba číslo objednávky", "Napríklad číslo objednávky"],
  from: ["From", "Od", "Od"],
  to: ["Before", "Před", "Pred"],
  hit: ["Found", "Nalezeno", "Nájdené"],
  none: ["There are no backups.", "Nejsou tu žádné zálohy.", "Nie sú tu žiadne zálohy."],
  noMatch: ["No backup matches.", "Žádná záloha neodpovídá.", "Žiadna záloha nezodpovedá."],
  unindexed: [
    "Not searched, since they keep no index:",
    "Neprohledáno, protože nemají index:",
    "Neprehľadané, pretože nemajú index:",
  ],
  backupOf: (id: string) => [`the backup of job ${id}`, `zálohu úlohy ${id}`, `zálohu úlohy ${id}`],

  restartTitle: (id: string) => [`Restart job ${id}?`, `Restartovat úlohu ${id}?`, `Reštartovať úlohu ${id}?`],
  restartJob: ["Restart job", "Restartovat úlohu", "Reštartovať úlohu"],
  restartMeans: [
    "A new job converts its backup, and stores and delivers all of it anew.",
    "Nová úloha převede její zálohu a vše znovu uloží a doručí.",
    "Nová úloha prevedie jej zálohu a všetko znova uloží a doručí.",
  ],
  restartedBefore: (id: string) => [
    `It has been restarted before, as job ${id}.`,
    `Už byla restartována, jako úloha ${id}.`,
    `Už bola reštartovaná, ako úloha ${id}.`,
  ],
  replay: ["Replay", "Zpracovat znovu", "Spracovať znova"],
  replayTitle: [
    "Replay the rejected records?",
    "Znovu zpracovat odmítnuté záznamy?",
    "Znova spracovať odmietnuté záznamy?",
  ],
  replayRecords: ["Replay records", "Zpracovat záznamy", "Spracovať záznamy"],
  replayMeans: [
    "A new job takes only these records from the backup. This can be done once, so mend the profile first.",
    "Nová úloha vezme ze zálohy jen tyto záznamy. Lze to udělat jen jednou, proto nejprve opravte profil.",
    "Nová úloha vezme zo zálohy len tieto záznamy. Dá sa to urobiť len raz, preto najprv opravte profil.",
  ],
  version: ["Version of the profile", "Verze profilu", "Verzia profilu"],
  current: ["The current one", "Aktuální", "Aktuálna"],
  original: ["The one that the job had", "Ta, kterou úloha měla", "Tá, ktorú úloha mala"],
  cancelBroken: [
    "Cancel what is broken once it is restarted, so that it needs no more attention",
    "Selhané po restartu zrušit, aby už nevyžadovalo pozornost",
    "Zlyhané po reštarte zrušiť, aby už nevyžadovalo pozornosť",
  ],

  restartAll: ["Restart all that match", "Restartovat vše nalezené", "Reštartovať všetko nájdené"],
  restartSome: (n: number) => [
    `Restart ${plural(n, "job", "jobs")}`,
    `Restartovat ${plural(n, "úlohu", "úlohy", "úloh")}`,
    `Reštartovať ${plural(n, "úlohu", "úlohy", "úloh")}`,
  ],
  restartAllMeans: [
    "Each backup is converted, stored and delivered anew. Jobs that have not ended, or were restarted before, are passed over.",
    "Každá záloha se znovu převede, uloží a doručí. Neskončené a dříve restartované úlohy se přeskočí.",
    "Každá záloha sa znova prevedie, uloží a doručí. Neskončené a skôr reštartované úlohy sa preskočia.",
  ],
  restarted: (n: number) => [
    `${plural(n, "job", "jobs")} restarted.`,
    `Restartováno úloh: ${n}.`,
    `Reštartovaných úloh: ${n}.`,
  ],

  reindex: ["Rebuild the index", "Znovu sestavit index", "Znova zostaviť index"],
  rebuild: ["Rebuild", "Sestavit", "Zostaviť"],
  reindexMeans: [
    "This also takes in the earlier backups of a profile that has been given an index since. Until it has finished, searches miss some.",
    "Zahrne i starší zálohy profilu, který index dostal později. Než to skončí, hledání některé nenajde.",
    "Zahrnie aj staršie zálohy profilu, ktorý index dostal neskôr. Kým sa to neskončí, hľadanie niektoré nenájde.",
  ],
});
