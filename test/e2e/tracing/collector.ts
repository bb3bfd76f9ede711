import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const plain = (attributes = []) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

/** Stands in for an OTLP collector over HTTP. `spans` are those that came as JSON. While `down`, it fails. */
export async function startCollector(cleanUp = onTestFinished) {
  const collector = { url: "", down: false, requests: [], spans: [] };
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body || collector.down) return void response.writeHead(500).end();
    collector.requests.push({ url: request.url, headers: request.headers, body });
    const { resourceSpans = [] } = request.headers["content-type"] === "application/json" ? JSON.parse(body) : {};
    for (const { resource, scopeSpans } of resourceSpans)
      for (const span of scopeSpans.flatMap(({ spans }) => spans))
        collector.spans.push({ ...span, attributes: plain(span.attributes), resource: plain(resource.attributes) });
    response.end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  cleanUp(() => void server.close().closeAllConnections());
  collector.url = `http://127.0.0.1:${server.address().port}`;
  return collector;
}
