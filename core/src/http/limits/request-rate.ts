import { ADMIN_TOKEN, type Caller } from "../../kernel/caller.ts";
import type { Settings } from "../../kernel/definitions/settings.ts";
import { milliseconds } from "../../kernel/duration.ts";
import { TooMany } from "../../kernel/refusal.ts";

type Rate = Settings["requestRate"];

/** Counts a caller's request, or refuses it. The whole limit may go at once, and comes back evenly over the period. */
export function requestRate(rateNow: () => Rate, now = (): number => performance.now()): (caller: Caller) => void {
  const buckets = new Map<Caller["id"], { left: number; at: number }>();
  let rate: Rate | undefined;
  let period = 0;

  return ({ id, name }) => {
    if (id === ADMIN_TOKEN.id) return;
    if (rate !== rateNow()) {
      rate = rateNow();
      period = milliseconds(rate.per);
      buckets.clear();
    }
    const at = now();
    const last = buckets.get(id) ?? { left: rate.limit, at };
    const left = Math.min(rate.limit, last.left + ((at - last.at) * rate.limit) / period);
    if (left >= 1) return void buckets.set(id, { left: left - 1, at });
    throw new TooMany(
      `"${name}" may make ${rate.limit} requests in ${rate.per}. Slow down, enqueue in batches, or have an admin raise the setting requestRate.`,
      Math.ceil(Math.max(1, Math.round(((1 - left) * period) / rate.limit)) / 1000),
    );
  };
}
