import { Hono } from "hono";
import { z } from "zod";
import type { Kernel } from "../kernel/kernel.ts";
import { quote } from "../kernel/refusal.ts";
import type { Gate } from "../routing/gate.ts";
import { EVERY_ROLE, json, type Route, route, VIEWERS } from "../routing/route.ts";
import { callerLimits } from "./limits/caller-limits.ts";
import { createMetrics } from "./metrics.ts";
import { openApiDocument } from "./openapi.ts";
import { problem, problemOf } from "./problem.ts";
import { Router } from "./router.ts";
import { contextRoutes } from "./routes/contexts.ts";
import { definitionFileRoutes } from "./routes/definition-files.ts";
import { dumpRoutes, type TakeDump } from "./routes/dump.ts";
import { enqueueRoutes } from "./routes/enqueue.ts";
import { eventRoutes } from "./routes/events.ts";
import { jobActionRoutes } from "./routes/job-actions.ts";
import { jobRoutes } from "./routes/jobs.ts";
import { nodeRoutes } from "./routes/nodes.ts";
import { pluginRoutes } from "./routes/plugins.ts";
import { queueRoutes } from "./routes/queues.ts";
import { secretRoutes } from "./routes/secrets.ts";
import { settingsRoutes } from "./routes/settings.ts";
import { admit, serveRoute } from "./serve-route.ts";
import { webPages } from "./web-pages.ts";

/** `more` are the features' routes. `closing` ends the event streams and the dumps. */
export function createApp(kernel: Kernel, gate: Gate, more: Route[], closing: AbortSignal, takeDump: TakeDump): Hono {
  const app = new Hono({ router: new Router() });
  const metrics = createMetrics(kernel);
  const limits = callerLimits(kernel);
  const routes: Route[] = [
    ...enqueueRoutes(kernel),
    ...jobRoutes(kernel),
    ...jobActionRoutes(kernel),
    ...queueRoutes(kernel),
    ...contextRoutes(kernel),
    ...pluginRoutes(kernel),
    ...settingsRoutes(kernel),
    ...secretRoutes(kernel),
    ...definitionFileRoutes(kernel),
    ...nodeRoutes(kernel),
    ...eventRoutes(kernel, limits, closing),
    ...more,
    ...dumpRoutes(takeDump, kernel.log, closing),
    route({
      method: "get",
      path: "/openapi.json",
      id: "getOpenApi",
      summary: "This document",
      roles: EVERY_ROLE,
      answers: { 200: { description: "OpenAPI 3.1", schema: z.looseObject({}) } },
      handle: () => json(openApiDocument(routes, kernel.identity.version)),
    }),
  ];

  for (const each of routes)
    app.on(
      each.method,
      `${each.root ? "" : "/api/v1"}${each.path.replace(/\{(\w+)\}/g, ":$1")}`,
      serveRoute(each, gate, limits),
    );

  app.get("/healthz", () => json({ status: "ok" }));
  app.get("/readyz", () =>
    kernel.membership.ready
      ? json({ status: "ready" })
      : problem(503, "The node is draining or stopping, or cannot reach its database.", { "retry-after": "1" }),
  );
  app.get("/metrics", (c) => admit(gate, c, VIEWERS).then(limits.countRequest).then(metrics));

  app.get("/*", ...webPages());

  app.notFound(async (c) => {
    if (c.req.path.startsWith("/api/")) await gate.identify(c);
    return problem(404, `there is no ${c.req.method} ${quote(c.req.path)}. /api/v1/openapi.json lists the API.`);
  });
  app.onError((error) => problemOf(error, kernel.log));
  return app;
}
