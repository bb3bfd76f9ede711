import { STATUS_CODES } from "node:http";
import type { Problem } from "@millrace/sdk/api";
import type { Logger } from "pino";
import { Refusal, type RefusalKind, TooMany } from "../kernel/refusal.ts";
import { json } from "../routing/route.ts";
import { StoreFull, StoreUnavailable } from "../store/records.ts";

const STATUS: Record<RefusalKind, number> = {
  unreadable: 400,
  unauthorized: 401,
  forbidden: 403,
  "not-found": 404,
  conflict: 409,
  stale: 412,
  "too-large": 413,
  unsupported: 415,
  invalid: 422,
  "too-many": 429,
};

/** Any error as RFC 9457 problem details. */
export function problemOf(error: unknown, log: Logger): Response {
  if (error instanceof TooMany) return problem(429, error.message, { "retry-after": String(error.seconds) });
  if (error instanceof Refusal) {
    const headers = error.kind === "unauthorized" ? { "www-authenticate": "Bearer" } : undefined;
    return problem(STATUS[error.kind], error.message, headers, error.faults.length > 0 ? error.faults : undefined);
  }
  if (error instanceof StoreFull)
    return problem(507, `${error.message}. Nothing was saved; try again once there is room.`, { "retry-after": "5" });
  if (error instanceof StoreUnavailable)
    return problem(503, `${error.message}. Try again shortly.`, { "retry-after": "1" });
  log.error({ err: error }, "a request failed");
  return problem(500, "The node could not answer. Its log has the cause.");
}

export function problem(
  status: number,
  detail: string,
  headers?: Record<string, string>,
  errors?: Problem["errors"],
): Response {
  const body: Problem = { type: "about:blank", title: STATUS_CODES[status] as string, status, detail, errors };
  return json(body, status, { ...headers, "content-type": "application/problem+json" });
}
