import { isFilled, type Row } from "./row.ts";

const WORDS = [
  "(grand |sub-? ?)?totals?( amount| general| général)?",
  "totale|totaal|totalt|sum|suma|summa|somme|(end|zwischen)?summe|gesamt(summe|betrag|ergebnis)?",
  "celkem|celkom|spolu|součet|súčet|razem",
];
const LABEL = new RegExp(`^(${WORDS.join("|")})( ?\\(.{0,40}\\))? ?:?$`, "i");
/** Digits, with at most a currency's sign or code beside them. */
const AMOUNT = /^\P{L}{0,3}(\p{L}{1,3} ?)?[-+(]?\d[\d\s.,'’]{0,40}[-)]? ?(\p{L}{1,3}|\P{L})?$/u;

const isAmount = (cell: unknown): boolean => AMOUNT.test(String(cell));

/** "Total" may also be a customer's name. Beside nothing but other text it is taken for one. */
export function looksLikeTotals({ cells }: Row): boolean {
  const label = cells.find(isFilled);
  if (typeof label !== "string" || !LABEL.test(label.trim())) return false;
  return cells.slice(cells.indexOf(label) + 1).some((cell) => cell === "" || isAmount(cell));
}
