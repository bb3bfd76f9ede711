import { setTimeout } from "node:timers/promises";
import { type Inbox, PermanentError } from "@millrace/sdk";
import { parseExactJson, stringifyJson } from "@millrace/sdk/json";
import { connect } from "./connect.ts";
import type { Connection, Row } from "./connection.ts";
import type { Receiving } from "./options.ts";
import { quoted, tableOf } from "./statements.ts";

/** `after` is JSON text, so that its numbers keep their digits. It holds only for the table and columns in `of`. */
interface Position {
  of: string;
  after: string;
}

/** Rows with one value of the cursor are held in memory together. */
const MOST_TIED = 100_000;

export async function poll(options: Receiving, inbox: Inbox): Promise<void> {
  const columns = [options.cursor].flat();
  const of = JSON.stringify([options.table, columns]);
  const saved = await inbox.cursor.get<Position>();
  const start = options.after === undefined ? undefined : [options.after].flat();
  if (start && start.length !== columns.length)
    throw new PermanentError("after needs a value for each column of cursor");
  let after = saved?.of === of ? (parseExactJson(saved.after) as unknown[]) : start;

  const db = await connect(options, inbox);
  const source = options.table ? tableOf(options.table) : `(${options.query?.replace(/;\s*$/, "")}\n)`;
  // Without its table's name, SQLite takes a misspelled column for a string.
  const fields = columns.map((column) => `source.${quoted(column)}`);

  /** The rows whose cursor is above `low` and at most `high`. Either may be absent. */
  async function select(low: unknown[] | undefined, high: unknown[] | undefined, tail: string): Promise<Row[]> {
    const values: unknown[] = [];
    const conditions = Object.entries({ ">": low, "<=": high }).flatMap(([comparison, given]) =>
      given ? `(${fields}) ${comparison} (${given.map((value) => db.mark(values.push(value)))})` : [],
    );
    const where = [...fields.map((field) => `${field} is not null`), ...conditions].join(" and ");
    return (await db.run(`select * from ${source} as source where ${where} ${tail}`, values)).rows;
  }

  function cursorOf(row: Row): unknown[] {
    const misspelled = columns.find((column) => !Object.hasOwn(row, column));
    if (misspelled)
      throw new PermanentError(`cursor "${misspelled}" must be spelled as in ${Object.keys(row).join(", ")}`);
    return columns.map((column) => row[column]);
  }

  /** The cursor cannot stand between rows that have the same value, so those go together. */
  async function nextBatch(last: unknown[]): Promise<Row[]> {
    const upTo = (end: unknown[], most: number): Promise<Row[]> =>
      select(after, end, `order by ${fields} limit ${most}`);
    const rows = await upTo(last, options.batch + 1);
    const [final, beyond] = [rows[options.batch - 1], rows[options.batch]];
    if (!final || !beyond) return rows;
    // Only the database knows what is equal: "a" and "A" are, in a column that ignores case.
    const higher = await select(cursorOf(final), cursorOf(beyond), "limit 1");
    if (higher.length > 0) return rows.slice(0, -1);
    const value = stringifyJson(cursorOf(final));
    const most = rows.findIndex((row) => stringifyJson(cursorOf(row)) === value) + MOST_TIED;
    const together = await upTo(cursorOf(final), most + 1);
    if (together.length <= most) return together;
    throw new PermanentError(
      `more than ${MOST_TIED} rows have the cursor ${value}, which is too many for one job. Add a unique column to cursor, and set after so that no row is read again.`,
    );
  }

  try {
    const [newest] = await select(after, undefined, `order by ${fields.map((field) => `${field} desc`)} limit 1`);
    if (!newest) return;
    if (db.dialect === "postgres" && options.awaitWriters) await awaitWriters(db, options.timeout, inbox);
    for (let rows = await nextBatch(cursorOf(newest)); rows.length > 0; rows = await nextBatch(cursorOf(newest))) {
      const from = stringifyJson(after ?? null);
      after = cursorOf(rows.at(-1) as Row);
      const cursor: Position = { of, after: stringifyJson(after) };
      if (cursor.after === from)
        throw new PermanentError(`the cursor ${columns} does not rise. Use a number, time or text.`);
      await inbox.accept({ body: Buffer.from(stringifyJson(rows)), contentType: "application/json", cursor });
    }
  } finally {
    await db.close();
  }
}

/** Taking a number from a sequence takes this lock too, until the transaction ends. */
const WRITERS = `select distinct virtualtransaction as id, pid from pg_locks join pg_class on pg_class.oid = relation
  where mode = 'RowExclusiveLock' and relkind in ('r', 'p', 'S')
    and database = (select oid from pg_database where datname = current_database())`;

/** Row 6 may be committed before row 5. Once those who were writing have ended, nothing more can turn up below it. */
async function awaitWriters(db: Connection, timeout: number, inbox: Inbox): Promise<void> {
  const deadline = Date.now() + timeout;
  let open = (await db.run(WRITERS)).rows;
  for (let pause = 10; open.length > 0; pause = Math.min(pause * 2, 1000)) {
    if (Date.now() > deadline) {
      const who = `the PostgreSQL process ${open[0]?.pid}`;
      throw new Error(`new rows wait, since ${who} has been writing in one transaction for over ${timeout} ms`);
    }
    await setTimeout(pause, undefined, { signal: inbox.signal });
    inbox.alive();
    const still = new Set((await db.run(WRITERS)).rows.map(({ id }) => id));
    open = open.filter(({ id }) => still.has(id));
  }
}
