import { DEAD_AFTER } from "../../store/records.ts";
import { coalesce } from "../coalesce.ts";
import type { Parts } from "../parts.ts";
import type { Lease } from "./lease.ts";

/** A node that starts cannot know whether an outage has just ended. Within this time the others have reconnected. */
const SETTLE_AFTER_START = 6000;
const FOR_EVER = Number.MAX_SAFE_INTEGER;

/** Declares silent nodes dead, and hands back the jobs of leases that have ended. Every node does so, at each poll. */
export class Rescuer {
  readonly rescue: () => Promise<void>;
  /** By the monotonic clock. Silence proves nothing until the others have had time to be heard. */
  #judgesFrom = Infinity;

  constructor({ store, events, log, lease, shared }: Parts & { lease: Lease; shared: boolean }) {
    let hasLooked = false;
    this.rescue = coalesce(log, "rescue the jobs of dead nodes", async () => {
      // A node that has its database to itself can find only the jobs of its last life.
      if (hasLooked && !shared) return;
      const silence = performance.now() >= this.#judgesFrom && lease.left() > 0 ? DEAD_AFTER : FOR_EVER;
      const jobs = await store.rescue(lease.id, shared ? silence : null);
      hasLooked = true;
      if (jobs > 0) log.warn({ jobs }, "handed back the jobs of a node that is gone");
    });
    events.on("poll", this.rescue);
  }

  started(): void {
    this.#judgesFrom = performance.now() + SETTLE_AFTER_START;
  }

  /** This node was out of touch, and so may the others have been. They still have outcomes to send. */
  cameBack(): void {
    this.#judgesFrom = performance.now() + DEAD_AFTER;
  }
}
