/** Offsets in a line, in characters from 0. */
export type Placed<Column> = Column & { from: number; to: number };

/** Columns follow each other, and step over the code of a record type. */
export function place<Column extends { width: number; start?: number }>(
  columns: Column[],
  code = "",
  codeAt = 1,
): Placed<Column>[] {
  let next = 0;
  return columns.map((column) => {
    const from = column.start ? column.start - 1 : next + (next === codeAt - 1 ? code.length : 0);
    next = from + column.width;
    return { ...column, from, to: next };
  });
}

/** Text that can be cut by characters, of which some take two code units. */
export function charactersOf(text: string): string | string[] {
  return /[\ud800-\udbff]/.test(text) ? [...text] : text;
}

export function cut(characters: string | string[], from: number, to?: number): string {
  const part = characters.slice(from, to);
  return typeof part === "string" ? part : part.join("");
}
