import type { VersionView } from "@millrace/sdk/api";
import { texts } from "../i18n/texts.ts";

export const t = texts({
  fields: ["Fields", "Pole", "Polia"],
  more: ["More", "Další", "Ďalšie"],
  needsName: ["Give it a name.", "Zadejte název.", "Zadajte názov."],
  unsaved: ["Not saved yet", "Zatím neuloženo", "Zatiaľ neuložené"],
  savedAs: (n: number) => [`Saved as version ${n}`, `Uloženo jako verze ${n}`, `Uložené ako verzia ${n}`],
  discard: ["Discard", "Zahodit", "Zahodiť"],
  discardTitle: ["Discard your changes?", "Zahodit vaše změny?", "Zahodiť vaše zmeny?"],
  discardChanges: ["Discard changes", "Zahodit změny", "Zahodiť zmeny"],
  discardMeans: [
    "What is saved stays as it is.",
    "Co je uloženo, zůstane beze změny.",
    "Čo je uložené, zostane bez zmeny.",
  ],
  deleteTitle: (name: string) => [`Delete ${name}?`, `Smazat ${name}?`, `Zmazať ${name}?`],
  deleteMeans: [
    "It stops applying at once. Its versions are kept, and are offered again if you make one of the same name.",
    "Definice ihned přestane platit. Její verze zůstanou a nabídnou se znovu, když vytvoříte definici téhož názvu.",
    "Definícia ihneď prestane platiť. Jej verzie zostanú a ponúknu sa znova, keď vytvoríte definíciu s tým istým názvom.",
  ],
  deletedMeanwhile: [
    "Someone has deleted this definition. Saving makes it again.",
    "Někdo tuto definici smazal. Uložením ji vytvoříte znovu.",
    "Niekto túto definíciu zmazal. Uložením ju vytvoríte znova.",
  ],

  yamlHint: [
    "The `spec` of the definition. Comments are not kept.",
    "Část `spec` definice. Komentáře se neukládají.",
    "Časť `spec` definície. Komentáre sa neukladajú.",
  ],
  notYaml: (cause: string) => [
    `This cannot be read as YAML: ${cause}`,
    `Toto nelze přečíst jako YAML: ${cause}`,
    `Toto sa nedá prečítať ako YAML: ${cause}`,
  ],
  oneDocument: ["it must be one document", "musí to být jediný dokument", "musí to byť jediný dokument"],

  conflict: ["Conflict", "Konflikt", "Konflikt"],
  savedMeanwhile: (n: number) => [
    `Someone saved version ${n} while you were editing.`,
    `Během vašich úprav někdo uložil verzi ${n}.`,
    `Počas vašich úprav niekto uložil verziu ${n}.`,
  ],
  nothingLost: [
    "Your changes are still here. Merge these into them, then save.",
    "Vaše změny tu zůstávají. Slučte je s těmito a pak uložte.",
    "Vaše zmeny tu zostávajú. Zlúčte ich s týmito a potom uložte.",
  ],
  mergeFirst: [
    "Not saved: merge the other changes first",
    "Neuloženo: nejprve slučte cizí změny",
    "Neuložené: najprv zlúčte cudzie zmeny",
  ],
  bothChanged: (field: string) => [
    `You both changed ${field}`,
    `Oba jste změnili ${field}`,
    `Obaja ste zmenili ${field}`,
  ],
  mine: ["Yours:", "Vaše:", "Vaše:"],
  theirs: ["Theirs:", "Jejich:", "Ich:"],
  merge: ["Merge", "Sloučit", "Zlúčiť"],

  versions: ["Versions", "Verze", "Verzie"],
  version: (n: number) => [`Version ${n}`, `Verze ${n}`, `Verzia ${n}`],
  current: ["Current", "Aktuální", "Aktuálna"],
  deleted: ["Deleted", "Smazáno", "Zmazané"],
  compare: ["Compare", "Porovnání", "Porovnanie"],
  itsChanges: ["What it changed", "Co změnila", "Čo zmenila"],
  againstCurrent: ["Against the current", "Proti aktuální", "Oproti aktuálnej"],
  noDifference: ["There is no difference.", "Není žádný rozdíl.", "Nie je žiadny rozdiel."],
  restore: ["Restore", "Obnovit", "Obnoviť"],
  restoreVersion: ["Restore version", "Obnovit verzi", "Obnoviť verziu"],
  restoreTitle: (n: number) => [`Restore version ${n}?`, `Obnovit verzi ${n}?`, `Obnoviť verziu ${n}?`],
  restoreMeans: [
    "It is saved as a new version, and these changes apply at once.",
    "Uloží se jako nová verze a tyto změny ihned začnou platit.",
    "Uloží sa ako nová verzia a tieto zmeny ihneď začnú platiť.",
  ],
});

export const SOURCES: Record<VersionView["source"], string> = texts({
  "built-in": ["built in", "vestavěná", "vstavaná"],
  file: ["from a file", "ze souboru", "zo súboru"],
  api: ["edited", "úprava", "úprava"],
});
