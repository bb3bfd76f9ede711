import { setTimeout } from "node:timers/promises";
import pg from "pg";
import { StoreFull, StoreUnavailable } from "../records.ts";

const CONNECT_WITHIN = 4000;

/**
 * Every query here has one good plan, by an index, and the jobs table swings between empty and huge faster than its
 * statistics. A node that freezes inside a transaction must not keep its locks. An accepted job must be on disk.
 */
const SESSION_SETTINGS = `
  set search_path = millrace; set default_transaction_isolation = 'read committed'; set jit = off;
  set enable_seqscan = off; set enable_bitmapscan = off; set enable_hashjoin = off; set enable_mergejoin = off;
  set max_parallel_workers_per_gather = 0; set idle_in_transaction_session_timeout = '5s'; set statement_timeout = 0;
  set lock_timeout = 0;
  set tcp_keepalives_idle = 5; set tcp_keepalives_interval = 1; set tcp_keepalives_count = 5;
  select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'`;

/** By SQLSTATE: the connection, resources, an operator's action, the system, a standby, an ended idle transaction. */
const UNAVAILABLE = /^(08|53|57|58|25006|25P03)/;
const DISK_FULL = "53100";

/** Such a URL would be read with a part of the password as its host, port or database, which messages then show. */
const UNESCAPED_PASSWORD = /^[^/]*\/\/[^/?#@:]*:[^/?#@]*[/?#][^=]*@/;

/** Answers with a row for each transaction that was still open. */
const END_ABANDONED = `
  select pg_terminate_backend(pid) from pg_stat_activity
  where pid = any($1) and pid <> pg_backend_pid() and xact_start is not null
    and usename = current_user and application_name = current_setting('application_name')`;

export function clientConfig(url: string, applicationName: string): pg.ClientConfig {
  if (UNESCAPED_PASSWORD.test(url) || !URL.canParse(url.replace("@/", "@socket/"))) {
    throw new Error(
      'the URL in --database cannot be read. Its form is postgres://user:password@host:port/database; percent-encode any "/", "?" or "#" in the password.',
    );
  }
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

/** Nodes know each other's server processes by this name, so one in the URL must not replace it. */
export const nameSession = ({ application_name = "" }: pg.ClientConfig): string =>
  `set application_name = ${pg.escapeLiteral(application_name)}`;

export function unavailable(cause: unknown): StoreUnavailable {
  if (cause instanceof StoreUnavailable) return cause;
  const { message, code } = cause as NodeJS.ErrnoException;
  const mend = code === "3D000" ? ". Make it first, as with `createdb`." : "";
  return new StoreUnavailable(`the database cannot be reached: ${message || code}${mend}`, { cause });
}

/** An error of the driver or of the server, with those that may pass made StoreUnavailable. */
export function classify(error: unknown): unknown {
  if (error instanceof pg.DatabaseError && error.code === DISK_FULL)
    return new StoreFull("the PostgreSQL server's disk is full", { cause: error });
  return error instanceof pg.DatabaseError && !UNAVAILABLE.test(error.code ?? "") ? error : unavailable(error);
}

/** A pool whose borrowed connections can all be cut at once, since a dead peer may never close them. */
export class Connections {
  readonly #pool: pg.Pool;
  readonly #open = new Set<pg.Client>();
  readonly #serverPids = new WeakMap<pg.ClientBase, number>();
  /** The server's processes for connections that broke while in use. */
  readonly #abandoned = new Set<number>();
  #outage: Error | undefined;

  constructor(config: pg.ClientConfig, max: number) {
    const connections = this;
    class Tracked extends pg.Client {
      constructor() {
        super(config);
        // The query that is under way, or the next, fails with the same error.
        this.on("error", () => {});
      }

      // The pool calls it with a callback. In an outage, each borrower in its line would wait out a timeout in turn.
      override connect(connected?: unknown): never {
        if (connections.#outage) return process.nextTick(connected as () => void, connections.#outage) as never;
        connections.#open.add(this);
        this.on("end", () => connections.#open.delete(this));
        return super.connect(connected as () => void) as never;
      }
    }
    const onConnect = async (client: pg.ClientBase): Promise<void> => {
      const results = await client.query(`${SESSION_SETTINGS}; ${nameSession(config)}; select pg_backend_pid() as pid`);
      this.#serverPids.set(client, (results as unknown as pg.QueryResult[]).at(-1)?.rows[0].pid);
    };
    this.#pool = new pg.Pool({ Client: Tracked, onConnect, max, idleTimeoutMillis: 60_000 });
    // The pool drops a connection that fails while idle, and the next borrower gets a new one.
    this.#pool.on("error", () => {});
  }

  async use<Result>(work: (client: pg.PoolClient) => Promise<Result>): Promise<Result> {
    const client = await this.#pool.connect().catch((error) => Promise.reject(unavailable(error)));
    let broken = false;
    try {
      if (this.#abandoned.size > 0) await this.#endAbandoned(client);
      return await work(client);
    } catch (error) {
      broken = [error, (error as Error).cause].some(
        (each) => each instanceof StoreUnavailable && !(each instanceof StoreFull),
      );
      if (broken) this.#abandoned.add(this.#serverPids.get(client) as number);
      throw error;
    } finally {
      client.release(broken);
    }
  }

  /** Fails all that is under way or waiting, and with `outage` makes no new connection until it is called without. */
  cut(outage?: Error): void {
    this.#outage = outage;
    if (outage) for (const client of this.#open) client.connection.stream.destroy();
  }

  async close(): Promise<void> {
    await Promise.race([this.#pool.end(), setTimeout(1000, undefined, { ref: false })]);
    this.cut(new StoreUnavailable("the node is stopping"));
  }

  /** A commit can outlive its connection. What follows must see it as done or undone, or it could not put it right. */
  async #endAbandoned(client: pg.PoolClient): Promise<void> {
    for (;;) {
      const pids = [...this.#abandoned];
      const { rows } = await client.query(END_ABANDONED, [pids]).catch((error) => Promise.reject(classify(error)));
      if (rows.length > 0) await setTimeout(10);
      else {
        for (const pid of pids) this.#abandoned.delete(pid);
        return;
      }
    }
  }
}
