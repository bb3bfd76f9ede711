import type { AttemptView, Why } from "@millrace/sdk/api";
import { texts } from "../../i18n/texts.ts";

export const t = texts({
  job: (id: string) => [`Job ${id}`, `Úloha ${id}`, `Úloha ${id}`],
  why: ["Why it waits", "Proč čeká", "Prečo čaká"],
  openJob: (id: string) => [`Open job ${id}`, `Otevřít úlohu ${id}`, `Otvoriť úlohu ${id}`],
  openQueue: (name: string) => [`Open the queue ${name}`, `Otevřít frontu ${name}`, `Otvoriť front ${name}`],
  withheld: [
    "A viewer is not shown a job's input, output, log or errors.",
    "Role viewer nevidí vstup, výstup, log ani chyby úlohy.",
    "Rola viewer nevidí vstup, výstup, log ani chyby úlohy.",
  ],
  noLog: ["The job has logged nothing.", "Úloha nic nezapsala.", "Úloha nič nezapísala."],
  attempt: (n: number) => [`Attempt ${n}`, `Pokus ${n}`, `Pokus ${n}`],
  noAttempt: ["No attempt has been made.", "Zatím neproběhl žádný pokus.", "Zatiaľ neprebehol žiadny pokus."],
  stack: ["Stack", "Zásobník", "Zásobník"],

  lockKey: ["Lock key", "Klíč zámku", "Kľúč zámku"],
  enqueuedBy: ["Enqueued by", "Zařadila", "Zaradila"],
  step: ["Step", "Krok", "Krok"],
  deadline: ["Deadline", "Dokončit do", "Dokončiť do"],
  throttled: ["Throttled for", "Přibrzděna o", "Pribrzdená o"],
  due: ["Due", "Plán", "Plán"],
  started: ["Started", "Začátek", "Začiatok"],
  ended: ["Ended", "Konec", "Koniec"],

  again: ["Run again", "Spustit znovu", "Spustiť znova"],
  retryTitle: (id: string) => [`Retry job ${id}`, `Opakovat úlohu ${id}`, `Opakovať úlohu ${id}`],
  retryJob: ["Retry job", "Opakovat úlohu", "Opakovať úlohu"],
  forgetSteps: [
    "Also repeat the steps that have already succeeded",
    "Zopakovat i kroky, které už uspěly",
    "Zopakovať aj kroky, ktoré už uspeli",
  ],
  cancelTitle: (id: string) => [`Cancel job ${id}?`, `Zrušit úlohu ${id}?`, `Zrušiť úlohu ${id}?`],
  cancelJob: ["Cancel job", "Zrušit úlohu", "Zrušiť úlohu"],
  cancelMeans: [
    "If it is running, it is stopped. What it has already done is not undone. You can retry it later.",
    "Pokud běží, zastaví se. Co už udělala, se nevrací. Později ji můžete zopakovat.",
    "Ak beží, zastaví sa. Čo už urobila, sa nevracia. Neskôr ju môžete zopakovať.",
  ],
  removeTitle: (id: string) => [`Remove job ${id}?`, `Odstranit úlohu ${id}?`, `Odstrániť úlohu ${id}?`],
  removeJob: ["Remove job", "Odstranit úlohu", "Odstrániť úlohu"],
  backupToo: ["So is its backup.", "Stejně tak její záloha.", "Rovnako aj jej záloha."],
  removeMeans: [
    "Its input, output, attempts and log are deleted for good.",
    "Její vstup, výstup, pokusy a log se nenávratně smažou.",
    "Jej vstup, výstup, pokusy a log sa nenávratne zmažú.",
  ],
});

export const OUTCOMES: Record<AttemptView["outcome"], string> = texts({
  running: ["Running", "Běží", "Beží"],
  succeeded: ["Succeeded", "Uspěl", "Uspel"],
  failed: ["Failed", "Selhal", "Zlyhal"],
  snoozed: ["Snoozed", "Odložen", "Odložený"],
  interrupted: ["Interrupted", "Přerušen", "Prerušený"],
  cancelled: ["Cancelled", "Zrušen", "Zrušený"],
});

/** The node's own message, which has the particulars, is in English. */
export const REASONS: Partial<Record<Why["reason"], string>> = texts({
  delayed: ["it is not due yet", "ještě není její čas", "ešte nie je jej čas"],
  "retry-wait": ["it awaits a retry", "čeká na další pokus", "čaká na ďalší pokus"],
  snoozed: ["it asked to run later", "požádala o odklad", "požiadala o odklad"],
  locked: ["another job has its lock key", "její klíč zámku drží jiná úloha", "jej kľúč zámku drží iná úloha"],
  "queue-paused": ["its queue is paused", "její fronta je pozastavena", "jej front je pozastavený"],
  "queue-missing": ["its queue was deleted", "její fronta byla smazána", "jej front bol zmazaný"],
  "no-node": ["no node can run it", "žádný uzel ji nemůže spustit", "žiadny uzol ju nemôže spustiť"],
  "disk-full": ["the disk is full", "disk je plný", "disk je plný"],
  "context-missing": ["its context was deleted", "její kontext byl smazán", "jej kontext bol zmazaný"],
  "plugin-not-in-context": [
    "its context lacks the plugin",
    "její kontext nemá potřebný plugin",
    "jej kontext nemá potrebný plugin",
  ],
  "plugin-switched-off": ["its plugin is switched off", "její plugin je vypnutý", "jej plugin je vypnutý"],
  "rate-limited": ["its queue is at its rate", "fronta dosáhla limitu četnosti", "front dosiahol limit frekvencie"],
  concurrency: [
    "its queue is at its concurrency",
    "fronta dosáhla limitu souběžnosti",
    "front dosiahol limit súbežnosti",
  ],
  backlog: ["no thread is free", "žádné vlákno není volné", "žiadne vlákno nie je voľné"],
  held: ["all work is held", "veškerá práce je pozdržena", "všetka práca je pozdržaná"],
  starting: ["it is about to start", "právě se spouští", "práve sa spúšťa"],
});
