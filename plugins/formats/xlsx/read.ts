import { DataError, type FormatReader } from "@millrace/sdk";
import { quoted } from "../record.ts";
import { FIRST_ROWS, findHeader, lacking } from "../table/header.ts";
import { tableRecords } from "../table/read.ts";
import { isFilled, type Row } from "../table/row.ts";
import { Archive } from "./archive.ts";
import type { Reading } from "./options.ts";
import { sheetRows } from "./sheet.ts";
import { readWorkbook, type Sheet, type Workbook } from "./workbook.ts";

/** A table is sought in this many sheets. */
const FIRST_SHEETS = 10;

export const read: FormatReader<Reading>["read"] = async function* (bytes, options) {
  const book = await readWorkbook(await Archive.open(bytes));
  const sheet = options.sheet === undefined ? await firstTable(book, options) : named(book, options.sheet);
  yield* tableRecords(sheetRows(book, sheet, options.trim), options);
};

function named({ sheets }: Workbook, sought: string): Sheet {
  const sheet = sheets.find(({ name }) => name.trim().toLowerCase() === sought.trim().toLowerCase());
  if (sheet) return sheet;
  const names = sheets.slice(0, FIRST_SHEETS).map(({ name }) => quoted(name));
  throw new DataError(`the workbook has no sheet ${quoted(sought)}, only ${names.join(", ")}. Mend parse.sheet`);
}

/** Passes over a cover or a sheet of notes. */
async function firstTable(book: Workbook, { header, recordTypes, columns }: Reading): Promise<Sheet> {
  const visible = book.sheets.filter(({ visible }) => visible).slice(0, FIRST_SHEETS);
  const [first] = visible;
  if (!first) throw new DataError("the workbook has no visible sheet. Name one in parse.sheet");
  if (visible.length === 1) return first;
  let filled: Sheet | undefined;
  for (const sheet of visible) {
    const rows = await firstRows(book, sheet);
    if (rows.length === 0) continue;
    filled ??= sheet;
    const names = rows[findHeader(rows, columns)] as Row;
    const declared = header && !recordTypes && columns?.some(({ optional }) => !optional);
    if (declared ? lacking(names, columns ?? []).length === 0 : names.cells.filter(isFilled).length > 1) return sheet;
  }
  return filled ?? first;
}

async function firstRows(book: Workbook, sheet: Sheet): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const batch of sheetRows(book, sheet, true)) if (rows.push(...batch) >= FIRST_ROWS) break;
  return rows.slice(0, FIRST_ROWS);
}
