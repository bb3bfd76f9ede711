import { DataError, type ReadRecord } from "@millrace/sdk";
import { type Fields, ownField } from "@millrace/sdk/json";
import type { Spelling } from "../fields/options.ts";
import { MAX_PARTS, MAX_RECORD, tooLong, tooManyParts } from "../limits.ts";
import { faulty, quoted, setField } from "../record.ts";
import type { ReadColumn, RecordType } from "./options.ts";
import { Layout, type Row, type RowReader } from "./row.ts";

type Type = RecordType<ReadColumn> & { layout: Layout };

interface OpenRecord {
  line: number;
  value: Fields;
  fault?: string;
  texts: string[];
  size: number;
  cells: number;
  seen: Set<string>;
  /** The latest line of each code, which lines under it go to. */
  latest: Map<string, Fields>;
}

const MEND = "Check the roles in parse.recordTypes";

export const fieldOf = ({ name, role }: RecordType<unknown>): string => name ?? (role === "line" ? "lines" : role);

/** Folds a header row and the rows after it into one record. A fault in any of them is the whole record's. */
export class MixedRows implements RowReader {
  readonly #types: Type[];
  readonly #classify: (row: Row) => { code: string; row: Row };
  readonly #fileHeaders = new Map<string, Fields>();
  #open: OpenRecord | undefined;
  #last: { line: number; role?: Type["role"] } | undefined;

  constructor(types: RecordType<ReadColumn>[], spelling: Spelling, classify: (row: Row) => { code: string; row: Row }) {
    const mend = (code: string): string => `The code is not counted. Check the columns of ${quoted(code)}`;
    this.#types = types.map((type) => ({ ...type, layout: new Layout(type.columns, spelling, mend(type.code)) }));
    this.#classify = classify;
  }

  take(given: Row, records: ReadRecord[]): void {
    const { code, row } = this.#classify(given);
    const type = this.#types.find((one) => one.code === code);
    if (type?.role === "skip") return;
    this.#last = { line: row.line, role: type?.role };
    if (!type) {
      const mend = "Add it to parse.recordTypes, with the role skip if it is of no use";
      this.#stray(row, `the row's code ${quoted(code)} is unknown. ${mend}`, records);
      return;
    }

    const { value, fault } = type.layout.read(row);
    if (type.role === "fileHeader" || type.role === "fileTrailer") {
      this.#close(records);
      if (type.role === "fileTrailer") return;
      if (fault) throw new DataError(fault, { line: row.line });
      this.#fileHeaders.set(fieldOf(type), value);
      return;
    }
    if (type.role === "header") this.#begin(row.line, value, records);
    const open = this.#open;
    const parent = type.under === undefined ? open?.value : open?.latest.get(type.under);
    if (!open || !parent) {
      const before = type.under === undefined ? "header row" : `row ${quoted(type.under)}`;
      this.#stray(row, `the row ${quoted(code)} has no ${before} before it. ${MEND}`, records);
      return;
    }
    this.#count(open, row, fault);
    open.seen.add(code);
    if (type.role === "line") {
      (ownField(parent, fieldOf(type)) as Fields[]).push(this.#withLists(value, code));
      this.#forgetBelow(open, code);
      open.latest.set(code, value);
    } else if (type.role === "trailer") {
      setField(parent, fieldOf(type), value);
      if (type === this.#types.findLast(({ role }) => role === "trailer")) this.#close(records);
    }
  }

  end(records: ReadRecord[]): void {
    this.#close(records);
    const trailer = this.#types.find(({ role }) => role === "fileTrailer");
    if (!trailer || this.#last?.role === "fileTrailer") return;
    throw new DataError(`the input does not end with its trailer ${quoted(trailer.code)}, so it may be cut short`, {
      line: this.#last?.line,
    });
  }

  #begin(line: number, value: Fields, records: ReadRecord[]): void {
    this.#close(records);
    for (const [name, header] of this.#fileHeaders) setField(value, name, { ...header });
    this.#withLists(value, undefined);
    this.#open = { line, value, texts: [], size: 0, cells: 0, seen: new Set(), latest: new Map() };
  }

  #withLists(value: Fields, code: string | undefined): Fields {
    for (const type of this.#types) if (type.role === "line" && type.under === code) setField(value, fieldOf(type), []);
    return value;
  }

  #forgetBelow(open: OpenRecord, code: string): void {
    for (const type of this.#types) {
      if (type.under === code && open.latest.delete(type.code)) this.#forgetBelow(open, type.code);
    }
  }

  #count(open: OpenRecord, row: Row, fault: string | undefined): void {
    const text = row.content();
    open.texts.push(text);
    open.size += text.length;
    open.cells += row.cells.length + 1;
    if (open.size > MAX_RECORD) throw tooLong("a record", MAX_RECORD, open.line, MEND);
    if (open.cells > MAX_PARTS) throw tooManyParts("cells", open.line, MEND);
    if (fault) open.fault ??= row.line === open.line ? fault : `on line ${row.line}, ${fault}`;
  }

  #stray(row: Row, fault: string, records: ReadRecord[]): void {
    if (this.#open) this.#count(this.#open, row, fault);
    else records.push(faulty(row.line, fault, row.content()));
  }

  #close(records: ReadRecord[]): void {
    if (!this.#open) return;
    const { line, value, texts, seen } = this.#open;
    const missing = this.#types.find(
      ({ code, role, required }) => required && (role === "line" || role === "trailer") && !seen.has(code),
    );
    const fault = this.#open.fault ?? (missing && `the record has no row ${quoted(missing.code)}, which is required`);
    records.push(fault ? faulty(line, fault, texts.join("\n"), value) : { line, value });
    this.#open = undefined;
  }
}
