/** `parse.groupBy`. */
import { stringifyJson } from "@millrace/sdk/json";
import type { GroupBySpec } from "../spec.ts";
import { type Entry, fieldOf, lookUp } from "./entry.ts";
import { dataFault } from "./fault.ts";
import { SeenKeys } from "./seen-keys.ts";

/** The rows of one record need not follow each other, as long as they lie within so many rows. */
export const MOST_HELD_ROWS = 100_000;
/** Records that are passed on at once. */
const BATCH = 1000;

export interface Grouping {
  key: string[];
  into: string;
  header?: string[];
}

export function groupingOf(given: string | string[] | GroupBySpec): Grouping {
  const {
    key,
    into = "lines",
    header,
  }: GroupBySpec = typeof given === "string" || Array.isArray(given) ? { key: given } : given;
  return { key: [key].flat(), into, header };
}

const shown = (value: unknown): string => stringifyJson(value).slice(0, 100);

/** Records come in the order of their first rows. A faulty row makes its whole record faulty. */
export async function* grouped(
  batches: AsyncIterable<Entry[]>,
  grouping: Grouping,
  most = MOST_HELD_ROWS,
): AsyncGenerator<Entry[]> {
  const open = new Map<string, Entry[]>();
  const closed = new SeenKeys();
  let held = 0;
  let records = 0;

  /** Closes the oldest records until no more than `keep` rows are held. */
  function* close(keep: number, but?: string): Generator<Entry[]> {
    let batch: Entry[] = [];
    for (const [key, rows] of open) {
      if (held <= keep) break;
      if (key === but) continue;
      open.delete(key);
      if (keep > 0) closed.add(key);
      held -= rows.length;
      if (batch.push(folded(rows, ++records, grouping)) < BATCH) continue;
      yield batch;
      batch = [];
    }
    if (batch.length > 0) yield batch;
  }

  for await (const batch of batches) {
    let key: string | undefined;
    for (const row of batch) {
      key = keyOf(row, grouping);
      const rows = open.get(key);
      if (rows && rows.length >= most)
        throw dataFault(
          "parse",
          { line: row.line },
          `${key} has more than ${most} rows, which is the limit for one record`,
        );
      if (rows) rows.push(row);
      else if (!closed.has(key)) open.set(key, [row]);
      else {
        const message = `the rows of ${key} lie too far apart: groupBy holds ${most} rows at a time. Sort the input by ${grouping.key.join(", ")}`;
        throw dataFault("parse", { line: row.line }, message);
      }
      held++;
    }
    if (held > most && key !== undefined) yield* close(most, key);
  }
  yield* close(0);
}

/** A row with no key could belong to any record, so no record is safe to pass on. */
function keyOf({ value, line, fault }: Entry, { key }: Grouping): string {
  const values = key.map((name) => lookUp(value, name) ?? "");
  if (values.some((each) => each !== "")) return stringifyJson(values.length === 1 ? values[0] : values);
  const missing = `the row has no ${key.join(" or ")}, so groupBy cannot tell which record it belongs to`;
  throw dataFault("parse", { line }, fault === undefined ? missing : `${fault} (${missing})`);
}

function folded(rows: Entry[], record: number, { key, into, header }: Grouping): Entry {
  const first = rows[0] as Entry;
  const entry: Entry = { ...first, record, rows };
  const faulty = (row: Entry, fault: string): Entry => {
    const content = rows.map((each) => each.content ?? stringifyJson(each.value)).join("\n");
    return { ...entry, line: row.line, fault, content };
  };
  const unread = rows.find(({ fault }) => fault !== undefined);
  if (unread) return faulty(unread, unread.fault as string);
  if (fieldOf(first.value, into) !== undefined)
    return faulty(first, `the row has a field "${into}" of its own. Name another in parse.groupBy.into`);
  if (!header) return { ...entry, value: { ...(first.value as object), [into]: rows.map(({ value }) => value) } };

  const names = [...new Set([...key, ...header])];
  const head = new Map<string, unknown>();
  for (const row of rows) {
    for (const name of names) {
      const [known, given] = [head.get(name) ?? "", fieldOf(row.value, name) ?? ""];
      // Many files give a header's fields in its first row only.
      if (known === "") head.set(name, fieldOf(row.value, name));
      else if (given !== "" && given !== known && stringifyJson(given) !== stringifyJson(known))
        return faulty(row, `${name} is ${shown(given)}, and ${shown(known)} in an earlier row of the same record`);
    }
  }
  const lines = rows.map(({ value }) =>
    Object.fromEntries(Object.entries(value as object).filter(([name]) => !head.has(name))),
  );
  return { ...entry, value: Object.fromEntries([...head, [into, lines]]) };
}
