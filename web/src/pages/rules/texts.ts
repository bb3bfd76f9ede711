import { formatCount } from "../../i18n/format.ts";
import { texts } from "../../i18n/texts.ts";

export const t = texts({
  create: ["New rule", "Nové pravidlo", "Nové pravidlo"],
  empty: [
    "No rules yet. A rule starts an activity, a flow or a profile on a schedule.",
    "Zatím žádná pravidla. Pravidlo spouští aktivitu, tok nebo profil podle rozvrhu.",
    "Zatiaľ žiadne pravidlá. Pravidlo spúšťa aktivitu, tok alebo profil podľa rozvrhu.",
  ],
  noneFound: ["No rule matches.", "Žádné pravidlo neodpovídá.", "Žiadne pravidlo nezodpovedá."],
  show: ["Show", "Zobrazit", "Zobraziť"],
  withTrouble: ["With errors", "S chybami", "S chybami"],
  group: ["Group", "Skupina", "Skupina"],
  noGroup: ["No group", "Bez skupiny", "Bez skupiny"],
  inSchedule: ["In the schedule", "V rozvrhu", "V rozvrhu"],
  zone: ["Time zone", "Časové pásmo", "Časové pásmo"],
  validFrom: ["Valid from", "Platí od", "Platí od"],
  validTo: ["Valid to", "Platí do", "Platí do"],
  nextRun: ["Next run", "Příští běh", "Ďalší beh"],
  nextRuns: ["Next runs", "Příští běhy", "Ďalšie behy"],
  nonePlanned: ["No run is planned.", "Žádný běh není v plánu.", "Žiadny beh nie je v pláne."],
  held: ["Runs held", "Pozdržené běhy", "Pozdržané behy"],
  why: ["Why it is not running", "Proč neběží", "Prečo nebeží"],

  occurrences: ["Occurrences", "Termíny", "Termíny"],
  processedFiles: ["Processed files", "Zpracované soubory", "Spracované súbory"],
  newest: ["Newest occurrences", "Nejnovější termíny", "Najnovšie termíny"],
  neverDue: ["It has not been due yet.", "Zatím nenastal žádný termín.", "Zatiaľ nenastal žiadny termín."],
  due: ["Due", "Termín", "Termín"],
  outcome: ["Outcome", "Výsledek", "Výsledok"],
  reason: ["Reason", "Důvod", "Dôvod"],
  times: (n: number) => [`${formatCount(n)} times`, `${formatCount(n)}krát`, `${formatCount(n)}-krát`],
  countless: ["over 10,000 times", "více než 10 000krát", "viac ako 10 000-krát"],
  until: ["until", "do", "do"],

  enable: ["Enable", "Zapnout", "Zapnúť"],
  disable: ["Disable", "Vypnout", "Vypnúť"],
  run: ["Run", "Spustit", "Spustiť"],
  runNow: ["Run now", "Spustit hned", "Spustiť hneď"],
  confirmRun: ["Confirm and run", "Potvrdit a spustit", "Potvrdiť a spustiť"],
  runTitle: (name: string) => [`Run ${name} now?`, `Spustit ${name} hned?`, `Spustiť ${name} hneď?`],
  runMeans: (task: string) => [
    `This starts ${task} at once, whatever the schedule says. The planned runs stay as they are.`,
    `Tím se ${task} spustí okamžitě, bez ohledu na rozvrh. Plánované běhy se nemění.`,
    `Tým sa ${task} spustí okamžite, bez ohľadu na rozvrh. Plánované behy sa nemenia.`,
  ],
  needsFiles: [
    "It starts only if a complete set of new files is there.",
    "Spustí se, jen pokud je k dispozici úplná sada nových souborů.",
    "Spustí sa, len ak je k dispozícii úplná sada nových súborov.",
  ],
  asksConfirmation: [
    "This rule asks for confirmation.",
    "Toto pravidlo vyžaduje potvrzení.",
    "Toto pravidlo vyžaduje potvrdenie.",
  ],
  otherInput: ["Change the input for this run", "Změnit vstup pro tento běh", "Zmeniť vstup pre tento beh"],
  otherInputMeans: [
    "Fields in place of those of the task's input",
    "Pole, která nahradí pole ve vstupu úkolu",
    "Polia, ktoré nahradia polia vo vstupe zadania",
  ],
});
