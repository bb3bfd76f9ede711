import type { Retention } from "../../store/jobs/sweep.ts";
import type { Store } from "../../store/store.ts";
import type { Definitions } from "../definitions/definitions.ts";
import type { Settings } from "../definitions/settings.ts";
import { milliseconds } from "../duration.ts";
import { SYSTEM_QUEUE } from "../queues/names.ts";
import { DEFAULT_QUEUE_SPEC, type QueueSpec } from "../queues/spec.ts";

export const SWEEP = "system.sweep";

interface RetentionParts {
  store: Store;
  queues: Definitions<QueueSpec>;
  settings: Definitions<Settings>;
}

async function retentionOf({ store, queues, settings }: RetentionParts): Promise<Retention> {
  const lanes = await store.countLanes({ stages: ["succeeded", "cancelled"] });
  const keepOf = (queue: string): number => milliseconds((queues.find(queue)?.spec ?? DEFAULT_QUEUE_SPEC).keep);
  return {
    jobs: new Map(lanes.map(({ queue }) => [queue, keepOf(queue)])),
    idempotencyKeys: milliseconds(settings.get("settings").spec.keepIdempotencyKeys),
  };
}

/** Whether a job or an idempotency key has outlived its time. */
export async function sweepIsDue(parts: RetentionParts): Promise<boolean> {
  const retention = await retentionOf(parts);
  // Old sweeps go with the next one. If they called for one themselves, an idle node would sweep for ever.
  retention.jobs.delete(SYSTEM_QUEUE);
  return parts.store.hasExpired(retention);
}

/** Removes one batch of what has outlived its time. */
export async function sweepSome(parts: RetentionParts): Promise<{ jobs: number; idempotencyKeys: number }> {
  const { jobs, keys } = await parts.store.sweep(await retentionOf(parts));
  return { jobs, idempotencyKeys: keys };
}
