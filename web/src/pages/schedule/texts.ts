import { formatCount } from "../../i18n/format.ts";
import { texts } from "../../i18n/texts.ts";

export const t = texts({
  span: ["Span", "Období", "Obdobie"],
  day: ["Day", "Den", "Deň"],
  week: ["Week", "Týden", "Týždeň"],
  month: ["Month", "Měsíc", "Mesiac"],
  today: ["Today", "Dnes", "Dnes"],
  empty: [
    "No rule is due in this span.",
    "V tomto období nemá žádné pravidlo termín.",
    "V tomto období nemá žiadne pravidlo termín.",
  ],
  noneSuch: ["None in this span.", "V tomto období žádné.", "V tomto období žiadne."],
  skipped: ["Skipped or missed", "Vynecháno či zmeškáno", "Vynechané či zmeškané"],
  unlisted: ["Too many to list", "Příliš mnoho k vypsání", "Priveľa na vypísanie"],
  inAll: (n: number) => [`${formatCount(n)} in all`, `celkem ${formatCount(n)}`, `spolu ${formatCount(n)}`],
  truncated: (rules: string) => [
    `Due too often to be listed in full: ${rules}. Choose one rule, or a shorter span.`,
    `Příliš časté, než aby se daly vypsat celé: ${rules}. Zvolte jedno pravidlo nebo kratší období.`,
    `Príliš časté na to, aby sa dali vypísať celé: ${rules}. Zvoľte jedno pravidlo alebo kratšie obdobie.`,
  ],
  firstRules: ["The first rules", "První pravidla", "Prvé pravidlá"],
  moreRules: ["More rules", "Další pravidla", "Ďalšie pravidlá"],
});
