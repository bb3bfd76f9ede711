import { plural, texts } from "../../i18n/texts.ts";

export const t = texts({
  throttle: ["Throttle", "Přibrzdění", "Pribrzdenie"],
  on: ["Throttle on", "Přibrzdění zapnuto", "Pribrzdenie zapnuté"],
  off: ["Throttle off", "Přibrzdění vypnuto", "Pribrzdenie vypnuté"],
  simulate: ["Simulate load", "Simulovat zátěž", "Simulovať záťaž"],
  settings: ["Throttle settings", "Nastavení přibrzdění", "Nastavenia pribrzdenia"],
  settingsOf: (node: string) => [`The throttle of ${node}`, `Přibrzdění uzlu ${node}`, `Pribrzdenie uzla ${node}`],
  unconfigured: [
    "It never turns on by itself until these settings have been saved.",
    "Dokud toto nastavení neuložíte, samo se nikdy nezapne.",
    "Kým tieto nastavenia neuložíte, samo sa nikdy nezapne.",
  ],
  slows: (profiles: number, queues: number) =>
    profiles + queues === 0
      ? [
          "No profile or queue lets it slow its jobs.",
          "Žádný profil ani fronta nedovoluje své úlohy zpomalit.",
          "Žiadny profil ani front nedovoľuje svoje úlohy spomaliť.",
        ]
      : [
          `It slows ${plural(profiles, "profile", "profiles")} and ${plural(queues, "queue", "queues")}.`,
          `Zpomaluje ${plural(profiles, "profil", "profily", "profilů")} a ${plural(queues, "frontu", "fronty", "front")}.`,
          `Spomaľuje ${plural(profiles, "profil", "profily", "profilov")} a ${plural(queues, "front", "fronty", "frontov")}.`,
        ],
});

export const labels = texts({
  limit: ["CPU limit, in %", "Limit CPU v %", "Limit CPU v %"],
  duration: ["Averaged over, in s", "Průměr za dobu v s", "Priemer za čas v s"],
  durationMultiplier: ["Periods until it goes off", "Počet dob do vypnutí", "Počet období do vypnutia"],
  minDelay: ["Between phases, in ms", "Mezi fázemi v ms", "Medzi fázami v ms"],
  minMappingDelay: ["For each record, in ms", "Za každý záznam v ms", "Za každý záznam v ms"],
  onByDefault: ["Slow all by default", "Zpomalovat vše", "Spomaľovať všetko"],
  mailOnThrottle: ["Raise an alert", "Vyvolat výstrahu", "Vyvolať výstrahu"],
  debug: ["Log each decision", "Logovat každé rozhodnutí", "Logovať každé rozhodnutie"],
  replicate: ["Apply to all nodes", "Použít pro všechny uzly", "Použiť pre všetky uzly"],
});

const BY_PRIORITY = [
  "Taken 3 − priority times",
  "Násobí se hodnotou 3 − priorita",
  "Násobí sa hodnotou 3 − priorita",
] as const;

export const hints = texts({
  limit: [
    "Of the cores that the node may use. Above it, the throttle turns on",
    "Z jader, která smí uzel použít. Nad ním se přibrzdění zapne",
    "Z jadier, ktoré smie uzol použiť. Nad ním sa pribrzdenie zapne",
  ],
  duration: ["A shorter peak does not count", "Kratší špička se nepočítá", "Kratšia špička sa nepočíta"],
  durationMultiplier: [
    "Of that length, at or under the limit",
    "Této délky, se zátěží nejvýše na limitu",
    "Tejto dĺžky, so záťažou najviac na limite",
  ],
  minDelay: BY_PRIORITY,
  minMappingDelay: BY_PRIORITY,
  onByDefault: [
    "Also the profiles and queues with `throttle: system`",
    "I profily a fronty s `throttle: system`",
    "Aj profily a fronty s `throttle: system`",
  ],
  mailOnThrottle: ["When it turns on", "Když se zapne", "Keď sa zapne"],
  debug: ["Two lines a second", "Dva řádky za sekundu", "Dva riadky za sekundu"],
  replicate: [
    "In the place of their own settings",
    "Místo jejich vlastního nastavení",
    "Namiesto ich vlastných nastavení",
  ],
});
