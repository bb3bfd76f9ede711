import { hanging, oneLine, print } from "./terminal.ts";

type Cell = string | number | null | undefined;
/** By heading. */
export type Columns<Item> = Record<string, (item: Item) => Cell>;
/** By label. */
export type Labelled = Record<string, Cell>;

const LONGEST_REMARK = 80;

/** Prints a row for each item, with a column for each entry of `columns`. */
export function printTable<Item>(items: Item[], columns: Columns<Item>): void {
  const headings = Object.keys(columns).map((heading) => heading.toUpperCase());
  const cells = items.map((item) => Object.values(columns).map((cell) => oneLine(String(cell(item) ?? "-"))));
  const rows = [headings, ...cells];
  const widths = headings.map((_, at) => rows.reduce((widest, row) => Math.max(widest, row[at]?.length ?? 0), 0));
  const lines = rows.map((row) => row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  "));
  print(lines.map((line) => line.trimEnd()).join("\n"));
}

/** Prints a label and its value on each line, and leaves out those with no value. */
export function printFields(fields: Labelled): void {
  const present = Object.entries(fields).filter(([, value]) => value !== null && value !== undefined);
  const width = Math.max(...present.map(([label]) => label.length)) + 2;
  print(present.map(([label, value]) => label.padEnd(width) + hanging(String(value), width)).join("\n"));
}

/** Free text, cut to fit a table's last column. */
export function remark(text: string | null | undefined): string | null {
  if (!text) return null;
  return text.length > LONGEST_REMARK ? `${text.slice(0, LONGEST_REMARK - 1)}…` : text;
}

/** An instant of the API, to the second. */
export function toSecond(instant: string | null): string | null {
  return instant?.replace(/\.\d+Z$/, "Z") ?? null;
}

export const yesOrNo = (value: unknown): string => (value ? "yes" : "no");
