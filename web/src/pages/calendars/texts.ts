import { plural, texts } from "../../i18n/texts.ts";

export const t = texts({
  create: ["New calendar", "Nový kalendář", "Nový kalendár"],
  empty: [
    "No calendars yet. A calendar holds the days on which its rules do not run.",
    "Zatím žádné kalendáře. Kalendář určuje dny, kdy se jeho pravidla nespouštějí.",
    "Zatiaľ žiadne kalendáre. Kalendár určuje dni, keď sa jeho pravidlá nespúšťajú.",
  ],
  sources: ["Holidays and weekend", "Svátky a víkend", "Sviatky a víkend"],
  daysOff: ["Days off", "Volné dny", "Voľné dni"],
  usedBy: ["Used by", "Používají ho", "Používajú ho"],
  holidaysOf: (code: string) => [`Public holidays of ${code}`, `Státní svátky: ${code}`, `Štátne sviatky: ${code}`],
  entryCount: (n: number) => [
    plural(n, "date or range", "dates or ranges"),
    plural(n, "datum či rozsah", "data či rozsahy", "dat či rozsahů"),
    plural(n, "dátum či rozsah", "dátumy či rozsahy", "dátumov či rozsahov"),
  ],
  dayCount: (n: number) => [
    plural(n, "day off", "days off"),
    plural(n, "volný den", "volné dny", "volných dnů"),
    plural(n, "voľný deň", "voľné dni", "voľných dní"),
  ],
  eventCount: (n: number) => [
    `A file with ${plural(n, "event", "events")}`,
    `Soubor: ${plural(n, "událost", "události", "událostí")}`,
    `Súbor: ${plural(n, "udalosť", "udalosti", "udalostí")}`,
  ],
  listed: ["Chosen here", "Zvoleno zde", "Zvolené tu"],
  given: ["From the country or the file", "Podle země či souboru", "Podľa krajiny či súboru"],
  weekend: ["Weekend", "Víkend", "Víkend"],
  howToClick: [
    "Click a day to make it a day off, or to take that back. With Shift, all days since the last click follow it. The arrow keys move.",
    "Kliknutím z dne uděláte volný, nebo to vrátíte. Se Shiftem se totéž stane se všemi dny od minulého kliknutí. Pohyb šipkami.",
    "Kliknutím z dňa urobíte voľný, alebo to vrátite. So Shiftom sa to isté stane so všetkými dňami od minulého kliknutia. Pohyb šípkami.",
  ],
  region: ["Region", "Region", "Región"],
  regionMeans: ["Adds its own holidays", "Přidá vlastní svátky", "Pridá vlastné sviatky"],
  tooLarge: (megabytes: number) => [
    `The file is over ${megabytes} MB. Export only the days off.`,
    `Soubor má přes ${megabytes} MB. Exportujte jen volné dny.`,
    `Súbor má vyše ${megabytes} MB. Exportujte len voľné dni.`,
  ],
  ignored: (n: number) => [
    `Only all-day events make days off. The file has ${plural(n, "event", "events")} with a time of day.`,
    `Volné dny tvoří jen celodenní události. Událostí s určeným časem je v souboru ${n}.`,
    `Voľné dni tvoria len celodenné udalosti. Udalostí s určeným časom je v súbore ${n}.`,
  ],
});

export const labels = texts({
  country: ["Country", "Země", "Krajina"],
  ics: ["iCalendar file", "Soubor iCalendar", "Súbor iCalendar"],
  weekend: ["Its own weekend", "Vlastní víkend", "Vlastný víkend"],
});

export const hints = texts({
  country: ["Its public holidays are days off", "Její státní svátky jsou volné dny", "Jej štátne sviatky sú voľné dni"],
  ics: [
    "Its all-day events are days off, recurring ones too",
    "Jeho celodenní události jsou volné dny, i ty opakované",
    "Jeho celodenné udalosti sú voľné dni, aj tie opakované",
  ],
  weekend: [
    "For schedules of working days. Otherwise Saturday and Sunday",
    "Pro rozvrhy pracovních dnů. Jinak sobota a neděle",
    "Pre rozvrhy pracovných dní. Inak sobota a nedeľa",
  ],
});
