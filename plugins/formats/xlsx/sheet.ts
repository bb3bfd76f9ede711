import { MAX_COLUMNS, MAX_ROW, MAX_SHEET, tooLong } from "../limits.ts";
import { quoted } from "../record.ts";
import { isFilled, type Row } from "../table/row.ts";
import { type Attributes, localName, type Visitor } from "../xml/scan.ts";
import { damaged } from "./archive.ts";
import { columnIndex, columnName, numberCell } from "./cells.ts";
import { CellText, type Sheet, type Workbook } from "./workbook.ts";

/** What a cell counts for in the size of its sheet, besides its text. */
const CELL_SIZE = 16;
/** A row of one cell becomes a record as wide as the header. */
const BATCH_CELLS = 100_000;

/** The rows of a sheet that are not empty. */
export async function* sheetRows(book: Workbook, { path }: Sheet, trim: boolean): AsyncGenerator<Row[]> {
  const builder = new RowBuilder(book, trim);
  for await (const _ of book.archive.scan(path, MAX_SHEET, builder)) {
    while (builder.rows.length > 0) yield builder.rows.splice(0, Math.ceil(BATCH_CELLS / (builder.widest + 1)));
  }
}

class RowBuilder implements Visitor {
  readonly rows: Row[] = [];
  widest = 0;
  readonly #content = new CellText();
  #line = 0;
  #cells: unknown[] = [];
  #fault: string | undefined;
  #column = -1;
  #cell: Attributes = {};
  #formula = false;
  #rowSize = 0;
  /** Shared texts and far columns let a small sheet stand for a vast table. */
  #size = 0;

  constructor(
    private readonly book: Workbook,
    private readonly trim: boolean,
  ) {}

  open(tag: string, attributes: Attributes): void {
    const name = localName(tag);
    this.#content.open(name);
    if (name === "row") {
      this.#line = Math.max(this.#line + 1, Number.parseInt(attributes.r ?? "", 10) || 0);
      [this.#cells, this.#fault, this.#column, this.#rowSize] = [[], undefined, -1, 0];
    } else if (name === "c") {
      this.#column = attributes.r ? columnIndex(attributes.r) : this.#column + 1;
      if (this.#column < 0 || this.#column >= MAX_COLUMNS) throw damaged(`row ${this.#line} has a cell in no column`);
      [this.#cell, this.#formula] = [attributes, false];
    } else if (name === "f") this.#formula = true;
  }

  text(text: string): void {
    this.#content.add(text);
  }

  close(tag: string): void {
    const name = localName(tag);
    this.#content.close(name);
    if (name === "c") this.#endCell(this.#value(this.#content.take()));
    else if (name === "row") this.#endRow();
  }

  #value(stored: string): unknown {
    const { t: type = "n", s: style = 0 } = this.#cell;
    if (type === "e") this.#refuse(`has the error ${quoted(stored)}. Mend its formula`);
    else if (stored === "" && this.#formula && type !== "str") {
      this.#refuse("has a formula but no result. Open the workbook and save it, so that it is calculated");
    }
    if (stored === "") return "";
    if (type === "n") return numberCell(stored, this.book.styles[Number(style)] ?? "number", this.book.epoch);
    if (type === "b") return stored === "1" || stored === "true";
    const text = type === "s" ? this.book.texts[Number(stored)] : stored;
    if (text === undefined) throw damaged(`row ${this.#line} refers to a text that is not there`);
    return this.trim ? text.trim() : text;
  }

  #refuse(fault: string): void {
    this.#fault ??= `cell ${columnName(this.#column)}${this.#line} ${fault}`;
  }

  #endCell(value: unknown): void {
    if (value === "") return;
    while (this.#cells.length < this.#column) this.#cells.push("");
    this.#cells[this.#column] = value;
    if (typeof value === "string") this.#rowSize += value.length;
    if (this.#rowSize > MAX_ROW) throw tooLong(`row ${this.#line}`, MAX_ROW, undefined, "Send less in it");
  }

  #endRow(): void {
    const cells = this.#cells;
    if (this.#line === 0 || (!cells.some(isFilled) && !this.#fault)) return;
    this.widest = Math.max(this.widest, cells.length);
    this.#size += this.#rowSize + this.widest * CELL_SIZE;
    if (this.#size > MAX_SHEET) throw tooLong("the table", MAX_SHEET, undefined, "Split it, or send it as CSV");
    this.rows.push({ line: this.#line, cells, sparse: true, fault: this.#fault, content: () => cells.join("\t") });
  }
}
