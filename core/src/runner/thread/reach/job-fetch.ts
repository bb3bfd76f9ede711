import type { Trace } from "@millrace/sdk";
import type { Reach } from "../../messages.ts";

/** One job's `fetch`. undici is large, so only a thread that fetches loads it. */
export function jobFetch(reach: Reach, stopped: AbortSignal, trace?: Trace): typeof fetch {
  return async (input, init) => {
    const { fetchFor } = await import("./fetch.ts");
    const own = init?.signal ?? (input instanceof Request ? input.signal : undefined);
    const signal = init?.signal === null ? null : own ? AbortSignal.any([stopped, own]) : stopped;
    const headers = trace
      ? traced(init?.headers ?? (input instanceof Request ? input.headers : undefined), trace)
      : init?.headers;
    return fetchFor(reach)(input, { ...init, headers, signal });
  };
}

/** A request that names its own place in a trace keeps that. */
function traced(given: RequestInit["headers"], { traceparent, tracestate }: Trace): [string, string][] {
  const headers = new Headers(given);
  if (!headers.has("traceparent")) {
    headers.set("traceparent", traceparent);
    if (tracestate) headers.set("tracestate", tracestate);
  }
  return [...headers];
}
