import { statSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { type Client, createClient, type InValue, LibsqlError, type Transaction } from "@libsql/client/sqlite3";
import { SQLiteAsyncDialect } from "drizzle-orm/sqlite-core";
import { type Database, type Dialect, drizzleOver, type Session } from "../database.ts";
import { StoreFull, StoreUnavailable } from "../records.ts";
import { libsqlDialect } from "./dialect.ts";
import { IdBlocks } from "./id-blocks.ts";
import { planShrink, shrink } from "./shrink.ts";
import { spaceFor } from "./space.ts";

/** `synchronous = full` syncs the log at every commit. The timeout is for outside readers, such as a backup tool. */
const PRAGMAS = `
  pragma busy_timeout = 2000; pragma journal_mode = wal; pragma synchronous = full;
  pragma journal_size_limit = 67108864; pragma wal_autocheckpoint = 4000; pragma temp_store = memory;`;

/** Failures of the file or the disk, which may pass, as opposed to those of a statement. */
const UNAVAILABLE = /^SQLITE_(BUSY|LOCKED|IOERR|CANTOPEN|READONLY|NOMEM)/;
/** Only a disk that is itself full gives the first. A quota, or a limit on a file's size, gives the others. */
const FULL = /^SQLITE_(FULL|IOERR_WRITE|IOERR_SHMSIZE)$/;

export function openLibsql(file: string, clock: () => number = Date.now): Database {
  const syntax = new SQLiteAsyncDialect();
  const ids = new IdBlocks();
  const dialect: Dialect = { ...libsqlDialect, reserveIds: (db, count) => ids.reserve(db, count) };
  let client: Client | undefined;
  let last: Promise<unknown> = Promise.resolve();

  async function connect(): Promise<Client> {
    // Only an empty file can be made to shrink in steps; on any other the pragma would be a write, and need room.
    const first = statSync(file, { throwIfNoEntry: false })?.size ? "" : "pragma auto_vacuum = incremental;";
    // One connection: the client would open more, and a new one has lost the pragmas.
    const fresh = createClient({ url: pathToFileURL(file).href, concurrency: 1 });
    await fresh.executeMultiple(first + PRAGMAS).catch((error) => {
      fresh.close();
      throw error;
    });
    client = fresh;
    return fresh;
  }

  /** One piece of work at a time, since a call during a transaction would throw. */
  function inTurn<Result>(work: (client: Client) => Promise<Result>): Promise<Result> {
    const result = last.then(async () => {
      try {
        return await work(client ?? (await connect()));
      } catch (error) {
        const cause = error instanceof LibsqlError ? error : (error as Error).cause;
        // The connection stays, for reads: a new one would need room for the log's index.
        if (cause instanceof LibsqlError && FULL.test(cause.extendedCode ?? cause.code))
          throw new StoreFull(`the disk of ${basename(file)} is full, or takes no more of it (${cause.extendedCode})`);
        if (!(cause instanceof LibsqlError && UNAVAILABLE.test(cause.code))) throw error;
        // After SQLITE_BUSY, the next write on the connection reports success and is never committed.
        client?.close();
        client = undefined;
        throw new StoreUnavailable(`the database cannot be used just now: ${cause.message}`);
      }
    });
    last = result.catch(() => "its caller has the error");
    return result;
  }

  function sessionOn(connection: Client | Transaction): Session {
    const db = drizzleOver(async (sql, params) => {
      // A JavaScript number would be bound as a REAL.
      const args = params.map((value) => (Number.isInteger(value) ? BigInt(value as number) : (value as InValue)));
      const { rows, rowsAffected } = await connection.execute({ sql, args });
      return { rows: rows.map((row) => Array.prototype.slice.call(row)), changed: rowsAffected };
    }, syntax);
    return { db, dialect, now: clock(), clock };
  }

  return {
    read: (work) => inTurn((client) => work(sessionOn(client))),
    transaction: (work) =>
      inTurn(async (client) => {
        const transaction = await client.transaction("write");
        try {
          const result = await work(sessionOn(transaction));
          await transaction.commit();
          return result;
        } catch (error) {
          ids.forget();
          throw error;
        } finally {
          transaction.close();
        }
      }),
    space: () => spaceFor(file, inTurn),
    canShrink: () => inTurn(async (client) => (await planShrink(client, file, false)) !== undefined),
    shrink: () => inTurn((client) => shrink(client, file)),
    async close() {
      await last;
      client?.close();
    },
  };
}
