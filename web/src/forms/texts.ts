import { texts } from "../i18n/texts.ts";

export const t = texts({
  notJson: (cause: string) => [
    `This cannot be read as JSON: ${cause}`,
    `Toto nelze přečíst jako JSON: ${cause}`,
    `Toto sa nedá prečítať ako JSON: ${cause}`,
  ],
  unitOf: (label: string) => [`Unit of ${label}`, `Jednotka: ${label}`, `Jednotka: ${label}`],
  kindOf: (label: string) => [`Kind of ${label}`, `Druh: ${label}`, `Druh: ${label}`],
  kind: ["Kind", "Druh", "Druh"],
  value: ["Value", "Hodnota", "Hodnota"],
  addTo: (label: string) => [`Add to ${label}`, `Přidat: ${label}`, `Pridať: ${label}`],
  moveUp: (label: string) => [`Move up ${label}`, `Posunout výš: ${label}`, `Posunúť vyššie: ${label}`],
  nameIn: (label: string) => [`Name of ${label}`, `Název: ${label}`, `Názov: ${label}`],
  nameTwice: ["This name is used twice.", "Tento název je použit dvakrát.", "Tento názov je použitý dvakrát."],
  stored: ["Stored secret", "Uložené tajemství", "Uložené tajomstvo"],
  typed: ["New value", "Nová hodnota", "Nová hodnota"],
  yes: ["Yes", "Ano", "Áno"],
  no: ["No", "Ne", "Nie"],
});

/** Of a union's variants that have only their types to tell them apart. */
export const TYPE_NAMES: Record<string, string> = texts({
  string: ["Text", "Text", "Text"],
  number: ["Number", "Číslo", "Číslo"],
  integer: ["Whole number", "Celé číslo", "Celé číslo"],
  boolean: ["Yes or no", "Ano, nebo ne", "Áno alebo nie"],
  array: ["List", "Seznam", "Zoznam"],
  object: ["Fields", "Pole", "Polia"],
});
