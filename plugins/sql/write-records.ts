import { DataError, PermanentError, type RecordDelivery } from "@millrace/sdk";
import { isFields, ownField } from "@millrace/sdk/json";
import type { Connection, Row } from "./connection.ts";
import type { Sending } from "./options.ts";
import { insertion, withMarks } from "./statements.ts";

/** SQLite takes 32,766 values, and needs quadratic time for numbered marks. */
const MOST_VALUES = { postgres: 20_000, sqlite: 1000 };

interface Writer {
  add(row: Row, number: number): Promise<void> | undefined;
  end(): Promise<void> | undefined;
}

/** Writes a delivery within the open transaction, and counts its records. A refusal names the record. */
export async function writeRecords(db: Connection, options: Sending, delivery: RecordDelivery): Promise<number> {
  const writer = options.statement ? byStatement(db, options.statement) : intoTable(db, options);
  const first = delivery.placeholders.index ?? 1;
  let count = 0;
  for await (const records of delivery.records()) {
    for (const record of records) {
      const number = first + count++;
      if (!isFields(record)) {
        throw new DataError(`record ${number} has no fields. Map it to an object.`);
      }
      await writer.add(record, number);
    }
  }
  await writer.end();
  return count;
}

async function forRecord(number: number, work: Promise<unknown>): Promise<void> {
  await work.catch((error) => {
    throw error instanceof PermanentError
      ? new DataError(`record ${number}: ${error.message}`, { cause: error })
      : error;
  });
}

function byStatement(db: Connection, statement: string): Writer {
  const { text, names } = withMarks(statement, db.mark);
  return {
    add(row, number) {
      // A mapping leaves out a field that has no value, so only another spelling tells of a slip.
      for (const name of names) if (!Object.hasOwn(row, name)) checkSpelling(row, name, number);
      return forRecord(
        number,
        db.run(
          text,
          names.map((name) => ownField(row, name)),
        ),
      );
    },
    end: () => undefined,
  };
}

function checkSpelling(row: Row, name: string, number: number): void {
  const plain = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, "");
  const near = Object.keys(row).find((field) => plain(field) === plain(name));
  if (near) throw new DataError(`record ${number} has no field "${name}". Did you mean "${near}"?`);
}

/** Records that follow each other with the same fields share a statement. A field that is absent gets its column's default. */
function intoTable(db: Connection, { table = "", columns: chosen, key }: Sending): Writer {
  let held = { columns: [] as string[], rows: [] as unknown[][], first: 0 };

  async function flush({ columns, rows, first }: typeof held): Promise<void> {
    const insert = (some: unknown[][]) => db.run(insertion(table, columns, some.length, db.mark, key), some.flat());
    if (rows.length > 1) {
      await db.run("savepoint records");
      const refused = await insert(rows).then(
        () => false,
        (error) => error instanceof PermanentError || Promise.reject(error),
      );
      if (refused) await db.run("rollback to records");
      await db.run("release records");
      if (!refused) return;
    }
    // One by one, the record at fault shows, and two with one key do not clash.
    for (const [at, row] of rows.entries()) await forRecord(first + at, insert([row]));
  }

  return {
    add(row, number) {
      for (const name of chosen ?? []) if (!Object.hasOwn(row, name)) checkSpelling(row, name, number);
      const columns = (chosen ?? Object.keys(row)).filter((name) => ownField(row, name) !== undefined);
      if (columns.length === 0) throw new DataError(`record ${number} has no field to write`);
      const values = columns.map((name) => row[name]);
      const same = columns.length === held.columns.length && columns.every((name, at) => name === held.columns[at]);
      if (same && (held.rows.length + 1) * columns.length <= MOST_VALUES[db.dialect]) {
        held.rows.push(values);
        return undefined;
      }
      const full = held;
      held = { columns, rows: [values], first: number };
      return flush(full);
    },
    end: () => flush(held),
  };
}
