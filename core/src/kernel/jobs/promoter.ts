import { coalesce } from "../coalesce.ts";
import type { Parts } from "../parts.ts";

/** A later time is left to a later poll. That also keeps clear of timers, which cannot be set past 24 days. */
const HORIZON = 60_000;

/** Makes scheduled jobs ready when their time comes. The answer stops it. */
export function startPromoter({ store, events, clock, log }: Parts): () => void {
  let alarm: { at: number; timer: NodeJS.Timeout } | undefined;
  let stopped = false;

  const promote = coalesce(log, "release the jobs that are due", async () => wakeAt(await store.promote()));
  const look = coalesce(log, "look for the next job that is due", async () => wakeAt(await store.nextDueAt()));

  function wakeAt(at: number | null): void {
    if (stopped || at === null || at - clock.now() > HORIZON || (alarm && alarm.at < at)) return;
    clearTimeout(alarm?.timer);
    const ring = (): void => {
      alarm = undefined;
      void promote();
    };
    alarm = { at, timer: setTimeout(ring, Math.max(0, at - clock.now())) };
  }

  events.on("due", ({ at }) => wakeAt(at));
  events.on("poll", look);
  void look();
  return () => {
    stopped = true;
    clearTimeout(alarm?.timer);
  };
}
