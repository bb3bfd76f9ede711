import type { ReadRecord } from "@millrace/sdk";
import type { Fields } from "@millrace/sdk/json";
import type { ReadField, Spelling } from "../fields/options.ts";
import { readValue } from "../fields/read.ts";
import { faulty, RecordFault, setField } from "../record.ts";

export interface Row {
  line: number;
  /** An empty one is "". */
  cells: unknown[];
  /** As in a workbook: empty cells at its end are not stored, so it cannot be too short. */
  sparse?: boolean;
  fault?: string;
  content(): string;
}

/** Turns rows into records, some of which may have to wait for later rows. */
export interface RowReader {
  take(row: Row, records: ReadRecord[]): void;
  end(records: ReadRecord[]): void;
}

export const isFilled = (cell: unknown): boolean => cell !== "" && (typeof cell !== "string" || cell.trim() !== "");

export async function* readRows(batches: AsyncIterable<Row[]>, reader: RowReader): AsyncGenerator<ReadRecord[]> {
  for await (const rows of batches) {
    const records: ReadRecord[] = [];
    for (const row of rows) reader.take(row, records);
    if (records.length > 0) yield records;
  }
  const last: ReadRecord[] = [];
  reader.end(last);
  if (last.length > 0) yield last;
}

/** The fields that a row's cells go to. */
export class Layout {
  readonly #fields: ReadField[];
  readonly #needed: number;
  readonly #mend: string;

  constructor(
    fields: (ReadField & { optional?: boolean })[],
    { decimal, dateOrder }: Spelling,
    mend = "Check parse.columns",
  ) {
    this.#fields = fields.map((field) => ({ decimal, dateOrder, ...field }));
    this.#needed = fields.findLastIndex(({ optional }) => !optional) + 1;
    this.#mend = mend;
  }

  read(row: Row): ReadRecord & { value: Fields } {
    const fields = this.#fields;
    const value: Fields = {};
    const misfit = this.#misfit(row);
    let fault = row.fault ?? misfit;
    // Or a short row under a wide header would cost as much as a full one.
    const count = misfit ? Math.min(row.cells.length, fields.length) : fields.length;
    for (let at = 0; at < count; at++) {
      const field = fields[at] as ReadField;
      const cell = row.cells[at] ?? "";
      try {
        setField(value, field.name, readValue(cell, field));
      } catch (error) {
        if (!(error instanceof RecordFault)) throw error;
        fault ??= error.message;
        setField(value, field.name, cell);
      }
    }
    return fault === undefined ? { line: row.line, value } : { ...faulty(row.line, fault, row.content()), value };
  }

  #misfit({ cells, sparse }: Row): string | undefined {
    const width = this.#fields.length;
    if (cells.length === width) return undefined;
    if (cells.length > width ? cells.findLastIndex(isFilled) < width : sparse || cells.length >= this.#needed) {
      return undefined;
    }
    return `the row has ${cells.length} ${cells.length === 1 ? "cell" : "cells"} instead of ${width}. ${this.#mend}`;
  }
}
