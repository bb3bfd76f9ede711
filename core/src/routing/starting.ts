/** What the routes that start work have in common. */
import type { Context } from "hono";
import { z } from "zod";
import { duration } from "../kernel/duration.ts";
import { Refusal } from "../kernel/refusal.ts";

export const Wait = z.strictObject({
  wait: duration({ max: "5m" }).optional().describe("Hold the answer until the job has ended, for this long at most"),
});

export const IDEMPOTENCY_KEY = { "Idempotency-Key": "The same as `idempotencyKey`" };

export function keyInHeader(c: Context): string | undefined {
  // The draft standard has the key in quotes; most clients send it bare.
  return c.req.header("idempotency-key")?.replace(/^"(.*)"$/, "$1");
}

export const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The request, with the header's key as its `idempotencyKey`. */
export function withKeyOf(c: Context, request: unknown): unknown {
  const key = keyInHeader(c);
  if (key === undefined || !isObject(request)) return request;
  const { idempotencyKey = key } = request as { idempotencyKey?: unknown };
  if (idempotencyKey === key) return { ...request, idempotencyKey };
  throw Refusal.invalid({
    field: "idempotencyKey",
    message: "differs from the Idempotency-Key header. Send only one of them.",
  });
}
