import type { Route } from "../routing/route.ts";

/** What `start.ts` needs of a feature. It is created before the definition files are applied. */
export interface Feature {
  routes: Route[];
  /** Called once the node has joined its cluster, and runs jobs. */
  start?(): unknown;
  /** Called as a dump begins, which may read the feature's files until the signal. */
  dumping?(over: AbortSignal): void;
  /** Called as the node begins to stop. What it returns is awaited before the database is closed. */
  stop?(graceOver: Promise<unknown>): unknown;
}
