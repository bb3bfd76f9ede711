import { texts } from "../../i18n/texts.ts";

export const t = texts({
  by: ["Who", "Kdo", "Kto"],
  action: ["Action", "Akce", "Akcia"],
  target: ["Target", "Cíl", "Cieľ"],
  change: ["Change", "Změna", "Zmena"],
  when: ["When", "Kdy", "Kedy"],
  filter: ["Filter", "Filtrovat", "Filtrovať"],
  noMatch: [
    "No entry matches these filters.",
    "Filtrům neodpovídá žádný záznam.",
    "Filtrom nezodpovedá žiadny záznam.",
  ],
  empty: ["Nothing has been changed yet.", "Zatím se nic nezměnilo.", "Zatiaľ sa nič nezmenilo."],
  removed: ["what there was", "původní obsah", "pôvodný obsah"],
  noDifference: ["no difference", "beze změny", "bez zmeny"],
  before: ["Before", "Před", "Pred"],
  after: ["After", "Po", "Po"],
  onNode: (node: string) => [`On the node ${node}`, `Na uzlu ${node}`, `Na uzle ${node}`],
});
