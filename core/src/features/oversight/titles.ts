import type { AlertKind, Language } from "@millrace/sdk/api";

/** In English, Czech and Slovak. Counts stand after a colon, which spares the plural forms. */
const TITLES: Record<AlertKind, [string, string, string]> = {
  "jobs-broken": [
    "Broken jobs of {subject}: {count}",
    "Selhané úlohy {subject}: {count}",
    "Zlyhané úlohy {subject}: {count}",
  ],
  "file-missing": [
    "The rule {subject} is missing a file",
    "Pravidlu {subject} chybí soubor",
    "Pravidlu {subject} chýba súbor",
  ],
  "node-dead": ["The node {subject} is dead", "Uzel {subject} přestal pracovat", "Uzol {subject} prestal pracovať"],
  "disk-low": [
    "The node {subject} is low on disk space",
    "Uzlu {subject} dochází místo na disku",
    "Uzlu {subject} dochádza miesto na disku",
  ],
  "service-not-responding": [
    "The service {subject} is not responding",
    "Služba {subject} neodpovídá",
    "Služba {subject} neodpovedá",
  ],
  "service-crash-loop": [
    "The service {subject} keeps crashing",
    "Služba {subject} opakovaně padá",
    "Služba {subject} opakovane padá",
  ],
  "service-late": [
    "The service {subject} has missed its interval",
    "Služba {subject} zmeškala svůj interval",
    "Služba {subject} zmeškala svoj interval",
  ],
  "service-failing": [
    "The service {subject} keeps failing",
    "Služba {subject} opakovaně selhává",
    "Služba {subject} opakovane zlyháva",
  ],
  "deadline-near": [
    "Jobs of {subject} near their deadline: {count}",
    "Úlohy {subject}, kterým se blíží termín: {count}",
    "Úlohy {subject}, ktorým sa blíži termín: {count}",
  ],
  "deadline-missed": [
    "Jobs of {subject} past their deadline: {count}",
    "Úlohy {subject} po termínu: {count}",
    "Úlohy {subject} po termíne: {count}",
  ],
  "success-due": [
    "The rule {subject} must succeed soon",
    "Pravidlo {subject} musí brzy úspěšně proběhnout",
    "Pravidlo {subject} musí čoskoro úspešne prebehnúť",
  ],
  "success-overdue": [
    "The rule {subject} has not succeeded in time",
    "Pravidlo {subject} neproběhlo úspěšně včas",
    "Pravidlo {subject} neprebehlo úspešne včas",
  ],
  "jobs-unfinished": [
    "Long unfinished jobs of {subject}: {count}",
    "Dlouho nedokončené úlohy {subject}: {count}",
    "Dlho nedokončené úlohy {subject}: {count}",
  ],
  "mail-unfinished": [
    "Long unsent mails: {count}",
    "Dlouho neodeslané e-maily: {count}",
    "Dlho neodoslané e-maily: {count}",
  ],
  "mail-failed": ["Failed mails: {count}", "Nedoručené e-maily: {count}", "Nedoručené e-maily: {count}"],
  "smtp-failing": [
    "The mail server takes no mail",
    "Poštovní server nepřijímá poštu",
    "Poštový server neprijíma poštu",
  ],
  "job-slow": [
    "A job of {subject} is taking too long",
    "Úloha {subject} trvá příliš dlouho",
    "Úloha {subject} trvá príliš dlho",
  ],
  throttled: ["The node {subject} is throttled", "Uzel {subject} je přibrzděn", "Uzol {subject} je pribrzdený"],
};

const PLACES = { en: 0, cs: 1, sk: 2 } as const;

export function titleOf(kind: AlertKind, subject: string, count: number | null, language: Language): string {
  return TITLES[kind][PLACES[language]].replace("{count}", String(count ?? 1)).replace("{subject}", () => subject);
}
