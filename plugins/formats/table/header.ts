import { DataError } from "@millrace/sdk";
import { MAX_COLUMNS, MAX_NAME } from "../limits.ts";
import { quoted } from "../record.ts";
import type { ReadColumn } from "./options.ts";
import { isFilled, type Row } from "./row.ts";

/** The header is sought among this many rows. */
export const FIRST_ROWS = 50;
const FEW_TITLES = 5;

const nameOf = (cell: unknown): string => String(cell).trim().normalize();
/** "Order No" and "ORDER_NO" are one name. */
const loosely = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");

/** The index of the header among the first rows, of which none is empty. */
export function findHeader(rows: Row[], columns: ReadColumn[] = []): number {
  if (columns.every(({ optional }) => optional)) return afterTitles(rows);
  const lacks = rows.map((row) => lacking(row, columns).length);
  const fewest = Math.min(...lacks);
  const likeliest = afterTitles(rows);
  return lacks[likeliest] === fewest ? likeliest : lacks.indexOf(fewest);
}

export function lacking({ cells }: Row, columns: ReadColumn[]): ReadColumn[] {
  const names = new Set(cells.slice(0, MAX_COLUMNS).map((cell) => loosely(nameOf(cell))));
  return columns.filter(({ name, optional }) => !optional && !names.has(loosely(nameOf(name))));
}

/**
 * Rows are passed over only on evidence, since a row of data that is taken for the header is lost. A title that is
 * taken for the header makes the rows below it too long, which is reported.
 */
function afterTitles(rows: Row[]): number {
  const filled = rows.map(({ cells }) => cells.filter(isFilled));
  const isHeader = (row: Row, at: number): boolean => {
    const names = filled[at] as unknown[];
    const [above, below] = [filled.slice(0, at), rows.slice(at + 1)];
    const setApart = at > 0 && row.line > (rows[at - 1] as Row).line + 1;
    const isTitle = (cells: unknown[]): boolean =>
      cells.length < names.length &&
      (setApart || cells.length * 2 <= names.length || isRemark(cells) || cells.some(isFigure));
    if (at === 0 || names.some(isFigure) || !above.every(isTitle)) return false;
    // What is above may itself be the table, and this row a stray one or a note at its foot.
    const unmarked = above.filter((cells) => !isRemark(cells));
    const tableLike = unmarked.length > FEW_TITLES ? unmarked : unmarked.filter((cells) => cells.length > 1);
    if (tableLike.length > below.length) return false;
    if (below.length === 0) return setApart || rows[0]?.cells.length === row.cells.length;
    const fitting = below.filter(({ cells, sparse }) => cells.length >= (sparse ? 2 : names.length));
    return fitting.length * 2 >= below.length;
  };
  return Math.max(0, rows.findLastIndex(isHeader));
}

const isRemark = ([first]: unknown[]): boolean => /^#|:$/.test(String(first));

/** A number or a date, which no column is named by. A year may be a name. */
function isFigure(cell: unknown): boolean {
  const text = String(cell);
  return /^[-+]?\d[\d.,:/ -]*$/.test(text) && !/^(19|20)\d\d$/.test(text);
}

/** The field of each cell of the header, up to its last name. Declared columns give their spelling and type. */
export function headerFields(header: Row, columns: ReadColumn[] = []): ReadColumn[] {
  const { line, cells, fault } = header;
  if (fault) throw new DataError(`in the header, ${fault}`, { line });
  const names = cells.slice(0, cells.findLastIndex(isFilled) + 1);
  if (names.length > MAX_COLUMNS) {
    throw new DataError(`the header is past the limit of ${MAX_COLUMNS} columns`, { line });
  }
  if (names.some((name) => String(name).length > MAX_NAME)) {
    throw new DataError(`a name in the header is past the limit of ${MAX_NAME} characters`, { line });
  }
  const [missing] = lacking(header, columns);
  if (missing) {
    const found = names.slice(0, 20).map(nameOf).map(quoted).join(", ");
    throw new DataError(
      `the header has no column ${quoted(missing.name)}, only ${found}. Mend parse.columns, or mark the column optional`,
      { line },
    );
  }
  const unnamed = names.filter((cell) => !isFilled(cell)).length - names.findIndex(isFilled);
  if (unnamed * 2 >= names.length) {
    throw new DataError("half or more of the header's cells are empty. Set parse.headerRow to the header's line", {
      line,
    });
  }

  const written = new Set(names.map(nameOf));
  const exact = new Map(columns.map((column) => [nameOf(column.name), column]));
  const loose = new Map([...exact].filter(([name]) => !written.has(name)).map(([name, one]) => [loosely(name), one]));
  const uses = new Map<string, number>();
  return names.map(nameOf).map((text, at) => {
    const field = exact.get(text) ?? loose.get(loosely(text)) ?? { name: text || `column${at + 1}` };
    let use = (uses.get(field.name) ?? 0) + 1;
    while (use > 1 && written.has(`${field.name}_${use}`)) use++;
    uses.set(field.name, use);
    return { ...field, name: use > 1 ? `${field.name}_${use}` : field.name, optional: false };
  });
}
