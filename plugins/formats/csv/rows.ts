import { finished } from "node:stream/promises";
import { DataError } from "@millrace/sdk";
import { CsvError, type Options, Parser } from "csv-parse";
import { parse } from "csv-parse/sync";
import { MAX_ROW, tooLong } from "../limits.ts";
import { isFilled, type Row } from "../table/row.ts";
import { lineBreaks } from "../text/lines.ts";
import type { Reading } from "./options.ts";

const STRAY_QUOTE = "a quote is left open, or text follows a closing one";
const QUOTING = 'Write a quote inside quotes as "", or set parse.quotes to false';

/** Keeps its rows, since handing each one on through a stream costs as much as parsing it. */
class Collector extends Parser {
  rows: string[][] = [];
  /** The offset in bytes at which each ends. */
  ends: number[] = [];

  override push(cells: string[] | null): boolean {
    if (cells === null) return true;
    this.rows.push(cells);
    this.ends.push(this.info.bytes);
    // Even when relaxed, the parser builds an Error for a row that is not as wide as its first, at ten times the cost
    // of the row. So each is made the first.
    (this.info as { records: number }).records = 0;
    return true;
  }
}

class CsvRow implements Row {
  constructor(
    readonly line: number,
    readonly cells: string[],
    private readonly bytes: Buffer,
    private readonly start: number,
    private readonly end: number,
  ) {}

  // A property, so that it survives a spread.
  readonly content = (): string => this.bytes.toString("utf8", this.start, this.end).replace(/\r?\n$|\r$/, "");
}

/** Splits text into the rows that are not empty, each with its line and its own text. */
export class CsvRows {
  readonly #settings: Options;
  readonly #parser: Collector;
  /** The bytes since the end of the last row, which is at `#offset`. */
  #open: Buffer[] = [];
  #offset = 0;
  #written = 0;
  #line = 1;

  constructor(delimiter: string, { quotes, trim }: Reading) {
    this.#settings = {
      delimiter,
      trim,
      quote: quotes ? '"' : null,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
    };
    // Relaxed, so that 5" is a cell like any other. Errors arrive by callback too.
    this.#parser = new Collector({ ...this.#settings, relax_quotes: true }).on("error", () => {});
  }

  async take(text: string): Promise<Row[]> {
    const bytes = Buffer.from(text);
    this.#open.push(bytes);
    this.#written += bytes.length;
    const rows = this.#collect(await new Promise((resolve) => this.#parser.write(bytes, resolve)));
    // The parser looks a few bytes ahead before it ends a row.
    if (this.#written - this.#offset > MAX_ROW + 16) throw this.#tooLong();
    return rows;
  }

  async end(): Promise<Row[]> {
    return this.#collect(await finished(this.#parser.end(), { readable: false }).catch((error: unknown) => error));
  }

  #collect(error: unknown): Row[] {
    const [found, ends] = [this.#parser.rows.splice(0), this.#parser.ends.splice(0)];
    const rows: Row[] = [];
    if (found.length > 0) {
      const bytes = Buffer.concat(this.#open);
      const quoted = bytes.includes('"');
      let start = 0;
      for (let at = 0; at < found.length; at++) {
        const end = (ends[at] as number) - this.#offset;
        if (end - start > MAX_ROW) throw this.#tooLong();
        const row = new CsvRow(this.#line++, found[at] as string[], bytes, start, end);
        if (quoted) this.#followQuotes(row);
        if (row.cells.some(isFilled) && row.cells[0] !== "\x1a") rows.push(row);
        start = end;
      }
      this.#open = [bytes.subarray(start)];
      this.#offset += start;
    }
    if (!error) return rows;
    if (!(error instanceof CsvError)) throw error;
    const cause = error.code === "CSV_QUOTE_NOT_CLOSED" ? "a quote is never closed" : STRAY_QUOTE;
    throw new DataError(`${cause}. ${QUOTING}`, { line: this.#line });
  }

  /** A quote that is left open swallows the rows up to the next quote, and a relaxed parser says nothing. */
  #followQuotes(row: CsvRow): void {
    let suspect = false;
    for (const cell of row.cells) {
      const breaks = lineBreaks(cell);
      this.#line += breaks;
      suspect ||= breaks > 0 && cell.startsWith('"');
    }
    if (!suspect) return;
    try {
      parse(row.content(), this.#settings);
    } catch {
      throw new DataError(`${STRAY_QUOTE}. ${QUOTING}`, { line: row.line });
    }
  }

  #tooLong(): DataError {
    return tooLong("a row", MAX_ROW, this.#line, "Look for a quote that is never closed");
  }
}
