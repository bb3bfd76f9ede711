import { setTimeout } from "node:timers/promises";
import pg from "pg";
import { StoreUnavailable } from "../records.ts";

const CONNECT_WITHIN = 4000;

/**
 * Every query here has one good plan, by an index, and the jobs table swings between empty and huge faster than its
 * statistics. A node that freezes inside a transaction must not keep its locks. An accepted job must be on disk.
 */
const SESSION_SETTINGS = `
  set search_path = millrace; set default_transaction_isolation = 'read committed'; set jit = off;
  set enable_seqscan = off; set enable_bitmapscan = off; set enable_hashjoin = off; set enable_mergejoin = off;
  set max_parallel_workers_per_gather = 0; set idle_in_transaction_session_timeout = '5s'; set statement_timeout = 0;
  set tcp_keepalives_idle = 5; set tcp_keepalives_interval = 1; set tcp_keepalives_count = 5;
  select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'`;

/** By SQLSTATE: the connection, resources, an operator's action, the system, a standby, an ended idle transaction. */
const UNAVAILABLE = /^(08|53|57|58|25006|25P03)/;

export function clientConfig(url: string, applicationName: string): pg.ClientConfig {
  return {
    connectionString: url,
    application_name: applicationName,
    connectionTimeoutMillis: CONNECT_WITHIN,
    keepAlive: true,
    keepAliveInitialDelayMillis: 5000,
    // Ids and instants stay far below 2^53.
    types: {
      getTypeParser: (oid, format) => (oid === pg.types.builtins.INT8 ? Number : pg.types.getTypeParser(oid, format)),
    },
  };
}

export function unavailable(cause: unknown): StoreUnavailable {
  const { message, code } = cause as NodeJS.ErrnoException;
  return new StoreUnavailable(`the database cannot be reached: ${message || code}`);
}

/** An error of the driver or of the server, with those that may pass made StoreUnavailable. */
export function classify(error: unknown): unknown {
  return error instanceof pg.DatabaseError && !UNAVAILABLE.test(error.code ?? "") ? error : unavailable(error);
}

/** A pool whose borrowed connections can all be cut at once, since a dead peer may never close them. */
export class Connections {
  readonly #pool: pg.Pool;
  readonly #open = new Set<pg.Client>();

  constructor(config: pg.ClientConfig, max: number) {
    const open = this.#open;
    class Tracked extends pg.Client {
      constructor() {
        super(config);
        open.add(this);
        this.on("end", () => open.delete(this));
        // The query that is under way, or the next, fails with the same error.
        this.on("error", () => {});
      }
    }
    const onConnect = async (client: pg.ClientBase): Promise<void> => void (await client.query(SESSION_SETTINGS));
    this.#pool = new pg.Pool({ Client: Tracked, onConnect, max, idleTimeoutMillis: 60_000 });
    // The pool drops a connection that fails while idle, and the next borrower gets a new one.
    this.#pool.on("error", () => {});
  }

  async use<Result>(work: (client: pg.PoolClient) => Promise<Result>): Promise<Result> {
    const client = await this.#pool.connect().catch((error) => Promise.reject(unavailable(error)));
    let broken = false;
    try {
      return await work(client);
    } catch (error) {
      broken = error instanceof StoreUnavailable || (error as Error).cause instanceof StoreUnavailable;
      throw error;
    } finally {
      client.release(broken);
    }
  }

  cut(): void {
    for (const client of this.#open) client.connection.stream.destroy();
  }

  async close(): Promise<void> {
    await Promise.race([this.#pool.end(), setTimeout(1000, undefined, { ref: false })]);
    this.cut();
  }
}
