import { DataError, type FormatWriter } from "@millrace/sdk";
import { EMPTY, withMark, writeValue } from "../fields/write.ts";
import { type Document, quoted, RecordFault, render } from "../record.ts";
import { type Flat, plainRows } from "../table/flatten.ts";
import { mixedDocument } from "../table/write.ts";
import { encoderFor } from "../text/encode.ts";
import { LINE_ENDS } from "../text/options.ts";
import type { WriteColumn, Writing } from "./options.ts";
import { charactersOf, place } from "./places.ts";

export const write: FormatWriter<Writing>["write"] = (batches, options, target) => {
  const { encode, check } = encoderFor(options.encoding);
  return render(batches, target, documentOf(options, check), encode);
};

function documentOf(options: Writing, check: (text: string) => string): Document {
  const { recordTypes, columns = [], each } = options;
  if (!recordTypes) {
    const line = lineWriter(columns, "", options);
    return { record: (value) => check(plainRows(value, each).map(line).join("")), end: () => "" };
  }
  const writers = new Map(recordTypes.map((type) => [type, lineWriter(type.columns, type.code, options)]));
  return mixedDocument(recordTypes, (rows) =>
    check(rows.map(({ type, values }) => writers.get(type)?.(values)).join("")),
  );
}

function lineWriter(
  columns: WriteColumn[],
  code: string,
  { codeAt, decimal, lineEnd }: Writing,
): (row: Flat) => string {
  const parts = place(columns, code, codeAt).map((column) => ({
    from: column.from,
    to: column.to,
    text: (row: Flat) => filled(row, column, decimal),
  }));
  if (code) parts.push({ from: codeAt - 1, to: codeAt - 1 + code.length, text: () => code });
  const gaps = parts
    .sort((a, b) => a.from - b.from)
    .map(({ from }, at) => {
      const gap = from - (parts[at - 1]?.to ?? 0);
      if (gap < 0) throw new DataError(`two columns overlap at position ${from + 1}. Mend their start and width`);
      return " ".repeat(gap);
    });
  const end = lineEnd === "none" ? "" : LINE_ENDS[lineEnd];
  return (row) => parts.map(({ text }, at) => gaps[at] + text(row)).join("") + end;
}

function filled(row: Flat, column: WriteColumn, decimal: string | undefined): string {
  const { name, width, pad } = column;
  const cell = name === undefined ? EMPTY : writeValue(row.get(name), { ...column, name });
  const text = withMark(cell, decimal);
  const room = width - charactersOf(text).length;
  const fault = room < 0 ? `is wider than its ${width} characters` : /[\r\n]/.test(text) && "has a line break";
  if (fault) throw new RecordFault(`field ${quoted(name ?? "")}: ${quoted(text)} ${fault}. Change it in the map`);
  // A missing value is not a zero, and zeros after digits would change them.
  if (text === "" && name !== undefined) return " ".repeat(width);
  const align = column.align ?? (cell.type === "number" || pad === "0" ? "right" : "left");
  if (align === "left") return text + pad.repeat(room);
  return pad === "0" ? text.replace(/^-?/, (sign) => sign + pad.repeat(room)) : pad.repeat(room) + text;
}
