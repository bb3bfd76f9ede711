import { type Fields, isFields, ownField } from "@millrace/sdk/json";
import { asList, fieldsOf, quoted, RecordFault } from "../record.ts";
import { fieldOf } from "./mixed-rows.ts";
import type { RecordType } from "./options.ts";

/** One row's values by name. Those of a nested object are named `outer.inner`. */
export type Flat = Map<string, unknown>;

function flatten(fields: Fields, prefix = "", flat: Flat = new Map()): Flat {
  for (const [key, value] of Object.entries(fields)) {
    if (isFields(value)) flatten(value, `${prefix}${key}.`, flat);
    else if (flat.has(prefix + key)) throw new RecordFault(`two fields are named ${quoted(prefix + key)}. Rename one`);
    else flat.set(prefix + key, value);
  }
  return flat;
}

/** A record's rows: one, or one for each item of the list `each`. */
export function plainRows(record: unknown, each: string | undefined): Flat[] {
  const fields = fieldsOf(record);
  if (each === undefined) return [flatten(fields)];
  const { [each]: _, ...others } = fields;
  const items = asList(ownField(fields, each));
  if (items.length === 0) return [flatten(others)];
  return items.map((item) => flatten(fieldsOf(item, `an item of ${quoted(each)}`), "", flatten(others)));
}

export interface TypedRow<Column> {
  type: RecordType<Column>;
  values: Flat;
}

/** The rows that `MixedRows` would fold into this record, and before the first record those of the file's header. */
export function typedRows<Column>(record: unknown, types: RecordType<Column>[], first: boolean): TypedRow<Column>[] {
  const fields = fieldsOf(record);
  const withRole = (role: string): RecordType<Column>[] => types.filter((type) => type.role === role);
  const rowsOf = (parent: Fields, type: RecordType<Column>): TypedRow<Column>[] => {
    const items = asList(ownField(parent, fieldOf(type)));
    if (items.length === 0 && type.required) {
      throw new RecordFault(`the record has no ${quoted(fieldOf(type))}, which is required`);
    }
    return items.flatMap((item) => {
      const own = fieldsOf(item, `an item of ${quoted(fieldOf(type))}`);
      return [{ type, values: flatten(own) }, ...linesOf(own, type.code)];
    });
  };
  const linesOf = (parent: Fields, code?: string): TypedRow<Column>[] =>
    withRole("line").flatMap((type) => (type.under === code ? rowsOf(parent, type) : []));

  return [
    ...(first ? withRole("fileHeader") : []).flatMap((type) => rowsOf(fields, type)),
    { type: withRole("header")[0] as RecordType<Column>, values: flatten(fields) },
    ...linesOf(fields),
    ...withRole("trailer").flatMap((type) => rowsOf(fields, type)),
  ];
}

/** The file's trailer, whose columns may be `records` and `rows`: how many came before it. */
export function closingRows<Column>(types: RecordType<Column>[], records: number, rows: number): TypedRow<Column>[] {
  return types
    .filter(({ role }) => role === "fileTrailer")
    .map((type) => ({ type, values: flatten({ records, rows }) }));
}
