import { setTimeout } from "node:timers/promises";
import pg from "pg";
import { nameSession, unavailable } from "./connections.ts";
import { NOW } from "./database.ts";
import { CHANNEL } from "./notices.ts";

const PING_EVERY = 1000;
const ANSWER_WITHIN = 4000;
const RECONNECT_EVERY = 250;

/**
 * The ping. It also ends the server processes of a node that froze halfway through sending or receiving, to which no
 * timeout of the server's own applies. They keep their locks, and a listener keeps every notice that it has not passed
 * on, until the server's queue is full and no node can commit.
 */
const END_FROZEN = `
  select pg_terminate_backend(pid) from pg_stat_activity
  where datname = current_database() and usename = current_user
    and (wait_event = 'ClientWrite' or state = 'active' and wait_event = 'ClientRead')
    and state_change < clock_timestamp() - interval '5 seconds'
    and application_name in (select left('millrace ' || name, 63) from millrace.nodes where heartbeat_at < ${NOW} - 5000)`;

export interface Watcher {
  notified(payload: string): void;
  lost(outage: Error): void;
  /** Notices may have been missed since `lost`. */
  regained(): void;
}

/** Listens for the other nodes' notices, on a connection whose health stands for the database's. The answer stops it. */
export async function watch(config: pg.ClientConfig, watcher: Watcher): Promise<() => Promise<void>> {
  const stopping = new AbortController();

  async function connect(): Promise<{ client: pg.Client; failed: Promise<Error> }> {
    const client = new pg.Client({ ...config, query_timeout: ANSWER_WITHIN });
    const failed = new Promise<Error>((resolve) => client.on("error", resolve));
    client.on("notification", ({ payload = "" }) => watcher.notified(payload));
    try {
      await client.connect();
      await client.query(`${nameSession(config)}; listen ${CHANNEL}`);
      return { client, failed };
    } catch (error) {
      client.connection.stream.destroy();
      throw unavailable(error);
    }
  }

  const pause = (milliseconds: number): Promise<void> =>
    setTimeout(milliseconds, undefined, { signal: stopping.signal });

  async function keepUp(first: Awaited<ReturnType<typeof connect>>): Promise<void> {
    let connection: typeof first | undefined = first;
    while (!stopping.signal.aborted) {
      try {
        if (!connection) {
          await pause(RECONNECT_EVERY);
          connection = await connect();
          watcher.regained();
        }
        await Promise.race([pinging(connection.client), connection.failed.then((error) => Promise.reject(error))]);
      } catch (error) {
        if (stopping.signal.aborted) break;
        if (connection) watcher.lost(unavailable(error));
        connection?.client.connection.stream.destroy();
        connection = undefined;
      }
    }
    void connection?.client.end();
  }

  async function pinging(client: pg.Client): Promise<never> {
    for (;;) {
      await pause(PING_EVERY);
      await client.query(END_FROZEN);
    }
  }

  const kept = keepUp(await connect());
  return async () => {
    stopping.abort();
    await Promise.race([kept, setTimeout(100)]);
  };
}
