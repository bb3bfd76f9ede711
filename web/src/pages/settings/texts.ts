import { texts } from "../../i18n/texts.ts";

export const t = texts({
  general: ["General", "Obecné", "Všeobecné"],
  forFiles: ["Files of rules", "Soubory pravidel", "Súbory pravidiel"],
  mail: ["Mail", "Pošta", "Pošta"],
  callers: ["Callers of the API", "Klienti API", "Klienti API"],
});

export const labels = texts({
  language: ["Language", "Jazyk", "Jazyk"],
  "language=en": ["English", "Angličtina", "Angličtina"],
  "language=cs": ["Czech", "Čeština", "Čeština"],
  "language=sk": ["Slovak", "Slovenština", "Slovenčina"],
  keepOccurrences: ["Keep the rules' history", "Uchovávat historii pravidel", "Uchovávať históriu pravidiel"],
  variables: ["Variables", "Proměnné", "Premenné"],
  smtp: ["SMTP server", "Server SMTP", "Server SMTP"],
  "smtp.host": ["Host", "Adresa serveru", "Adresa servera"],
  "smtp.port": ["Port", "Port", "Port"],
  "smtp.from": ["Sender", "Odesílatel", "Odosielateľ"],
  "smtp.user": ["User", "Uživatel", "Používateľ"],
  "smtp.secure": ["TLS from the first byte", "TLS od prvního bajtu", "TLS od prvého bajtu"],
  "smtp.starttls": ["Demand STARTTLS", "Vyžadovat STARTTLS", "Vyžadovať STARTTLS"],
  "smtp.ca": ["Certificate authority", "Certifikační autorita", "Certifikačná autorita"],
  "smtp.rate": ["Rate", "Četnost", "Frekvencia"],
  keepIdempotencyKeys: ["Keep idempotency keys", "Uchovávat klíče idempotence", "Uchovávať kľúče idempotencie"],
  requestRate: ["Request rate", "Četnost požadavků", "Frekvencia požiadaviek"],
});

export const hints = texts({
  language: ["Of the services' titles, and of mail", "Pro názvy služeb a pro poštu", "Pre názvy služieb a pre poštu"],
  timeZone: [
    "For rules that have none. Empty: UTC",
    "Pro pravidla bez vlastního. Prázdné: UTC",
    "Pre pravidlá bez vlastného. Prázdne: UTC",
  ],
  keepOccurrences: [
    "Their runs, and their skips with the reasons",
    "Jejich spuštění a vynechání i s důvody",
    "Ich spustenia a vynechania aj s dôvodmi",
  ],
  variables: [
    "A rule's folders, names and patterns can use each by its name",
    "Složky, názvy a vzory v pravidlech je mohou použít podle názvu",
    "Priečinky, názvy a vzory v pravidlách ich môžu použiť podľa názvu",
  ],
  smtp: ["Without one, mail waits", "Bez něj pošta čeká", "Bez neho pošta čaká"],
  "smtp.port": [
    "Empty: 587, or 465 with TLS from the first byte",
    "Prázdné: 587, s TLS od prvního bajtu 465",
    "Prázdne: 587, s TLS od prvého bajtu 465",
  ],
  "smtp.from": [
    "Empty: the user, if that is an address",
    "Prázdné: uživatel, je-li to adresa",
    "Prázdne: používateľ, ak je to adresa",
  ],
  "smtp.secure": ["Unless set: on port 465", "Není-li zadáno: na portu 465", "Ak nie je zadané: na porte 465"],
  "smtp.starttls": [
    "No sends in clear. Unless set: yes, but for loopback",
    "Ne posílá nešifrovaně. Není-li zadáno: ano, kromě loopbacku",
    "Nie posiela nešifrovane. Ak nie je zadané: áno, okrem loopbacku",
  ],
  "smtp.ca": [
    "The certificate of a private one, in PEM",
    "Certifikát soukromé autority ve formátu PEM",
    "Certifikát súkromnej autority vo formáte PEM",
  ],
  "smtp.rate": [
    "How many mails are tried in any such period",
    "Kolik zpráv se nejvýše zkusí odeslat za danou dobu",
    "Koľko správ sa najviac skúsi odoslať za daný čas",
  ],
  "smtp.retry": [
    "After a temporary failure; the delay doubles each time",
    "Po dočasné chybě; prodleva se pokaždé zdvojnásobí",
    "Po dočasnej chybe; oneskorenie sa zakaždým zdvojnásobí",
  ],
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
