import type { ServiceState, ServiceStatus } from "@millrace/sdk/api";
import { plural, texts } from "../../i18n/texts.ts";

export const t = texts({
  create: ["New service", "Nová služba", "Nová služba"],
  doing: ["Status", "Hlášení", "Hlásenie"],
  nextRun: ["Next run", "Příští běh", "Najbližší beh"],
  below: (sid: string) => [`below ${sid}`, `pod ${sid}`, `pod ${sid}`],
  childrenOf: (sid: string) => [`Children of ${sid}`, `Služby pod ${sid}`, `Služby pod ${sid}`],
  children: ["Services below it", "Podřízené služby", "Podriadené služby"],
  offWith: (sid: string) => [`Off with ${sid}`, `Stojí spolu s ${sid}`, `Stojí spolu s ${sid}`],
  failedInARow: (n: number) => [
    n === 1 ? "Its last cycle failed" : `${plural(n, "cycle", "cycles")} in a row failed`,
    n === 1 ? "Poslední cyklus selhal" : `${plural(n, "cyklus selhal", "cykly selhaly", "cyklů selhalo")} po sobě`,
    n === 1 ? "Posledný cyklus zlyhal" : `${plural(n, "cyklus zlyhal", "cykly zlyhali", "cyklov zlyhalo")} po sebe`,
  ],
  holding: [
    "MASTER is stopped: no node starts a job or fires a rule.",
    "MASTER je zastaven: žádný uzel nespouští úlohy ani pravidla.",
    "MASTER je zastavený: žiadny uzol nespúšťa úlohy ani pravidlá.",
  ],
  still: ["Nothing runs any more.", "Už nic neběží.", "Už nič nebeží."],
  notStill: ["Some work has yet to end.", "Část práce ještě dobíhá.", "Časť práce ešte dobieha."],

  kind: ["Kind", "Druh", "Druh"],
  thread: ["Thread", "Vlákno", "Vlákno"],
  cycle: ["Running cycle", "Běžící cyklus", "Bežiaci cyklus"],
  cycles: ["Latest cycles", "Poslední cykly", "Posledné cykly"],
  noCycles: ["It has no cycles on record.", "Nemá žádné zaznamenané cykly.", "Nemá žiadne zaznamenané cykly."],
  noLog: ["Its cycles have logged nothing.", "Její cykly nic nezapsaly.", "Jej cykly nič nezapísali."],
  pause: ["Pause", "Pauza", "Pauza"],
  continuous: ["none: it runs continuously", "žádná: běží nepřetržitě", "žiadna: beží nepretržite"],

  run: ["Run now", "Spustit", "Spustiť"],
  stop: ["Stop", "Zastavit", "Zastaviť"],
  resume: ["Resume", "Obnovit", "Obnoviť"],
  disable: ["Disable", "Vypnout", "Vypnúť"],
  enable: ["Enable", "Zapnout", "Zapnúť"],
  stopService: ["Stop service", "Zastavit službu", "Zastaviť službu"],
  disableService: ["Disable service", "Vypnout službu", "Vypnúť službu"],
  stopMeans: [
    "A cycle that is running is asked to end. It stays stopped until someone resumes it, across restarts too.",
    "Běžící cyklus dostane pokyn skončit. Služba zůstane zastavena, dokud ji někdo neobnoví, a to i po restartu.",
    "Bežiaci cyklus dostane pokyn skončiť. Služba zostane zastavená, kým ju niekto neobnoví, a to aj po reštarte.",
  ],
  disableMeans: [
    "It stops, and cannot be run by hand either until someone enables it.",
    "Zastaví se a nepůjde spustit ani ručně, dokud ji někdo nezapne.",
    "Zastaví sa a nebude sa dať spustiť ani ručne, kým ju niekto nezapne.",
  ],
  withSubtree: [
    "All the services below it stop too.",
    "Zastaví se i všechny služby pod ní.",
    "Zastavia sa aj všetky služby pod ňou.",
  ],
  holdsAll: [
    "This holds all work: no node starts a job or fires a rule. Running jobs end, and new ones wait.",
    "Tím pozdržíte veškerou práci: žádný uzel nespustí úlohu ani pravidlo. Běžící úlohy doběhnou, nové počkají.",
    "Tým pozdržíte všetku prácu: žiadny uzol nespustí úlohu ani pravidlo. Bežiace úlohy dobehnú, nové počkajú.",
  ],

  work: ["Work", "Práce", "Práca"],
  when: ["When", "Kdy", "Kedy"],
  supervision: ["Supervision", "Dohled", "Dohľad"],
  names: ["Title and description", "Název a popis", "Názov a popis"],
  allDays: ["All days", "Všechny dny", "Všetky dni"],
  from: (day: string) => [`${day}: from`, `${day}: od`, `${day}: od`],
  to: (day: string) => [`${day}: to`, `${day}: do`, `${day}: do`],
  allDay: ["all day", "celý den", "celý deň"],
  closed: ["closed", "neběží", "nebeží"],
});

