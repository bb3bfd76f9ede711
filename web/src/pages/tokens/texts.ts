import { texts } from "../../i18n/texts.ts";

export const t = texts({
  make: ["New token", "Nový token", "Nový token"],
  makeToken: ["Make token", "Vytvořit", "Vytvoriť"],
  purpose: ["What will use it", "Co jej bude používat", "Čo ho bude používať"],
  expiresIn: ["Expires in", "Vyprší za", "Vyprší o"],
  expiryHint: [
    "Such as 90d; leave empty for never",
    "Například 90d; prázdné znamená nikdy",
    "Napríklad 90d; prázdne znamená nikdy",
  ],
  expires: ["Expires", "Vyprší", "Vyprší"],
  expired: ["Expired", "Vypršel", "Vypršal"],
  deeds: ["What this token did", "Co tento token udělal", "Čo tento token urobil"],
  newToken: ["New token", "Nový token", "Nový token"],
  copyNow: (name: string) => [
    `Copy the token of ${name} now. It is not shown again.`,
    `Token ${name} si zkopírujte teď. Znovu se nezobrazí.`,
    `Token ${name} si skopírujte teraz. Znova sa nezobrazí.`,
  ],
  empty: [
    "There is only the node's own admin token. Give each program its own.",
    "Existuje jen správcovský token uzlu. Dejte každému programu jeho vlastní.",
    "Existuje len správcovský token uzla. Dajte každému programu jeho vlastný.",
  ],
  rotate: ["Rotate", "Vyměnit", "Vymeniť"],
  rotateToken: ["Rotate token", "Vyměnit token", "Vymeniť token"],
  rotateMeans: [
    "It gets a new value, and the old one ends at once. It keeps its jobs and its idempotency keys.",
    "Dostane novou hodnotu a stará ihned přestane platit. Jeho úlohy a klíče idempotence mu zůstanou.",
    "Dostane novú hodnotu a stará ihneď prestane platiť. Jeho úlohy a kľúče idempotencie mu zostanú.",
  ],
  revoke: ["Revoke", "Odvolat", "Odvolať"],
  revokeToken: ["Revoke token", "Odvolat token", "Odvolať token"],
  revokeMeans: [
    "Whatever uses it is refused from now on. Jobs that it has started go on.",
    "Vše, co jej používá, bude od teď odmítáno. Úlohy, které spustil, pokračují.",
    "Všetko, čo ho používa, bude odteraz odmietané. Úlohy, ktoré spustil, pokračujú.",
  ],
});
