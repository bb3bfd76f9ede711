import type { Reach } from "../../messages.ts";

/** One job's `fetch`. undici is large, so only a thread that fetches loads it. */
export function jobFetch(reach: Reach, stopped: AbortSignal): typeof fetch {
  return async (input, init) => {
    const { fetchFor } = await import("./fetch.ts");
    const own = init?.signal ?? (input instanceof Request ? input.signal : undefined);
    const signal = init?.signal === null ? null : own ? AbortSignal.any([stopped, own]) : stopped;
    return fetchFor(reach)(input, { ...init, signal });
  };
}
