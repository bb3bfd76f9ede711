import { randomInt } from "node:crypto";

/** A node stops its own jobs this long after it sent its last heartbeat that arrived: well before anyone rescues them. */
export const LEASE_LASTS = 10_000;

/** A node's right to hold jobs. Heartbeats renew it; the jobs of a lease that has ended are rescued. */
export class Lease {
  readonly node: string;
  id = 0;
  #until = 0;

  constructor(node: string) {
    this.node = node;
  }

  /** Milliseconds for which the node may go on running jobs. */
  left(): number {
    return this.#until - performance.now();
  }

  /** By the monotonic clock, which a change of the machine's time does not move. */
  extendTo(until: number): void {
    this.#until = until;
  }

  replace(): void {
    this.id = randomInt(1, 2 ** 48);
    this.#until = 0;
  }
}
