import { texts } from "../../i18n/texts.ts";

export const t = texts({
  callers: ["Callers of the API", "Klienti API", "Klienti API"],
});

export const labels = texts({
  keepIdempotencyKeys: ["Keep idempotency keys", "Uchovávat klíče idempotence", "Uchovávať kľúče idempotencie"],
  requestRate: ["Request rate", "Četnost požadavků", "Frekvencia požiadaviek"],
});

export const hints = texts({
  keepIdempotencyKeys: [
    "How long a repeat returns the first job",
    "Jak dlouho opakovaný požadavek vrací první úlohu",
    "Ako dlho opakovaná požiadavka vracia prvú úlohu",
  ],
  requestRate: [
    "How many requests each token or user may make of each node",
    "Kolik požadavků smí každý token či uživatel poslat každému uzlu",
    "Koľko požiadaviek smie každý token či používateľ poslať každému uzlu",
  ],
});
