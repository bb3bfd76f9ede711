import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import { proxyList } from "../routing/client-address.ts";

/** How long answers that are under way get, once the node has stopped. */
const LAST_ANSWERS = 1000;
const LOOPBACK_OF: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };

export interface ListenOptions {
  host: string;
  port: number;
  /** The addresses and ranges whose X-Forwarded-For is believed. */
  trustProxy?: string[];
}

export async function listen(
  { host, port, trustProxy = [] }: ListenOptions,
  app: Hono,
): Promise<{ url: string; close(): Promise<void> }> {
  const proxies = proxyList(trustProxy);
  const server = createServer();
  // Longer than clients and proxies keep an idle connection, so that they never reuse one that is just being closed.
  server.keepAliveTimeout = 65_000;
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === "EADDRINUSE" ? "the port is in use" : message;
    throw new Error(`cannot listen on ${host}:${port}: ${cause}. Choose another with --host and --port.`);
  }
  // Hono's clean-up cuts off a refused body after 500 ms, and a client that is still sending never reads the refusal.
  server.on(
    "request",
    getRequestListener((request, env) => app.fetch(request, { ...env, proxies }), { autoCleanupIncoming: false }),
  );
  const reachable = LOOPBACK_OF[host] ?? host;
  return {
    url: `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      const sweep = setInterval(() => server.closeIdleConnections(), 20);
      await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, LAST_ANSWERS).unref())]);
      clearInterval(sweep);
      server.closeAllConnections();
    },
  };
}
