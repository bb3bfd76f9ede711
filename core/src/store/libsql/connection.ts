import Native from "libsql";
import type { Execute } from "../database.ts";

const MOST_KEPT = 400;
/** A statement holds on to what was last bound to it, and beside so much its preparing costs nothing. */
const LARGEST_KEPT = 65_536;

interface Prepared {
  statement: Native.Statement<unknown[]>;
  givesRows: boolean;
}

/** A JavaScript number would be bound as a REAL. */
function bound(value: unknown): unknown {
  if (value === undefined) throw new TypeError("undefined cannot be bound to a query");
  return Number.isInteger(value) || typeof value === "boolean" ? BigInt(value as number) : value;
}

const sizeOf = (value: unknown): number =>
  typeof value === "string" || value instanceof Uint8Array ? value.length : 0;

/** The extended code of an error that came from SQLite, such as `SQLITE_IOERR_WRITE`. */
export function sqliteCodeOf(error: unknown): string | undefined {
  return error instanceof Native.SqliteError ? error.code : undefined;
}

/**
 * One connection, on the driver beneath @libsql/client. That client prepares every statement anew, which is half of what
 * a small commit costs.
 */
export class Connection {
  readonly #native: Native.Database;
  /** The least recently used first. */
  readonly #kept = new Map<string, Prepared>();

  constructor(file: string) {
    this.#native = new Native(file);
  }

  get inTransaction(): boolean {
    return this.#native.inTransaction;
  }

  execute(sql: string, params: unknown[] = []): Awaited<ReturnType<Execute>> {
    const prepared = this.#kept.get(sql) ?? this.#prepare(sql);
    // It goes back only if it runs to its end, since one that has failed may still hold a lock.
    this.#kept.delete(sql);
    const { statement, givesRows } = prepared;
    const args = params.map(bound);
    const result = givesRows
      ? { rows: statement.all(args) as unknown[][], changed: 0 }
      : { rows: [], changed: statement.run(args).changes };
    const size = params.reduce((sum: number, value) => sum + sizeOf(value), 0);
    // Some pragmas act when they are prepared.
    if (size <= LARGEST_KEPT && !sql.startsWith("pragma")) this.#kept.set(sql, prepared);
    if (this.#kept.size > MOST_KEPT) this.#kept.delete(this.#kept.keys().next().value as string);
    return result;
  }

  /** Several statements, each to its end. */
  executeScript(sql: string): void {
    this.#native.exec(sql);
  }

  close(): void {
    this.#kept.clear();
    this.#native.close();
  }

  #prepare(sql: string): Prepared {
    const statement = this.#native.prepare(sql);
    const givesRows = statement.columns().length > 0;
    if (givesRows) statement.raw(true);
    return { statement, givesRows };
  }
}
