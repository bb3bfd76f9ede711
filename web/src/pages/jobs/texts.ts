import { formatCount } from "../../i18n/format.ts";
import { plural, texts } from "../../i18n/texts.ts";

/** As the object of a verb. */
const jobs = (n: number) => [plural(n, "job", "jobs"), plural(n, "úlohu", "úlohy", "úloh")];

export const t = texts({
  start: ["Start a job", "Spustit úlohu", "Spustiť úlohu"],
  startJob: ["Start job", "Spustit", "Spustiť"],
  options: ["Options", "Volby", "Voľby"],
  chooseActivity: [
    "Choose an activity, and its form appears here.",
    "Vyberte aktivitu a objeví se tu její formulář.",
    "Vyberte aktivitu a objaví sa tu jej formulár.",
  ],
  origin: ["Started by", "Spustil", "Spustil"],
  originKind: ["Kind of origin", "Druh původu", "Druh pôvodu"],
  goTo: ["Go to job", "Přejít na úlohu", "Prejsť na úlohu"],
  hold: ["Hold the list still", "Zastavit seznam", "Zastaviť zoznam"],
  noMatch: ["No job matches these filters.", "Filtrům neodpovídá žádná úloha.", "Filtrom nezodpovedá žiadna úloha."],
  empty: ["There are no jobs to show.", "Nejsou tu žádné úlohy.", "Nie sú tu žiadne úlohy."],
  select: (id: string) => [`Select job ${id}`, `Vybrat úlohu ${id}`, `Vybrať úlohu ${id}`],
  selectPage: ["Select this page", "Vybrat tuto stránku", "Vybrať túto stránku"],
  selected: (n: number) => [`${n} selected`, `Vybráno: ${n}`, `Vybrané: ${n}`],
  onAll: (verb: string, n: string) => [`${verb} all ${n}`, `${verb} vše (${n})`, `${verb} všetko (${n})`],
  inBackground: [
    "There are many, so it is done in the background. You can leave the page.",
    "Je jich mnoho, proto se to provede na pozadí. Stránku můžete opustit.",
    "Je ich veľa, preto sa to vykoná na pozadí. Stránku môžete opustiť.",
  ],
  cycles: ["Cycles of services", "Cykly služeb", "Cykly služieb"],
  change: ["Change", "Změna", "Zmena"],
  askedBy: ["Asked by", "Zadal", "Zadal"],
  cancelChange: ["Cancel the change", "Zrušit změnu", "Zrušiť zmenu"],
  cancelChangeTitle: ["Cancel this change?", "Zrušit tuto změnu?", "Zrušiť túto zmenu?"],
  changesWait: (service: string) => [
    `Changes wait, since the service ${service} is stopped or disabled.`,
    `Změny čekají, protože služba ${service} je zastavena nebo vypnuta.`,
    `Zmeny čakajú, pretože služba ${service} je zastavená alebo vypnutá.`,
  ],
  cancelChangeMeans: [
    "What it has done stays done.",
    "Co už provedla, zůstane provedeno.",
    "Čo už vykonala, zostane vykonané.",
  ],
  onSome: (verb: string, n: number) => [`${verb} ${jobs(n)[0]}`, `${verb} ${jobs(n)[1]}`, `${verb} ${jobs(n)[1]}`],
  passedOver: (n: number) => [
    `Already changed by someone else: ${n}.`,
    `Mezitím změněno jinak: ${n}.`,
    `Medzitým zmenené inak: ${n}.`,
  ],
});

export const MEANINGS = texts({
  retry: [
    "Each runs again with the input that it has. Steps that have succeeded are not repeated.",
    "Každá poběží znovu se svým vstupem. Úspěšné kroky se neopakují.",
    "Každá pobeží znova so svojím vstupom. Úspešné kroky sa neopakujú.",
  ],
  cancel: [
    "Those that are running are stopped. What they have done is not undone. You can retry them later.",
    "Běžící se zastaví. Co už udělaly, se nevrací. Později je můžete zopakovat.",
    "Bežiace sa zastavia. Čo už urobili, sa nevracia. Neskôr ich môžete zopakovať.",
  ],
  remove: [
    "Their inputs, outputs, attempts and logs are deleted for good.",
    "Jejich vstupy, výstupy, pokusy a logy se nenávratně smažou.",
    "Ich vstupy, výstupy, pokusy a logy sa nenávratne zmažú.",
  ],
});

export const RESULTS = texts({
  retry: (n: number) => [
    `${jobs(n)[0]} retried.`,
    `Zopakováno úloh: ${formatCount(n)}.`,
    `Zopakovaných úloh: ${formatCount(n)}.`,
  ],
  cancel: (n: number) => [
    `${jobs(n)[0]} cancelled.`,
    `Zrušeno úloh: ${formatCount(n)}.`,
    `Zrušených úloh: ${formatCount(n)}.`,
  ],
  remove: (n: number) => [
    `${jobs(n)[0]} removed.`,
    `Odstraněno úloh: ${formatCount(n)}.`,
    `Odstránených úloh: ${formatCount(n)}.`,
  ],
});

export const labels = texts({
  deadline: ["Deadline", "Dokončit do", "Dokončiť do"],
  delay: ["Delay", "Odklad", "Odklad"],
  runAt: ["Run at", "Spustit v", "Spustiť o"],
  idempotencyKey: ["Idempotency key", "Klíč idempotence", "Kľúč idempotencie"],
  lockKey: ["Lock key", "Klíč zámku", "Kľúč zámku"],
});

export const hints = texts({
  queue: [
    "Empty: the activity's own, else `standard`",
    "Prázdné: vlastní fronta aktivity, jinak `standard`",
    "Prázdne: vlastný front aktivity, inak `standard`",
  ],
  context: [
    "Empty: the queue's, else `system`",
    "Prázdné: kontext fronty, jinak `system`",
    "Prázdne: kontext frontu, inak `system`",
  ],
  priority: [
    "From -2 (lowest) to 2 (highest)",
    "Od -2 (nejnižší) do 2 (nejvyšší)",
    "Od -2 (najnižšia) do 2 (najvyššia)",
  ],
  deadline: [
    "Such as `2h`. Missing it only raises an alert",
    "Například `2h`. Zmeškání jen vyvolá výstrahu",
    "Napríklad `2h`. Zmeškanie len vyvolá výstrahu",
  ],
  runAt: ["In your own time zone", "Ve vašem časovém pásmu", "Vo vašom časovom pásme"],
  idempotencyKey: [
    "A repeat returns the first job",
    "Opakovaný požadavek vrátí první úlohu",
    "Opakovaná požiadavka vráti prvú úlohu",
  ],
  lockKey: [
    "Jobs with one key run one at a time, in order",
    "Úlohy se stejným klíčem běží po jedné, popořadě",
    "Úlohy s rovnakým kľúčom bežia po jednej, v poradí",
  ],
});
