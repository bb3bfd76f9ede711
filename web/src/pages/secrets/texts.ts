import { texts } from "../../i18n/texts.ts";

export const t = texts({
  add: ["New secret", "Nové tajemství", "Nové tajomstvo"],
  stored: ["Stored secrets", "Uložená tajemství", "Uložené tajomstvá"],
  empty: [
    "There are no secrets yet. Jobs and definitions use them by name, and no value is ever shown.",
    "Zatím tu nejsou žádná tajemství. Úlohy a definice je používají podle názvu a hodnota se nikdy nezobrazí.",
    "Zatiaľ tu nie sú žiadne tajomstvá. Úlohy a definície ich používajú podľa názvu a hodnota sa nikdy nezobrazí.",
  ],
  changed: ["Changed", "Změněno", "Zmenené"],
  replace: ["Replace", "Nahradit", "Nahradiť"],
  store: ["Store secret", "Uložit tajemství", "Uložiť tajomstvo"],
  value: ["Value", "Hodnota", "Hodnota"],
  show: ["Show what I type", "Zobrazit, co píšu", "Zobraziť, čo píšem"],
  nameRule: [
    "Letters, digits, dots, hyphens and underscores",
    "Písmena, číslice, tečky, pomlčky a podtržítka",
    "Písmená, číslice, bodky, pomlčky a podčiarkovníky",
  ],
  exists: (name: string) => [
    `There is already a secret ${name}. Replace that one, or choose another name.`,
    `Tajemství ${name} už existuje. Nahraďte je, nebo zvolte jiný název.`,
    `Tajomstvo ${name} už existuje. Nahraďte ho alebo zvoľte iný názov.`,
  ],
  deleteTitle: (name: string) => [
    `Delete the secret ${name}?`,
    `Smazat tajemství ${name}?`,
    `Zmazať tajomstvo ${name}?`,
  ],
  delete: ["Delete secret", "Smazat tajemství", "Zmazať tajomstvo"],
  deleteMeans: [
    "Jobs that ask for it will fail. Its value cannot be brought back.",
    "Úlohy, které o ně požádají, selžou. Hodnotu nelze obnovit.",
    "Úlohy, ktoré oň požiadajú, zlyhajú. Hodnota sa nedá obnoviť.",
  ],
  rotate: ["Rotate the key", "Vyměnit klíč", "Vymeniť kľúč"],
  rotateTitle: ["Rotate the key of the secrets?", "Vyměnit klíč k tajemstvím?", "Vymeniť kľúč k tajomstvám?"],
  rotateMeans: [
    "Every secret is encrypted again. Back up the new key afterwards, and keep the old one for the backups that you have already made.",
    "Všechna tajemství se znovu zašifrují. Nový klíč pak zazálohujte a starý si ponechte kvůli dosavadním zálohám.",
    "Všetky tajomstvá sa znova zašifrujú. Nový kľúč potom zazálohujte a starý si ponechajte pre doterajšie zálohy.",
  ],
  rotated: (n: number) => [
    `Secrets encrypted again: ${n}.`,
    `Znovu zašifrovaných tajemství: ${n}.`,
    `Znova zašifrovaných tajomstiev: ${n}.`,
  ],
  sameOutsideKey: [
    "The key in `MILLRACE_SECRET_KEY` is still the same.",
    "Klíč v `MILLRACE_SECRET_KEY` zůstává stejný.",
    "Kľúč v `MILLRACE_SECRET_KEY` zostáva rovnaký.",
  ],
});
