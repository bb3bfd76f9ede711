/** `parse.groupBy`. */
import { stringifyJson } from "@millrace/sdk/json";
import type { GroupBySpec } from "../spec.ts";
import { type Entry, fieldOf, lookUp } from "./entry.ts";
import { dataFault } from "./fault.ts";
import { SeenKeys } from "./seen-keys.ts";

interface Amount {
  rows: number;
  bytes: number;
}

const MB = 2 ** 20;
/** The rows of one record need not follow each other, as long as they lie within so much. */
const MOST_HELD: Amount = { rows: 100_000, bytes: 64 * MB };
/** What a value takes besides its text. */
const BYTES_OF_A_VALUE = 16;
/** How many records are passed on at once. */
const BATCH: Amount = { rows: 1000, bytes: MB };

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

/** About what it takes in memory. */
function bytesOf(value: unknown): number {
  let bytes = BYTES_OF_A_VALUE;
  if (typeof value === "string") return bytes + value.length;
  if (typeof value === "object" && value !== null) for (const inner of Object.values(value)) bytes += bytesOf(inner);
  return bytes;
}

/** Records come in the order of their first rows. A faulty row makes its whole record faulty. */
export async function* grouped(
  batches: AsyncIterable<Entry[]>,
  grouping: Grouping,
  most = MOST_HELD,
): AsyncGenerator<Entry[]> {
  const open = new Map<string, { rows: Entry[]; bytes: number }>();
  const closed = new SeenKeys();
  const held: Amount = { rows: 0, bytes: 0 };
  const limit = `${most.rows} rows or ${most.bytes / MB} MB`;
  const isTooMuch = (rows: number, bytes: number): boolean => rows > most.rows || bytes > most.bytes;
  let records = 0;

  /** Closes all the records; or, while the one of `current` is being read, the oldest until the rest fit. */
  function* close(current?: string): Generator<Entry[]> {
    let batch: Entry[] = [];
    let batchBytes = 0;
    for (const [key, { rows, bytes }] of open) {
      if (current !== undefined) {
        if (!isTooMuch(held.rows, held.bytes)) break;
        if (key === current) continue;
        closed.add(key);
      }
      open.delete(key);
      held.rows -= rows.length;
      held.bytes -= bytes;
      batchBytes += bytes;
      if (batch.push(folded(rows, ++records, grouping)) < BATCH.rows && batchBytes < BATCH.bytes) continue;
      yield batch;
      [batch, batchBytes] = [[], 0];
    }
    if (batch.length > 0) yield batch;
  }

  for await (const batch of batches) {
    let key: string | undefined;
    for (const row of batch) {
      const { line, value, content } = row;
      key = keyOf(row, grouping);
      let group = open.get(key);
      if (!group) {
        if (closed.has(key)) {
          const message = `the rows of ${key} lie too far apart: groupBy holds ${limit} at a time. Sort the input by ${grouping.key.join(", ")}`;
          throw dataFault("parse", { line }, message);
        }
        group = { rows: [], bytes: 0 };
        open.set(key, group);
      }
      const bytes = bytesOf(value) + (content?.length ?? 0);
      group.bytes += bytes;
      if (isTooMuch(group.rows.push(row), group.bytes))
        throw dataFault("parse", { line }, `${key} has more than ${limit}, which is the limit for one record`);
      held.rows++;
      held.bytes += bytes;
    }
    if (key !== undefined) yield* close(key);
  }
  yield* close();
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
