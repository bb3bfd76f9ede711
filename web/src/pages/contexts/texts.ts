import { texts } from "../../i18n/texts.ts";

export const t = texts({
  create: ["New context", "Nový kontext", "Nový kontext"],
  mayUse: ["What jobs may use", "Co smějí úlohy používat", "Čo smú úlohy používať"],
  code: ["Plugins and secrets", "Pluginy a tajemství", "Pluginy a tajomstvá"],
  reach: ["Network and files", "Síť a soubory", "Sieť a súbory"],
  readOnly: (path: string) => [`${path} (read-only)`, `${path} (jen čtení)`, `${path} (len čítanie)`],
  privileged: (name: string) => [`${name} (privileged)`, `${name} (privilegovaná)`, `${name} (privilegovaná)`],
  background: ["Background", "Na pozadí", "Na pozadí"],
  publicHosts: ["Public hosts", "Veřejné servery", "Verejné servery"],
  projects: ["The project's", "Složka projektu", "Priečinok projektu"],
  allOthers: ["All others", "Všechny ostatní", "Všetky ostatné"],
});

export const labels = texts({
  hosts: ["Hosts", "Servery", "Servery"],
  privileged: ["Privileged activities", "Privilegované aktivity", "Privilegované aktivity"],
  folders: ["Folders", "Složky", "Priečinky"],
  readOnlyFolders: ["Read-only folders", "Složky jen pro čtení", "Priečinky len na čítanie"],
  databaseRoles: ["PostgreSQL roles", "Role PostgreSQL", "Roly PostgreSQL"],
});

export const hints = texts({
  plugins: [
    "With no list: those in background processing",
    "Bez seznamu: ty, které jsou zahrnuty do zpracování na pozadí",
    "Bez zoznamu: tie, ktoré sú zahrnuté do spracovania na pozadí",
  ],
  secrets: ["Those that its jobs may read", "Ta, která smějí jeho úlohy číst", "Tie, ktoré smú jeho úlohy čítať"],
  hosts: [
    "With no list: every public host, for which `*` also stands. With one, jobs reach no others; only `system` keeps the public ones",
    "Bez seznamu: každý veřejný server, což znamená i `*`. Se seznamem úlohy jinam nesmějí; jen `system` si veřejné ponechává",
    "Bez zoznamu: každý verejný server, čo znamená aj `*`. So zoznamom úlohy inam nesmú; len `system` si verejné ponecháva",
  ],
  privileged: [
    "Those that others than admins may start in it",
    "Ty, které v něm smějí spouštět i jiní než správci",
    "Tie, ktoré v ňom smú spúšťať aj iní ako správcovia",
  ],
  folders: ["Besides the project's folder", "Kromě složky projektu", "Okrem priečinka projektu"],
  readOnlyFolders: [
    "Jobs may read there, and not write",
    "Úlohy z nich smějí číst, ne do nich zapisovat",
    "Úlohy z nich smú čítať, nie do nich zapisovať",
  ],
  databaseRoles: [
    "Those that may name it in `millrace.enqueue`, besides Millrace's own",
    "Ty, které jej smějí uvést v `millrace.enqueue`, kromě vlastní role Millrace",
    "Tie, ktoré ho smú uviesť v `millrace.enqueue`, okrem vlastnej roly Millrace",
  ],
});
