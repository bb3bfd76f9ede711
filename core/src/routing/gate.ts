import type { Context } from "hono";
import type { Caller } from "../kernel/caller.ts";

/** One change or manual action. `before` and `after` must hold no secret. */
export interface Deed {
  /** A route's id, such as `saveQueue`. */
  action: string;
  /** What it was done to, as a path below /api/v1. */
  target: string;
  before?: unknown;
  after?: unknown;
}

/** What stands before every route: it knows the callers, and keeps the record of what they did. */
export interface Gate {
  /** Throws a Refusal unless the request proves who sends it. It is asked again during a long answer. */
  identify(c: Context): Caller | Promise<Caller>;
  record(who: Pick<Caller, "id" | "name">, deed: Deed): Promise<void>;
}
