import type { Applied } from "@millrace/sdk/api";
import { texts } from "../../i18n/texts.ts";

export const t = texts({
  export: ["Export", "Export", "Export"],
  exportMeans: [
    "Every definition in one YAML file, for the project's `definitions/` folder or another node. Secrets appear by name only.",
    "Všechny definice v jednom souboru YAML, pro složku `definitions/` projektu nebo pro jiný uzel. Tajemství jsou uvedena jen názvem.",
    "Všetky definície v jednom súbore YAML, pre priečinok `definitions/` projektu alebo pre iný uzol. Tajomstvá sú uvedené len názvom.",
  ],
  download: ["Download definitions", "Stáhnout definice", "Stiahnuť definície"],
  dump: ["The whole database", "Celá databáze", "Celá databáza"],
  dumpMeans: [
    "A consistent copy of jobs, definitions and accounts, for `millrace restore`. The key of the secrets is not in it.",
    "Konzistentní kopie úloh, definic a účtů pro `millrace restore`. Klíč k tajemstvím v ní není.",
    "Konzistentná kópia úloh, definícií a účtov pre `millrace restore`. Kľúč k tajomstvám v nej nie je.",
  ],
  downloadDump: ["Download a dump", "Stáhnout výpis", "Stiahnuť výpis"],
  import: ["Import", "Import", "Import"],
  documents: ["YAML documents", "Dokumenty YAML", "Dokumenty YAML"],
  force: [
    "Also overwrite the edits that were made here meanwhile",
    "Přepsat i úpravy, které tu mezitím někdo provedl",
    "Prepísať aj úpravy, ktoré tu medzitým niekto urobil",
  ],
  apply: ["Apply", "Použít", "Použiť"],
  applyTitle: ["Apply these definitions?", "Použít tyto definice?", "Použiť tieto definície?"],
  applyDefinitions: ["Apply definitions", "Použít definice", "Použiť definície"],
  applyMeans: [
    "Each is saved on its own and applies at once. Earlier versions are kept.",
    "Každá se uloží zvlášť a ihned začne platit. Dřívější verze zůstanou.",
    "Každá sa uloží zvlášť a ihneď začne platiť. Skoršie verzie zostanú.",
  ],
  noDocuments: ["There is no document to apply.", "Není tu žádný dokument.", "Nie je tu žiadny dokument."],
  notUtf8: (name: string) => [
    `${name} is not UTF-8. Save it as UTF-8, and choose it again.`,
    `${name} není v UTF-8. Uložte jej v UTF-8 a vyberte znovu.`,
    `${name} nie je v UTF-8. Uložte ho v UTF-8 a vyberte znova.`,
  ],
  results: ["Results", "Výsledky", "Výsledky"],
  result: ["Result", "Výsledek", "Výsledok"],
  note: ["Note", "Poznámka", "Poznámka"],
});

export const RESULTS: Record<Applied["result"], string> = texts({
  created: ["Created", "Vytvořeno", "Vytvorené"],
  updated: ["Updated", "Změněno", "Zmenené"],
  unchanged: ["Unchanged", "Beze změny", "Bez zmeny"],
  kept: ["Edit kept", "Úprava ponechána", "Úprava ponechaná"],
  conflict: ["Conflict", "Konflikt", "Konflikt"],
  invalid: ["Invalid", "Neplatné", "Neplatné"],
});
