/**
 * Long lists of records cross to the store's thread and back by column. Cloning an object costs about two microseconds,
 * most of it for its keys, and most fields are the same throughout a batch.
 */

import type { Fields } from "@millrace/sdk/json";

interface Table {
  length: number;
  first: Fields;
  /** The fields that differ among the records. */
  columns: [key: string, values: unknown[] | Table][];
}

/** A list, or a record whose `field` is one. */
export type Packed = Table | { table: Table; field: string; rest: Fields };

const SHORTEST = 8;

const isRecord = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** Nothing unless all are records with the same keys in the same order. */
function tableOf(list: unknown): Table | undefined {
  if (!Array.isArray(list) || list.length < SHORTEST || !isRecord(list[0])) return undefined;
  const first = list[0];
  const keys = Object.keys(first);
  const usual = Object.values(first);
  const differing: (unknown[] | undefined)[] = keys.map(() => undefined);
  for (let row = 1; row < list.length; row++) {
    const record = list[row];
    if (!isRecord(record)) return undefined;
    let column = 0;
    for (const key in record) {
      if (key !== keys[column]) return undefined;
      const value = record[key];
      if (!differing[column] && !Object.is(value, usual[column]))
        differing[column] = list.slice(0, row).fill(usual[column]);
      differing[column++]?.push(value);
    }
    if (column < keys.length) return undefined;
  }
  const columns: Table["columns"] = [];
  for (const [column, values] of differing.entries())
    if (values) columns.push([keys[column] as string, tableOf(values) ?? values]);
  return { length: list.length, first, columns };
}

function listOf({ length, first, columns }: Table): Fields[] {
  const list: Fields[] = [];
  for (let row = 0; row < length; row++) list.push({ ...first });
  for (const [key, column] of columns) {
    const values = Array.isArray(column) ? column : listOf(column);
    for (let row = 0; row < length; row++) (list[row] as Fields)[key] = values[row];
  }
  return list;
}

/** Nothing if the value is best sent as it is. */
export function pack(value: unknown): Packed | undefined {
  if (!isRecord(value)) return tableOf(value);
  for (const field in value) {
    const table = tableOf(value[field]);
    if (table) return { table, field, rest: { ...value, [field]: null } };
  }
  return undefined;
}

export const unpack = (packed: Packed): unknown =>
  "table" in packed ? { ...packed.rest, [packed.field]: listOf(packed.table) } : listOf(packed);