export const STATES: Record<ServiceState, string> = texts({
  "waiting-to-run": ["Waiting to run", "Čeká na běh", "Čaká na beh"],
  running: ["Running", "Běží", "Beží"],
  "waiting-to-stop": ["Waiting to stop", "Zastavuje se", "Zastavuje sa"],
  stopped: ["Stopped", "Zastavena", "Zastavená"],
  disabled: ["Disabled", "Vypnuta", "Vypnutá"],
  "not-responding": ["Not responding", "Neodpovídá", "Neodpovedá"],
  "not-running": ["Not running", "Neběží", "Nebeží"],
});

export const KINDS: Record<ServiceStatus["kind"], string> = texts({
  user: ["Your own", "Vlastní", "Vlastná"],
  system: ["System service", "Systémová", "Systémová"],
  offered: ["Offered by a plugin", "Nabízená pluginem", "Ponúkaná pluginom"],
  managed: ["Part of another definition", "Součást jiné definice", "Súčasť inej definície"],
});

export const labels = texts({
  parent: ["Parent", "Nadřízená služba", "Nadradená služba"],
  launcher: ["Program", "Program", "Program"],
  args: ["Arguments", "Argumenty", "Argumenty"],
  every: ["Pause between cycles", "Pauza mezi cykly", "Pauza medzi cyklami"],
  window: ["Window", "Časové okno", "Časové okno"],
  servers: ["Only on these nodes", "Jen na těchto uzlech", "Len na týchto uzloch"],
  silentAfter: ["Not responding after", "Neodpovídá po", "Neodpovedá po"],
  killAfter: ["End by force after", "Násilně ukončit po", "Násilne ukončiť po"],
  title: ["Title", "Název", "Názov"],
  description: ["Description", "Popis", "Popis"],
  en: ["In English", "Anglicky", "Po anglicky"],
  cs: ["In Czech", "Česky", "Po česky"],
  sk: ["In Slovak", "Slovensky", "Po slovensky"],
});

export const hints = texts({
  parent: [
    "Stopping or disabling it stops this one",
    "Její zastavení či vypnutí zastaví i tuto",
    "Jej zastavenie či vypnutie zastaví aj túto",
  ],
  activity: ["What each cycle runs", "Co každý cyklus spustí", "Čo každý cyklus spustí"],
  context: [
    "Empty: that of the activity's queue, else `system`",
    "Prázdné: kontext fronty aktivity, jinak `system`",
    "Prázdne: kontext frontu aktivity, inak `system`",
  ],
  launcher: [
    "An executable file in the project's `services/` folder",
    "Spustitelný soubor ve složce `services/` projektu",
    "Spustiteľný súbor v priečinku `services/` projektu",
  ],
  args: [
    "Passed as they are: no shell reads them",
    "Předají se beze změny, nečte je žádný shell",
    "Odovzdajú sa bez zmeny, nečíta ich žiadny shell",
  ],
  every: ["Empty: it runs continuously", "Prázdné: běží nepřetržitě", "Prázdne: beží nepretržite"],
  window: [
    "The first row fills the whole week. An empty time is midnight, and an end before the start is on the next day",
    "První řádek vyplní celý týden. Prázdný čas je půlnoc a konec před začátkem připadá na další den",
    "Prvý riadok vyplní celý týždeň. Prázdny čas je polnoc a koniec pred začiatkom pripadá na ďalší deň",
  ],
  timeZone: [
    "Of the window. Empty: that of the settings, else UTC",
    "Pro časové okno. Prázdné: podle nastavení, jinak UTC",
    "Pre časové okno. Prázdne: podľa nastavení, inak UTC",
  ],
  servers: [
    "Otherwise on any one background node",
    "Jinak na kterémkoli jednom uzlu typu background",
    "Inak na ktoromkoľvek jednom uzle typu background",
  ],
  silentAfter: [
    "With no sign of life. Empty: silence is no fault",
    "Bez známky života. Prázdné: mlčení není chyba",
    "Bez známky života. Prázdne: mlčanie nie je chyba",
  ],
  killAfter: [
    "Once it was asked to stop, or said that it is done",
    "Od pokynu k zastavení, nebo od hlášení, že skončila",
    "Od pokynu na zastavenie alebo od hlásenia, že skončila",
  ],
  title: ["", "", ""],
  description: ["", "", ""],
});
