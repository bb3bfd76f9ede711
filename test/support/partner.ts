import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * An HTTP server on loopback, which gathers each whole request in `requests`. `answer(request, number)` gives
 * `{status, headers, body}`, any of which may be left out.
 */
export async function startPartner(answer = (_request, _number) => ({})) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const bytes = await buffer(incoming).catch(() => undefined);
    if (!bytes) return;
    const { method, url, headers } = incoming;
    const request = { method, url, headers, body: String(bytes), at: Date.now() };
    const given = await answer(request, requests.push(request));
    response.writeHead(given.status ?? 200, given.headers).end(given.body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, port, requests };
}
