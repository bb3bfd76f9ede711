import type { WriteField } from "../fields/options.ts";
import { type Cell, EMPTY, writeValue } from "../fields/write.ts";
import { MAX_COLUMNS, MAX_ROW } from "../limits.ts";
import { type Document, ofTheWhole, quoted, RecordFault } from "../record.ts";
import { closingRows, type Flat, plainRows, type TypedRow, typedRows } from "./flatten.ts";
import type { RecordType, WriteTable } from "./options.ts";

/** Columns that no option names are taken from this many records, since a map leaves out a field with no value. */
const FIRST_RECORDS = 1000;

/** How a format spells a table. */
export interface TableSyntax {
  /** May throw a `RecordFault`. */
  cell(cell: Cell): string;
  row(cells: string[]): string;
}

const label = (text: string): Cell => ({ text, type: "text" });

export function tableDocument(options: WriteTable, syntax: TableSyntax): Document {
  const { recordTypes, codeAt } = options;
  if (!recordTypes) return plainDocument(options, syntax);
  const cellsOf = ({ type, values }: TypedRow<WriteField>): string[] => {
    const cells = type.columns.map((column) => writeValue(values.get(column.name), column));
    while (cells.length < codeAt - 1) cells.push(EMPTY);
    return cells.toSpliced(codeAt - 1, 0, label(type.code)).map(syntax.cell);
  };
  return mixedDocument(recordTypes, (rows) => rows.map(cellsOf).map(syntax.row).join(""));
}

export function mixedDocument<Column>(
  types: RecordType<Column>[],
  spell: (rows: TypedRow<Column>[]) => string,
): Document {
  let [records, rowCount] = [0, 0];
  return {
    record(value) {
      const rows = typedRows(value, types, records === 0);
      const text = spell(rows);
      records++;
      rowCount += rows.length;
      return text;
    },
    end: () => ofTheWhole("the file's trailer", () => spell(closingRows(types, records, rowCount))),
  };
}

function plainDocument({ header, columns, each }: WriteTable, syntax: TableSyntax): Document {
  let fields: WriteField[] = columns ?? [];
  const known = new Set<string>();
  const names = ofTheWhole("the header", () => fields.map(({ name }) => syntax.cell(label(name))));
  /** Rows wait here until the columns are settled. */
  let held: string[][] | undefined = [];
  let [records, heldSize] = [0, 0];

  function newFields(rows: Flat[]): string[] {
    const added = new Set<string>();
    for (const row of rows) for (const name of row.keys()) if (!known.has(name)) added.add(name);
    if (added.size > 0 && !held) {
      const name = quoted([...added][0] as string);
      throw new RecordFault(`field ${name} is in none of the first records, so it has no column. Set format.columns`);
    }
    if (known.size + added.size > MAX_COLUMNS) throw new RecordFault(`it is past the limit of ${MAX_COLUMNS} columns`);
    return [...added];
  }

  function release(): string {
    const rows = header && names.length > 0 ? [names, ...(held ?? [])] : (held ?? []);
    held = undefined;
    const empty = syntax.cell(EMPTY);
    return rows.map((cells) => syntax.row(names.map((_, at) => cells[at] ?? empty))).join("");
  }

  return {
    record(value) {
      const rows = plainRows(value, each);
      const added = columns ? [] : newFields(rows);
      const all = added.length > 0 ? [...fields, ...added.map((name) => ({ name }))] : fields;
      const cells = rows.map((row) => all.map((field) => syntax.cell(writeValue(row.get(field.name), field))));
      if (!held) return cells.map(syntax.row).join("");

      names.push(...added.map((name) => syntax.cell(label(name))));
      for (const name of added) known.add(name);
      fields = all;
      for (const row of cells) {
        held.push(row);
        heldSize += row.join().length;
      }
      return columns || ++records === FIRST_RECORDS || heldSize > MAX_ROW ? release() : "";
    },
    end: () => (held ? release() : ""),
  };
}
