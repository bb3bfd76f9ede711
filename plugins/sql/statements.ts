import { PermanentError } from "@millrace/sdk";
import type { Connection } from "./connection.ts";

export function quoted(name: string): string {
  if (name === "" || name.includes("\0")) throw new PermanentError(`${JSON.stringify(name)} cannot name a column`);
  return `"${name.replaceAll('"', '""')}"`;
}

export const tableOf = (name: string): string => name.split(".").map(quoted).join(".");

/** Comments, strings of three kinds, quoted names and casts, in which a colon means nothing; then a parameter; then an end. */
const TOKEN =
  /--.*|\/\*[\s\S]*?\*\/|\b[eE]'(?:[^'\\]|\\[\s\S]|'')*'|'[^']*'|(\$(?:[a-zA-Z_]\w*)?\$)[\s\S]*?\1|"[^"]*"|::|(?<!\w):([\p{L}_][\p{L}\d_]*)|;/gu;

/** What is left to read of a statement: its own words, and its ends. */
const blanked = (statement: string): string =>
  statement.replace(TOKEN, (token) => (/^[-/]/.test(token) ? " " : token === ";" ? token : "x"));

/** The statement with a LIMIT, if it surely only reads and can take one. Any other stays as it is. */
export function limited(statement: string, rows: number): string {
  const words = blanked(statement);
  // Without its parentheses, so that the LIMIT of a subquery does not count.
  let depth = 0;
  const outermost = words.replace(/[()]|[^()]+/g, (part) => {
    depth += part === "(" ? 1 : part === ")" ? -1 : 0;
    return depth === 0 ? part : " ";
  });
  if (!/^\s*(?:select|with)\b/i.test(words) || /\b(?:into|update|delete|values|limit)\b/i.test(outermost))
    return statement;
  return `${statement.replace(TOKEN, (token) => (token === ";" ? "" : token))}\nlimit ${rows}`;
}

/** A statement with the database's marks in place of each `:name`, and those names in the order of their values. */
export function withMarks(statement: string, mark: Connection["mark"]): { text: string; names: string[] } {
  const names: string[] = [];
  const words = blanked(statement);
  // SQLite would run the first, and pass over the rest in silence. A trigger's body has semicolons of its own.
  if (/;\s*[^\s;]/.test(words) && !/^\s*create\b[^;]*\bbegin\b/i.test(words)) {
    throw new PermanentError("the statement is several. Give one, or put them in a function or a trigger.");
  }
  // PostgreSQL gives each mark one type, so a name that stands twice gets two.
  const text = statement.replace(TOKEN, (token, _tag, name?: string) => (name ? mark(names.push(name)) : token));
  return { text, names };
}

/** Inserts rows that have the same columns. With a `key`, one that is there already is updated. */
export function insertion(
  table: string,
  columns: string[],
  rows: number,
  mark: Connection["mark"],
  key?: string[],
): string {
  const tuples = Array.from(
    { length: rows },
    (_, row) => `(${columns.map((_, at) => mark(row * columns.length + at + 1))})`,
  );
  const insert = `insert into ${tableOf(table)} (${columns.map(quoted)}) values ${tuples}`;
  if (!key) return insert;
  const changes = columns
    .filter((column) => !key.includes(column))
    .map((column) => `${quoted(column)} = excluded.${quoted(column)}`);
  return `${insert} on conflict (${key.map(quoted)}) do ${changes.length > 0 ? `update set ${changes}` : "nothing"}`;
}
