import { EventEmitter } from "node:events";
import type { BlockList } from "node:net";
import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import { type Context, Hono } from "hono";
import { problem } from "./problem.ts";

/** The node's app, for another's server: below any path, and on any runtime that Hono serves. */
export function mountable(app: Hono, proxies: BlockList, hasStopped: () => boolean): Hono {
  return new Hono().all("*", (c) => {
    if (hasStopped()) return problem(503, "The node has stopped.");
    const url = new URL(c.req.url);
    // Hono's `routePath(c)` knows only the requests of its own copy, and the application may have another.
    const depth = c.req.routePath.split("/").length - 1;
    const below = url.pathname.split("/").slice(depth);
    // The page finds its files and the API by relative addresses.
    if (below.length === 0) return c.redirect(`./${url.pathname.split("/").at(-1)}/${url.search}`, 308);
    url.pathname = `/${below.join("/")}`;
    const { method, headers, signal } = c.req.raw;
    const arrival = { incoming: incomingOf(c), outgoing: { writeContinue() {} }, proxies };
    return app.fetch(new Request(url, { method, headers, signal }), arrival);
  });
}

/** As much of Node's `IncomingMessage` as the routes read. */
function incomingOf({ req: { raw }, env }: Context): Readable {
  const { body, signal } = raw;
  const headers: Record<string, string> = Object.fromEntries(raw.headers);
  if (body && !headers["content-length"]) headers["transfer-encoding"] = "chunked";
  const remoteAddress: string | undefined = env?.incoming?.socket?.remoteAddress ?? env?.remoteAddr?.hostname;
  const socket = Object.assign(new EventEmitter(), { remoteAddress, destroyed: signal.aborted });
  signal.addEventListener("abort", () => Object.assign(socket, { destroyed: true }).emit("close"));
  const stream = body ? Readable.fromWeb(body as ReadableStream) : Readable.from([]);
  // A body that breaks off while no route is reading it must not end the application.
  return Object.assign(
    stream.on("error", () => {}),
    { headers, socket },
  );
}
