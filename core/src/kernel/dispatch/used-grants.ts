import type { GrantUses } from "../../store/jobs/rate.ts";
import type { Clock } from "../clock.ts";
import type { Definitions } from "../definitions/definitions.ts";
import { type QueueSpec, rateOf } from "../queues/spec.ts";
import type { HeldJob } from "../runners/held-job.ts";

/** Gathers when the jobs of queues with a rate really started, so that the rate holds for starts and not only for claims. */
export class UsedGrants {
  readonly #byQueue = new Map<string, { grantedAt: number; startedAt: number | undefined }[]>();

  /** The job has started, or never will. It counts once. */
  used(job: HeldJob): void {
    const { queue, grantedAt, startedAt } = job;
    if (grantedAt === undefined) return;
    job.grantedAt = undefined;
    const uses = this.#byQueue.get(queue) ?? [];
    uses.push({ grantedAt, startedAt });
    this.#byQueue.set(queue, uses);
  }

  take(queues: Definitions<QueueSpec>, clock: Clock): GrantUses[] {
    const taken: GrantUses[] = [];
    for (const [queue, uses] of this.#byQueue) {
      const spec = queues.find(queue)?.spec;
      const rate = spec && rateOf(spec);
      const dated = uses.map(({ grantedAt, startedAt }) => ({
        grantedAt,
        startedAt: startedAt === undefined ? null : clock.fromLocal(startedAt),
      }));
      if (rate) taken.push({ queue, rate, uses: dated });
    }
    this.#byQueue.clear();
    return taken;
  }
}
