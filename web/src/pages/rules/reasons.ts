import { texts } from "../../i18n/texts.ts";

export const OUTCOMES = texts({
  started: ["Started", "Spuštěno", "Spustené"],
  skipped: ["Skipped", "Vynecháno", "Vynechané"],
  missed: ["Missed", "Zmeškáno", "Zmeškané"],
  planned: ["Planned", "V plánu", "V pláne"],
});

/** Of an occurrence. One with its outcome before it is only for that outcome. */
export const REASONS: Record<string, string> = texts({
  queued: ["It waited for the run before", "Čekalo na předchozí běh", "Čakalo na predchádzajúci beh"],
  "planned queued": ["It waits for the run before", "Čeká na předchozí běh", "Čaká na predchádzajúci beh"],
  overdue: ["Late, after an outage", "Opožděně, po výpadku", "Oneskorene, po výpadku"],
  "missed overdue": ["Due during an outage", "Termín nastal během výpadku", "Termín nastal počas výpadku"],
  manual: ["By hand", "Ručně", "Ručne"],
  startup: ["At a node's start", "Při startu uzlu", "Pri štarte uzla"],
  overlap: ["The run before had not ended", "Předchozí běh ještě neskončil", "Predchádzajúci beh sa ešte neskončil"],
  replaced: ["A later run took its place", "Nahradil ho pozdější běh", "Nahradil ho neskorší beh"],
  "cycle-done": ["It had had this cycle's run", "V tomto cyklu už proběhlo", "V tomto cykle už prebehlo"],
  disabled: ["The rule was disabled", "Pravidlo bylo vypnuto", "Pravidlo bolo vypnuté"],
  "no-node": ["No node could run it", "Žádný uzel ho nemohl spustit", "Žiadny uzol ho nemohol spustiť"],
  error: ["The rule had an error", "Pravidlo mělo chybu", "Pravidlo malo chybu"],
  running: [
    "A file waited for its last job",
    "Soubor čekal na svou minulou úlohu",
    "Súbor čakal na svoju minulú úlohu",
  ],
  "waiting-for-files": ["Waiting for files", "Čeká na soubory", "Čaká na súbory"],
  "too-many-files": ["Too many files", "Příliš mnoho souborů", "Priveľa súborov"],
  "unreadable-file": ["A file cannot be read", "Soubor nelze přečíst", "Súbor sa nedá prečítať"],
  "unreachable-folder": ["A folder cannot be reached", "Složka není dostupná", "Priečinok nie je dostupný"],
});

export const WHYS: Record<string, string> = texts({
  scheduled: ["It waits for its time.", "Čeká na svůj termín.", "Čaká na svoj termín."],
  startup: ["It runs when a node starts.", "Spouští se při startu uzlu.", "Spúšťa sa pri štarte uzla."],
  running: [
    "Its last run has not ended.",
    "Jeho poslední běh ještě neskončil.",
    "Jeho posledný beh sa ešte neskončil.",
  ],
  overlap: ["A run is held.", "Běh je pozdržen.", "Beh je pozdržaný."],
  calendar: ["Today is a day off.", "Dnes je volný den.", "Dnes je voľný deň."],
  "cycle-done": ["It has had this cycle's run.", "V tomto cyklu už proběhlo.", "V tomto cykle už prebehlo."],
  "not-yet-valid": ["Not yet valid.", "Ještě neplatí.", "Ešte neplatí."],
  expired: ["No longer valid.", "Už neplatí.", "Už neplatí."],
  finished: [
    "Its schedule has no more runs.",
    "Jeho rozvrh už nemá další termín.",
    "Jeho rozvrh už nemá ďalší termín.",
  ],
  disabled: [
    "It is disabled, and runs only by hand.",
    "Je vypnuto a spouští se jen ručně.",
    "Je vypnuté a spúšťa sa len ručne.",
  ],
  held: [
    "All rules are held until the service MASTER is resumed.",
    "Všechna pravidla stojí, dokud služba MASTER nebude pokračovat.",
    "Všetky pravidlá stoja, kým služba MASTER nebude pokračovať.",
  ],
  "disk-full": ["No room on the disk.", "Na disku není místo.", "Na disku nie je miesto."],
  "no-node": ["No node can run it.", "Žádný uzel ho nemůže spustit.", "Žiadny uzol ho nemôže spustiť."],
  error: ["The rule has an error.", "Pravidlo má chybu.", "Pravidlo má chybu."],
});
