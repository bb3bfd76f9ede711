import { fileURLToPath } from "node:url";
import { serveStatic } from "@hono/node-server/serve-static";
import type { MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";

const POLICY = {
  defaultSrc: ["'self'"],
  objectSrc: ["'none'"],
  baseUri: ["'none'"],
  frameAncestors: ["'none'"],
  formAction: ["'self'"],
  requireTrustedTypesFor: ["'script'"],
};

/** Serves the built UI. It needs no token: all that it shows comes from the API. */
export function webPages(): [MiddlewareHandler, MiddlewareHandler, MiddlewareHandler] {
  return [
    secureHeaders({ contentSecurityPolicy: POLICY, strictTransportSecurity: false }),
    async (c, next) => {
      await next();
      // Vite names each asset by its content, and index.html names the assets.
      const lasting = c.res.ok && c.req.path.startsWith("/assets/");
      c.header("cache-control", lasting ? "public, max-age=31536000, immutable" : "no-cache");
    },
    serveStatic({ root: fileURLToPath(new URL("../../web/dist", import.meta.url)) }),
  ];
}
