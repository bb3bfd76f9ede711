import type { Retention } from "../../store/jobs/sweep.ts";
import { coalesce } from "../coalesce.ts";
import type { Definitions } from "../definitions/definitions.ts";
import type { Settings } from "../definitions/settings.ts";
import type { BuiltInActivity } from "../dispatch/built-in.ts";
import { milliseconds } from "../duration.ts";
import type { Parts } from "../parts.ts";
import { DEFAULT_QUEUE_SPEC, type QueueSpec, SYSTEM_QUEUE } from "../queues/spec.ts";

export const SWEEP = "system.sweep";
const LOOK_EVERY = 60_000;

/** Enqueues a sweep whenever something has outlived its time, and answers with the activity that does it. */
export function startRetention(
  { store, events, log }: Parts,
  queues: Definitions<QueueSpec>,
  settings: Definitions<Settings>,
): BuiltInActivity {
  const keepOf = (queue: string): number => milliseconds((queues.find(queue)?.spec ?? DEFAULT_QUEUE_SPEC).keep);

  async function retention(): Promise<Retention> {
    const lanes = await store.countLanes({ stages: ["succeeded", "cancelled"] });
    return {
      jobs: new Map(lanes.map(({ queue }) => [queue, keepOf(queue)])),
      idempotencyKeys: milliseconds(settings.get("settings").spec.keepIdempotencyKeys),
    };
  }

  let lookedAt = -Infinity;
  const look = coalesce(log, "look for what has outlived its time", async () => {
    const period = queues.all().reduce((shortest, { name }) => Math.min(shortest, keepOf(name)), LOOK_EVERY);
    if (performance.now() - lookedAt < period) return;
    lookedAt = performance.now();

    const kept = await retention();
    // Old sweeps go with the next one. If they called for one themselves, an idle node would sweep for ever.
    kept.jobs.delete(SYSTEM_QUEUE);
    const pending = await store.countLanes({
      queue: SYSTEM_QUEUE,
      activity: SWEEP,
      stages: ["scheduled", "ready", "claimed"],
    });
    if (pending.length > 0 || !(await store.hasExpired(kept))) return;
    await store.enqueue([{ queue: SYSTEM_QUEUE, activity: SWEEP, priority: 0, input: "{}", upkeep: true }]);
  });
  events.on("poll", look);

  return async (signal) => {
    const removed = { jobs: 0, idempotencyKeys: 0 };
    while (!signal.aborted) {
      const { jobs, keys } = await store.sweep(await retention());
      if (jobs + keys === 0) break;
      removed.jobs += jobs;
      removed.idempotencyKeys += keys;
    }
    return removed;
  };
}
