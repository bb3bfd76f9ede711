import { statSync } from "node:fs";
import { basename } from "node:path";
import { type Database, type Dialect, type Drizzle, drizzleOver, type Session } from "../database.ts";
import { StoreFull, StoreUnavailable } from "../records.ts";
import { Syntax } from "../syntax.ts";
import { Connection, sqliteCodeOf } from "./connection.ts";
import { libsqlDialect } from "./dialect.ts";
import { IdBlocks } from "./id-blocks.ts";
import { planShrink, shrink } from "./shrink.ts";
import { watchSpace } from "./space.ts";

/** `synchronous = full` syncs the log at every commit. The timeout is for outside readers, such as a backup tool. */
const PRAGMAS = `
  pragma busy_timeout = 2000; pragma journal_mode = wal; pragma synchronous = full;
  pragma journal_size_limit = 67108864; pragma wal_autocheckpoint = 4000; pragma temp_store = memory; pragma cache_size = -16000;`;

/** Failures of the file or the disk, which may pass, as opposed to those of a statement. */
const UNAVAILABLE = /^SQLITE_(BUSY|LOCKED|IOERR|CANTOPEN|READONLY|NOMEM)/;
/** Only a disk that is itself full gives the first. A quota, or a limit on a file's size, gives the others. */
const FULL = /^SQLITE_(FULL|IOERR_WRITE|IOERR_SHMSIZE)$/;

export function openLibsql(file: string, clock: () => number = Date.now): Database {
  const syntax = new Syntax();
  const ids = new IdBlocks();
  const dialect: Dialect = { ...libsqlDialect, reserveIds: (db, count) => ids.reserve(db, count) };
  let open: { connection: Connection; db: Drizzle } | undefined;
  let last: Promise<unknown> = Promise.resolve();

  function connect(): NonNullable<typeof open> {
    // Only an empty file can be made to shrink in steps; on any other the pragma would be a write, and need room.
    const first = statSync(file, { throwIfNoEntry: false })?.size ? "" : "pragma auto_vacuum = incremental;";
    const connection = new Connection(file);
    try {
      connection.executeScript(first + PRAGMAS);
    } catch (error) {
      connection.close();
      throw error;
    }
    return { connection, db: drizzleOver(async (sql, params) => connection.execute(sql, params), syntax) };
  }

  /** One piece of work at a time, since all share the connection. */
  function inTurn<Result>(
    work: (connection: Connection, session: Session) => Result | Promise<Result>,
  ): Promise<Result> {
    const result = last.then(async () => {
      try {
        open ??= connect();
        return await work(open.connection, { db: open.db, dialect, now: clock(), clock });
      } catch (error) {
        const cause = (sqliteCodeOf(error) ? error : (error as Error).cause) as Error;
        const code = sqliteCodeOf(cause) ?? "";
        // The connection stays, for reads: a new one would need room for the log's index.
        if (FULL.test(code))
          throw new StoreFull(`the disk of ${basename(file)} is full, or takes no more of it (${code})`);
        if (!UNAVAILABLE.test(code)) throw error;
        // After SQLITE_BUSY, the next write on the connection reports success and is never committed.
        open?.connection.close();
        open = undefined;
        throw new StoreUnavailable(`the database cannot be used just now: ${code}: ${cause.message}`);
      }
    });
    last = result.catch(() => "its caller has the error");
    return result;
  }

  return {
    read: (work) => inTurn((_connection, session) => work(session)),
    transaction: (work) =>
      inTurn(async (connection, session) => {
        connection.execute("begin immediate");
        try {
          const result = await work({ ...session, now: clock() });
          connection.execute("commit");
          return result;
        } catch (error) {
          ids.forget();
          if (connection.inTransaction) connection.execute("rollback");
          throw error;
        }
      }),
    space: watchSpace(file, inTurn),
    canShrink: () => inTurn((connection) => planShrink(connection, file, false) !== undefined),
    shrink: () => inTurn((connection) => shrink(connection, file)),
    async close() {
      await last;
      open?.connection.close();
    },
  };
}
