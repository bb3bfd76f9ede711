import { type Context, Hono } from "hono";
import { z } from "zod";
import type { Kernel } from "../kernel/kernel.ts";
import { parseOrRefuse, quote, Refusal } from "../kernel/refusal.ts";
import { readJson } from "./body.ts";
import { createMetrics } from "./metrics.ts";
import { openApiDocument } from "./openapi.ts";
import { problem, problemOf } from "./problem.ts";
import { json, type Route, route } from "./route.ts";
import { definitionFileRoutes } from "./routes/definition-files.ts";
import { dumpRoutes, type TakeDump } from "./routes/dump.ts";
import { enqueueRoutes } from "./routes/enqueue.ts";
import { eventRoutes } from "./routes/events.ts";
import { jobActionRoutes } from "./routes/job-actions.ts";
import { jobRoutes } from "./routes/jobs.ts";
import { nodeRoutes } from "./routes/nodes.ts";
import { queueRoutes } from "./routes/queues.ts";
import { settingsRoutes } from "./routes/settings.ts";
import { tokenCheck } from "./token.ts";
import { webPages } from "./web-pages.ts";

const NO_QUERY = z.strictObject({});

function parametersOf(c: Context): Record<string, string | undefined> {
  const entries = Object.entries(c.req.queries()).map(([name, [value, second]]) => {
    if (second === undefined) return [name, value];
    throw Refusal.invalid({ field: name.slice(0, 100), message: "is given more than once. Give one value." });
  });
  return Object.fromEntries(entries);
}

/** `closing` ends the event streams and the dumps. */
export function createApp(kernel: Kernel, token: string, closing: AbortSignal, takeDump: TakeDump): Hono {
  const app = new Hono();
  const checkToken = tokenCheck(token);
  const metrics = createMetrics(kernel);
  const routes: Route[] = [
    ...enqueueRoutes(kernel),
    ...jobRoutes(kernel),
    ...jobActionRoutes(kernel),
    ...queueRoutes(kernel),
    ...settingsRoutes(kernel),
    ...definitionFileRoutes(kernel),
    ...nodeRoutes(kernel),
    ...eventRoutes(kernel, closing),
    ...dumpRoutes(takeDump, kernel.log, closing),
    route({
      method: "get",
      path: "/openapi.json",
      id: "getOpenApi",
      summary: "This document",
      answers: { 200: { description: "OpenAPI 3.1", schema: z.looseObject({}) } },
      handle: () => json(openApiDocument(routes, kernel.identity.version)),
    }),
  ];

  for (const { method, path, query = NO_QUERY, body, handle } of routes) {
    const defaults = query.parse({});
    app.on(method, `/api/v1${path.replace(/\{(\w+)\}/g, ":$1")}`, async (c) => {
      checkToken(c.req.header("authorization"));
      const given = c.req.url.includes("?") ? parseOrRefuse(query, parametersOf(c)) : defaults;
      return handle({ c, query: given, body: body && (await readJson(c)) });
    });
  }

  app.get("/healthz", () => json({ status: "ok" }));
  app.get("/readyz", () =>
    kernel.membership.ready
      ? json({ status: "ready" })
      : problem(503, "The node is draining or stopping, or cannot reach its database.", { "retry-after": "1" }),
  );
  app.get("/metrics", (c) => {
    checkToken(c.req.header("authorization"));
    return metrics();
  });

  app.get("/*", ...webPages());

  app.notFound((c) => {
    if (c.req.path.startsWith("/api/")) checkToken(c.req.header("authorization"));
    throw new Refusal(
      "not-found",
      `there is no ${c.req.method} ${quote(c.req.path)}. /api/v1/openapi.json lists the API.`,
    );
  });
  app.onError((error) => problemOf(error, kernel.log));
  return app;
}
