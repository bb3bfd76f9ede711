import type { Phase } from "@millrace/sdk/api";
import { plural, texts } from "../../i18n/texts.ts";

export const PHASES: Record<Exclude<Phase, "done">, string> = texts({
  receive: ["Receive", "Příjem", "Príjem"],
  parse: ["Parse", "Čtení", "Čítanie"],
  map: ["Map", "Mapování", "Mapovanie"],
  store: ["Store", "Uložení", "Uloženie"],
  format: ["Format", "Formátování", "Formátovanie"],
  deliver: ["Deliver", "Doručení", "Doručenie"],
});

export const t = texts({
  create: ["New profile", "Nový profil", "Nový profil"],
  none: [
    "There are no profiles yet. A profile takes a partner's data, backs it up, converts it and delivers it.",
    "Zatím tu nejsou žádné profily. Profil přijme data partnera, zazálohuje je, převede a doručí.",
    "Zatiaľ tu nie sú žiadne profily. Profil prijme údaje partnera, zálohuje ich, prevedie a doručí.",
  ],
  route: ["Route", "Cesta dat", "Cesta údajov"],
  lastJob: ["Last job", "Poslední úloha", "Posledná úloha"],
  toRestart: ["To restart", "K restartu", "Na reštart"],
  broken: (n: number) => [
    `${plural(n, "job is", "jobs are")} broken and not restarted.`,
    `${plural(n, "úloha selhala a čeká", "úlohy selhaly a čekají", "úloh selhalo a čeká")} na restart.`,
    `${plural(n, "úloha zlyhala a čaká", "úlohy zlyhali a čakajú", "úloh zlyhalo a čaká")} na reštart.`,
  ],
  showThem: ["Show them", "Zobrazit", "Zobraziť"],
  newest: ["Newest jobs", "Nejnovější úlohy", "Najnovšie úlohy"],
  noJobs: ["Nothing has come in yet.", "Zatím nic nepřišlo.", "Zatiaľ nič neprišlo."],
  receiving: ["Receiving", "Příjem", "Príjem"],
  byToken: (grant: string) => [
    `Senders post to this address with a token. That of a trigger needs the grant \`${grant}\`.`,
    `Odesílatelé posílají POST na tuto adresu s tokenem. Token role trigger potřebuje oprávnění \`${grant}\`.`,
    `Odosielatelia posielajú POST na túto adresu s tokenom. Token roly trigger potrebuje oprávnenie \`${grant}\`.`,
  ],
  bySignature: [
    "Senders post to this address, and sign the body.",
    "Odesílatelé posílají POST na tuto adresu a tělo podepisují.",
    "Odosielatelia posielajú POST na túto adresu a telo podpisujú.",
  ],
  send: ["Send a file", "Poslat soubor", "Poslať súbor"],
  sendNow: ["Send", "Poslat", "Poslať"],
  sendMeans: [
    "It is backed up, converted and delivered as a partner's would be.",
    "Zazálohuje se, převede a doručí, jako by přišel od partnera.",
    "Zálohuje sa, prevedie a doručí, akoby prišiel od partnera.",
  ],
  received: ["Received", "Přijato", "Prijaté"],
  download: ["Download", "Stáhnout", "Stiahnuť"],
  result: ["Result", "Výsledek", "Výsledok"],
  job: (id: string) => [`Job ${id}`, `Úloha ${id}`, `Úloha ${id}`],
  restartedBy: ["Restarted as", "Restartována jako", "Reštartovaná ako"],
  records: (n: number) => [
    plural(n, "record", "records"),
    plural(n, "záznam", "záznamy", "záznamů"),
    plural(n, "záznam", "záznamy", "záznamov"),
  ],
  deliveries: (n: number) => [
    plural(n, "delivery", "deliveries"),
    plural(n, "doručení", "doručení"),
    plural(n, "doručenie", "doručenia", "doručení"),
  ],
  rejectedCount: (n: number) => [
    `${plural(n, "rejected", "rejected")}`,
    plural(n, "odmítnutý", "odmítnuté", "odmítnutých"),
    plural(n, "odmietnutý", "odmietnuté", "odmietnutých"),
  ],
  place: (record: number, line: number) => [
    `Record ${record}, line ${line}`,
    `Záznam ${record}, řádek ${line}`,
    `Záznam ${record}, riadok ${line}`,
  ],
});
