import type { Caller, Connection } from "./connection.ts";
import type { Database } from "./options.ts";

export async function connect(database: Database, caller: Caller, { create = false } = {}): Promise<Connection> {
  caller.signal.throwIfAborted();
  return database.url
    ? (await import("./postgres.ts")).connect(new URL(database.url), database, caller)
    : (await import("./sqlite.ts")).connect(database, caller, create);
}
