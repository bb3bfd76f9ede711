import type { PostgresOptions } from "./postgres/open.ts";
import type { OpenStore } from "./store.ts";

export const isPostgresUrl = (database: string): boolean => /^postgres(ql)?:\/\//i.test(database);

/** `database` is a `postgres://` URL, or the path of a libSQL file. Only that kind's driver is loaded. */
export async function openStore(database: string, options: Omit<PostgresOptions, "url">): Promise<OpenStore> {
  if (isPostgresUrl(database))
    return (await import("./postgres/open.ts")).openPostgresStore({ ...options, url: database });
  return (await import("./libsql/open.ts")).openEmbeddedStore(database, options.listener);
}
