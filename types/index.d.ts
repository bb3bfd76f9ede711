import type { Hono } from "hono";
import type { Duration, Plugin } from "#sdk";
import type { Client } from "#sdk/client";

/** Each is as the flag of `millrace start` with that name, and has its default, unless it says otherwise. */
export interface NodeOptions {
  /** The project. The default is the working directory. */
  folder?: string;
  database?: string;
  /** The admin token. The default is the one in `data/admin-token`. */
  token?: string;
  /** The key for secrets. The default is MILLRACE_SECRET_KEY, or a key file beside a libSQL database. */
  secretKey?: string;
  /** With a port, the node also listens by itself. 0 picks a free one. */
  port?: number;
  host?: string;
  /** Where browsers and the `millrace` command reach the mounted app, with its path. */
  publicUrl?: string;
  trustProxy?: string[];
  sessionLifetime?: Duration;
  nodeName?: string;
  nodeTypes?: string[];
  maxThreads?: number;
  maxMemory?: number;
  maxInput?: number;
  /** Of the JSON lines on stdout. The default is `warn`. */
  logLevel?: "debug" | "info" | "warn" | "error" | "silent";
  watch?: boolean;
}

export interface EmbeddedNode<Offering = Plugin> {
  /** The API and the web page. Mount it with `app.route("/millrace", node.app)`, or serve `node.app.fetch`. */
  readonly app: Hono;
  /** Calls the API as the admin, with no network between. */
  readonly client: Client<Offering>;
  /** The admin token. */
  readonly token: string;
  /** Where it listens, if it was given a port. */
  readonly url: string | undefined;
  /** Running jobs get `grace` to finish; the default is `7s`. Afterwards, nothing of the node keeps the process alive. */
  stop(options?: { grace?: Duration }): Promise<void>;
}

/**
 * Starts a node inside this process. Its jobs run in child processes, as always. It handles no signal, so call `stop`.
 *
 * @example
 * const node = await createNode<typeof shop>({ folder: "jobs" });
 * app.route("/millrace", node.app);
 * await node.client.enqueue("shop.invoice", { orderId: "A-1" });
 */
export function createNode<Offering = Plugin>(options?: NodeOptions): Promise<EmbeddedNode<Offering>>;
