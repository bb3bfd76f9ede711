import type { ReadRecord } from "@millrace/sdk";
import { MAX_COLUMNS, MAX_ROW } from "../limits.ts";
import { faulty, quoted } from "../record.ts";
import { FIRST_ROWS, findHeader, headerFields } from "./header.ts";
import { MixedRows } from "./mixed-rows.ts";
import type { ReadTable } from "./options.ts";
import { isFilled, Layout, type Row, type RowReader, readRows } from "./row.ts";
import { looksLikeTotals } from "./totals.ts";

/** The records of a CSV file or a sheet, from its rows that are not empty. */
export function tableRecords(batches: AsyncIterable<Row[]>, options: ReadTable): AsyncIterable<ReadRecord[]> {
  const { recordTypes, codeAt, headerRow = 1 } = options;
  const reader = recordTypes
    ? new MixedRows(recordTypes, options, (row) => ({
        code: String(row.cells[codeAt - 1] ?? "").trim(),
        row: { ...row, cells: row.cells.toSpliced(codeAt - 1, 1) },
      }))
    : new PlainRows(options);
  return readRows(batches, {
    take: (row, records) => row.line >= headerRow && reader.take(row, records),
    end: (records) => reader.end(records),
  });
}

class PlainRows implements RowReader {
  readonly #options: ReadTable;
  #layout: Layout | undefined;
  #first: Row[] = [];
  #firstSize = 0;
  /** Empty columns to the left of the table. */
  #margin = 0;
  /** A row that is one of totals, if no other follows it. */
  #totals: Row | undefined;

  constructor(options: ReadTable) {
    this.#options = options;
  }

  take(row: Row, records: ReadRecord[]): void {
    if (!this.#layout) {
      this.#firstSize += row.content().length;
      if (this.#first.push(row) === FIRST_ROWS || this.#firstSize > MAX_ROW) this.#start(records);
      return;
    }
    if (this.#totals) records.push(this.#read(this.#totals));
    this.#totals = this.#options.totalsRow !== "keep" && looksLikeTotals(row) ? row : undefined;
    if (!this.#totals) records.push(this.#read(row));
  }

  end(records: ReadRecord[]): void {
    if (this.#first.length > 0) this.#start(records);
    if (!this.#totals || this.#options.totalsRow === "skip") return;
    const label = quoted(String(this.#totals.cells.find(isFilled)));
    const fault = `the last row starts with ${label}, so it may be no record. Set parse.totalsRow to skip or keep`;
    records.push(faulty(this.#totals.line, fault, this.#totals.content()));
  }

  #start(records: ReadRecord[]): void {
    const { header, headerRow, columns } = this.#options;
    let rows = this.#first.splice(0);
    if (header) {
      rows = rows.slice(headerRow ? 0 : findHeader(rows, columns));
      const fields = headerFields(rows[0] as Row, columns);
      const line = rows[0]?.line;
      const mend = `Quote a cell that holds the delimiter; or if line ${line} is not the header, set parse.headerRow`;
      this.#margin = Math.min(...rows.map(({ cells }) => Math.max(0, cells.findIndex(isFilled))));
      this.#layout = new Layout(fields.slice(this.#margin), this.#options, mend);
      rows.shift();
    } else {
      const widths = rows.map(({ cells, sparse }, at) => (sparse || at === 0 ? cells.length : 0));
      const length = Math.min(MAX_COLUMNS, Math.max(...widths));
      const numbered = Array.from({ length }, (_, at) => ({ name: `column${at + 1}` }));
      this.#layout = new Layout(columns ?? numbered, this.#options);
    }
    for (const row of rows) this.take(row, records);
  }

  #read(row: Row): ReadRecord {
    const layout = this.#layout as Layout;
    if (this.#margin === 0) return layout.read(row);
    const stray = row.cells.slice(0, this.#margin).some(isFilled);
    const fault = stray ? "the row has a cell to the left of the header. Give that column a name" : row.fault;
    return layout.read({ ...row, cells: row.cells.slice(this.#margin), fault });
  }
}
