import { sql } from "drizzle-orm";
import type { Session } from "../database.ts";
import { groupCommit, withoutValues } from "../group-commit.ts";
import { migrate } from "../migrate.ts";
import { type NoticeListener, type OpenStore, type Operations, storeOver } from "../store.ts";
import { clientConfig } from "./connections.ts";
import { openPostgres } from "./database.ts";
import { unpackNotices } from "./notices.ts";
import { startFailure } from "./start-failure.ts";
import { watch } from "./watch.ts";

export interface PostgresOptions {
  url: string;
  node: string;
  listener: NoticeListener;
  /** For what goes wrong with no caller to tell. */
  report(error: unknown, what: string): void;
  /** Loads the features' queries. An embedded store has them in its own thread. */
  more(): Promise<Operations[]>;
  clock?: () => number;
}

/** The store in the schema `millrace` of a PostgreSQL database, which other nodes may share. */
export async function openPostgresStore({
  url,
  node,
  listener,
  report,
  more,
  clock,
}: PostgresOptions): Promise<OpenStore> {
  const config = clientConfig(url, `millrace ${node}`);
  const database = openPostgres(config, clock);
  const { invoke, idle } = groupCommit(database, listener, await more());
  try {
    await database.read(checkEncoding);
    await migrate(database);
    const stopWatching = await watch(config, {
      notified(payload) {
        try {
          const notices = unpackNotices(database.origin, payload);
          for (const notice of notices)
            if (notice.type === "jobs" && notice.stage === "ready")
              database.heads?.readied(notice.queue, notice.oldest ?? 0);
          if (notices.length > 0) listener(notices);
        } catch (error) {
          report(error, "could not read a notification on the channel `millrace`");
        }
      },
      lost(outage) {
        database.cut(outage);
        listener([{ type: "connection", up: false }]);
      },
      regained() {
        database.cut();
        listener([{ type: "connection", up: true }]);
      },
    });
    return {
      store: storeOver(invoke),
      shared: true,
      async close() {
        await idle();
        await stopWatching();
        await database.close();
      },
    };
  } catch (error) {
    await database.close();
    throw startFailure(config, withoutValues(error));
  }
}

export async function checkEncoding({ db }: Session): Promise<void> {
  const [row] = await db.values<[string]>(sql`select current_setting('server_encoding')`);
  if (row?.[0] === "UTF8" || row?.[0] === "SQL_ASCII") return;
  throw new Error(
    `the database's encoding is ${row?.[0]}, which cannot hold all text. Create it with ENCODING 'UTF8'.`,
  );
}
