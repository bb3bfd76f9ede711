import { SQL, type SQLChunk, StringChunk } from "drizzle-orm";
import type { Cell, Columns } from "../database.ts";

/** The bytes from 1 to 127 are characters too, and `unicode` reads them. */
const WIDEST_SPAN = 126;

/** Integers that lie close together, such as the instants of a batch, as their distances from the least. */
function distances(rows: Cell[][], column: number): { least: number; bytes: Buffer } | undefined {
  let [least, most] = [Infinity, -Infinity];
  for (const row of rows) {
    const value = row[column];
    if (!Number.isSafeInteger(value)) return undefined;
    least = Math.min(least, value as number);
    most = Math.max(most, value as number);
    if (most - least > WIDEST_SPAN) return undefined;
  }
  const bytes = Buffer.allocUnsafe(rows.length);
  for (let at = 0; at < rows.length; at++) bytes[at] = ((rows[at] as Cell[])[column] as number) - least + 1;
  return { least, bytes };
}

/** Whether each row's value is `step` more than that of the row before. Only numbers can have a step. */
function goesBy(step: 0 | 1, rows: Cell[][], column: number): boolean {
  const first = rows[0]?.[column];
  if (step === 1 && !Number.isSafeInteger(first)) return false;
  for (let at = 1; at < rows.length; at++)
    if ((rows[at] as Cell[])[column] !== (step === 0 ? first : (first as number) + at)) return false;
  return true;
}

/**
 * Inserts and updates go five times as fast through one JSON parameter as through a parameter for each value. Picking a
 * value out of a JSON row still costs more than storing it, so only the columns that have no shorter form go that way.
 */
export function given(columns: Columns, rows: Cell[][]): SQL {
  const pieces: SQLChunk[] = [];
  let text = "(select ";
  const bind = (value: Cell | Buffer, after: string): void => {
    pieces.push(new StringChunk(text), value as SQLChunk);
    text = after;
  };
  const inJson: number[] = [];
  const names = Object.keys(columns);
  const forms = names.map((_, column) => {
    if (goesBy(0, rows, column)) return "same";
    if (goesBy(1, rows, column)) return "counting";
    return distances(rows, column) ?? inJson.push(column) - 1;
  });
  for (const [column, form] of forms.entries()) {
    const first = rows[0]?.[column] ?? null;
    if (column > 0) text += ", ";
    if (form === "same") bind(first, "");
    else if (form === "counting") bind(first, " + key");
    else if (typeof form === "number") text += inJson.length === 1 ? "+value" : `value ->> ${form}`;
    else {
      bind(form.least - 1, " + unicode(substr(");
      bind(form.bytes, ", key + 1, 1))");
    }
    text += ` as ${names[column]}`;
  }
  if (rows.length !== 1) {
    const [only] = inJson;
    const cells = (row: Cell[]): unknown =>
      inJson.length > 1 ? inJson.map((column) => row[column]) : only === undefined ? 0 : row[only];
    text += " from json_each(";
    bind(JSON.stringify(rows.map(cells)), ")");
  }
  return new SQL([...pieces, new StringChunk(`${text}) as given`)]);
}
