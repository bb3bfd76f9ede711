/** What the routes that start work have in common. */

import type { Trace } from "@millrace/sdk";
import { isFields } from "@millrace/sdk/json";
import type { Context } from "hono";
import { z } from "zod";
import type { Caller } from "../kernel/caller.ts";
import { duration } from "../kernel/duration.ts";
import { readTrace } from "../kernel/jobs/trace.ts";
import { Refusal } from "../kernel/refusal.ts";

export const Wait = z.strictObject({
  wait: duration({ max: "5m" }).optional().describe("Hold the answer until the job has ended, for this long at most"),
});

export const IDEMPOTENCY_KEY = { "Idempotency-Key": "The same as `idempotencyKey`" };

export const TRACE_HEADERS = {
  traceparent: "W3C Trace Context: the work becomes part of that trace. A malformed one is ignored",
  tracestate: "Is passed on with it",
};

export function traceInHeaders(c: Context): Trace | undefined {
  const parent = c.req.header("traceparent");
  return parent === undefined ? undefined : readTrace(parent, c.req.header("tracestate"));
}

export function withTraceOf(c: Context, caller: Caller): Caller {
  const trace = traceInHeaders(c);
  return trace ? { ...caller, trace } : caller;
}

export function keyInHeader(c: Context): string | undefined {
  // The draft standard has the key in quotes; most clients send it bare.
  return c.req.header("idempotency-key")?.replace(/^"(.*)"$/, "$1");
}

/** The request, with the header's key as its `idempotencyKey`. */
export function withKeyOf(c: Context, request: unknown): unknown {
  const key = keyInHeader(c);
  if (key === undefined || !isFields(request)) return request;
  const { idempotencyKey = key } = request as { idempotencyKey?: unknown };
  if (idempotencyKey === key) return { ...request, idempotencyKey };
  throw Refusal.invalid({
    field: "idempotencyKey",
    message: "differs from the Idempotency-Key header. Send only one of them.",
  });
}
