import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { Server as TlsServer } from "node:https";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import type { Logger } from "pino";
import { proxyList } from "../routing/client-address.ts";
import { serverTimeouts, watchConnections } from "./limits/connections.ts";
import type { Credentials } from "./tls.ts";

/** How long answers that are under way get, once the node has stopped. */
const LAST_ANSWERS = 1000;
const LOOPBACK_OF: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };

export interface ListenOptions {
  host: string;
  /** Absent: nothing listens. */
  port?: number;
  /** Inside another program, whose globals stay as they are. */
  embedded?: boolean;
  /** The addresses and ranges whose X-Forwarded-For is believed. */
  trustProxy?: string[];
  /** Milliseconds for which a client may keep the node waiting. */
  clientTimeout: number;
}

export interface Listener {
  url: string;
  /** For the connections that follow. Only for a listener that began with credentials. */
  renew(credentials: Credentials): void;
  close(): Promise<void>;
}

export async function listen(options: ListenOptions, app: Hono, log: Logger, tls?: Credentials): Promise<Listener> {
  const { host, port, trustProxy = [], clientTimeout } = options;
  const timeouts = serverTimeouts(clientTimeout);
  const server: Server = tls
    ? (await import("node:https")).createServer({ ...timeouts, cert: tls.cert, key: tls.key })
    : createServer(timeouts);

  const proxies = proxyList(trustProxy);
  const watch = watchConnections(server, tls ? "secureConnection" : "connection", clientTimeout);
  // Hono's clean-up cuts off a refused body after 500 ms, and a client that is still sending never reads the refusal.
  const answer = getRequestListener((request, env) => app.fetch(request, Object.assign(env, { proxies })), {
    autoCleanupIncoming: false,
    overrideGlobalObjects: !options.embedded,
  });
  const serve: RequestListener = (request, response) => {
    watch(request, response);
    if (tls) response.setHeader("strict-transport-security", "max-age=31536000");
    // Deno does not drop a body that nobody read, and its sender would be stuck before it gets to read the answer.
    void answer(request, response).then(() => request.complete || request.resume());
  };
  // A client that asks first is told to send its body only when that is going to be read.
  server.on("request", serve).on("checkContinue", serve);

  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === "EADDRINUSE" ? "the port is in use" : message;
    throw new Error(`cannot listen on ${host}:${port}: ${cause}. Choose another with --host and --port.`);
  }
  const bound = server.address() as AddressInfo;
  if (!tls && !/^(127\.|::1$|::ffff:127\.)/.test(bound.address)) {
    log.warn(
      `listening on ${host} without TLS: tokens and passwords cross the network as they are. Use --tls-cert and --tls-key, or let only a proxy with TLS reach this port.`,
    );
  }
  const reachable = LOOPBACK_OF[host] ?? host;
  return {
    url: `${tls ? "https" : "http"}://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${bound.port}`,
    renew: ({ cert, key }) => (server as TlsServer).setSecureContext({ cert, key }),
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      const sweep = setInterval(() => server.closeIdleConnections(), 20);
      await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, LAST_ANSWERS).unref())]);
      clearInterval(sweep);
      server.closeAllConnections();
    },
  };
}
