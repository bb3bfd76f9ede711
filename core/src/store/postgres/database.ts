import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import pg from "pg";
import { type Database, drizzleOver, type LaneHeads, type Session } from "../database.ts";
import { Syntax } from "../syntax.ts";
import { Connections, classify } from "./connections.ts";
import { postgresDialect } from "./dialect.ts";

/** One writer for the shared commits and one for heartbeats, which must not wait behind them. */
const CONNECTIONS = { writing: 2, reading: 3 };
/** A deadlock, a serialization failure, or a unique key that another node took meanwhile: all may go well next time. */
const WORTH_REPEATING = ["40P01", "40001", "23505"];
const TRIES = 5;

export const NOW = "cast(floor(extract(epoch from clock_timestamp()) * 1000) as bigint)";

class NumberedParameters extends Syntax {
  override escapeParam(index: number): string {
    return `$${index + 1}`;
  }
}

export interface Postgres extends Database {
  origin: string;
  heads: LaneHeads | undefined;
  /** Fails all that is under way, and with `outage` all that follows too, until it is called without. */
  cut(outage?: Error): void;
}

/** `clock` replaces the database's own. */
export function openPostgres(config: pg.ClientConfig, clock?: () => number): Postgres {
  const origin = randomUUID();
  const dialect = postgresDialect(origin);
  const syntax = new NumberedParameters();
  const writing = new Connections(config, CONNECTIONS.writing);
  const reading = new Connections(config, CONNECTIONS.reading);
  /** The database's time less the monotonic clock's, as of the last transaction. */
  let offset = Date.now() - performance.now();
  let down: Error | undefined;

  const query = (client: pg.PoolClient, text: string, values?: unknown[]): Promise<pg.QueryArrayResult> =>
    client.query({ text, values, rowMode: "array" }).catch((error) => Promise.reject(classify(error)));

  function sessionOn(client: pg.PoolClient, now?: number): Session {
    const db = drizzleOver(async (text, values) => {
      const { rows, rowCount } = await query(client, text, values);
      return { rows, changed: rowCount ?? 0 };
    }, syntax);
    const read = clock ?? ((): number => Math.round(performance.now() + offset));
    return { db, dialect, now: clock?.() ?? now ?? read(), clock: read };
  }

  async function transact<Result>(client: pg.PoolClient, work: (session: Session) => Promise<Result>): Promise<Result> {
    const begun = await query(client, `begin; select ${NOW}`);
    const now = (begun as unknown as pg.QueryArrayResult[]).at(-1)?.rows[0]?.[0] as number;
    offset = now - performance.now();
    try {
      const result = await work(sessionOn(client, now));
      await query(client, "commit");
      return result;
    } catch (error) {
      dialect.heads?.forget();
      await query(client, "rollback");
      throw error;
    }
  }

  return {
    origin,
    heads: dialect.heads,
    read: (work) => (down ? Promise.reject(down) : reading.use((client) => work(sessionOn(client)))),
    async transaction(work) {
      for (let tries = 1; ; tries++) {
        if (down) throw down;
        try {
          return await writing.use((client) => transact(client, work));
        } catch (error) {
          const cause = (error as Error).cause ?? error;
          if (tries === TRIES || !(cause instanceof pg.DatabaseError && WORTH_REPEATING.includes(cause.code ?? "")))
            throw error;
          await setTimeout(Math.random() * 5 * tries);
        }
      }
    },
    cut(outage) {
      down = outage;
      writing.cut(outage);
      reading.cut(outage);
    },
    async close() {
      await Promise.all([writing.close(), reading.close()]);
    },
  };
}
