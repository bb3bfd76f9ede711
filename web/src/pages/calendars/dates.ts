import { isFields } from "@millrace/sdk/json";
import { addDays, isDate } from "../../i18n/days.ts";

export type Range = [first: string, last: string];

function rangeOf(entry: unknown): Range | undefined {
  const [first, last] = isFields(entry) ? [entry.from, entry.to] : [entry, entry];
  return isDate(first) && isDate(last) && first <= last ? [first, last] : undefined;
}

const entryOf = ([from, to]: Range): unknown => (from === to ? from : { from, to });

export const rangesIn = (dates: unknown[]): Range[] => dates.map(rangeOf).filter((range) => range !== undefined);

/** A calendar's `dates`, with the days of a range put in or taken out. What cannot be read stays, for the node to judge. */
export function withDays(dates: unknown[], [first, last]: Range, off: boolean): unknown[] {
  const others = dates.flatMap((entry) => {
    const range = rangeOf(entry);
    if (!range || range[1] < first || range[0] > last) return [entry];
    const left: Range[] = [];
    if (range[0] < first) left.push([range[0], addDays(first, -1)]);
    if (range[1] > last) left.push([addDays(last, 1), range[1]]);
    return left.map(entryOf);
  });
  if (!off) return others;
  const after = others.findIndex((entry) => (rangeOf(entry)?.[0] ?? "") > last);
  return others.toSpliced(after < 0 ? others.length : after, 0, entryOf([first, last]));
}
