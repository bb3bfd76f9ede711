import { texts } from "../../../i18n/texts.ts";

export const t = texts({
  phases: ["Phases", "Fáze", "Fázy"],
  throttled: (time: string) => [`Throttled for ${time}`, `Přibrzděna o ${time}`, `Pribrzdená o ${time}`],
  backup: ["Backup", "Záloha", "Záloha"],
  downloadBackup: ["Download input", "Stáhnout vstup", "Stiahnuť vstup"],
  downloadResult: ["Download result", "Stáhnout výsledek", "Stiahnuť výsledok"],
  tryIt: ["Try it in the editor", "Vyzkoušet v editoru", "Vyskúšať v editore"],
  contentType: ["Type", "Typ", "Typ"],
  kept: ["Expires", "Vyprší", "Vyprší"],
  untilSettled: [
    "not while the job is unfinished or broken",
    "ne, dokud úloha neskončila nebo čeká na nápravu",
    "nie, kým úloha neskončila alebo čaká na nápravu",
  ],
  gone: ["The backup is no longer kept.", "Záloha se už neuchovává.", "Záloha sa už neuchováva."],
  searchable: ["Searchable", "Prohledávatelná", "Prehľadávateľná"],
  yes: ["yes", "ano", "áno"],
  no: ["no", "ne", "nie"],
  profileVersion: ["Profile's version", "Verze profilu", "Verzia profilu"],
  restartOf: ["Restart of", "Restart úlohy", "Reštart úlohy"],
  replayOf: ["Rejected by", "Odmítnuto úlohou", "Odmietnuté úlohou"],
  replayedBy: ["Replayed as", "Znovu zpracováno jako", "Znova spracované ako"],
  rejected: ["Rejected records", "Odmítnuté záznamy", "Odmietnuté záznamy"],
  first: ["First", "První", "Prvé"],
  next: ["Next", "Další", "Ďalšie"],
  retryMeans: [
    "It goes on where it stopped, with the version of the profile that it had, and repeats no delivery that succeeded. To use a mended profile, restart it instead.",
    "Úloha naváže, kde skončila, se svou původní verzí profilu, a úspěšná doručení nezopakuje. Pro opravený profil ji raději restartujte.",
    "Úloha nadviaže, kde skončila, so svojou pôvodnou verziou profilu, a úspešné doručenia nezopakuje. Pre opravený profil ju radšej reštartujte.",
  ],
});

export const STANDINGS = texts({
  done: ["done", "hotovo", "hotovo"],
  current: ["under way", "probíhá", "prebieha"],
  failed: ["failed", "selhalo", "zlyhalo"],
  halted: ["stopped", "zastaveno", "zastavené"],
  ahead: ["not reached", "nezačalo", "nezačalo"],
  unused: ["not used", "nepoužito", "nepoužité"],
});
