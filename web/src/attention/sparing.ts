import type { Finder } from "./item.ts";

const REST_PER_WORK = 30;
/** An answer that came this quickly was slow for the network's sake, and not for the list's length. */
const QUICK = 300;

/** For a finder that reads a list which may be long: after a slow answer it repeats that for a while. */
export function sparing<Value>(load: (...given: Parameters<Finder>) => Promise<Value>): typeof load {
  let kept: { of: string | null; value: Value; until: number } | undefined;
  return async (api, me) => {
    const began = performance.now();
    if (kept && kept.of === me.id && began < kept.until) return kept.value;
    const value = await load(api, me);
    kept = { of: me.id, value, until: began + (performance.now() - began - QUICK) * REST_PER_WORK };
    return value;
  };
}
