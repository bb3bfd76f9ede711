import { randomInt } from "node:crypto";

/** A node's right to hold jobs. Heartbeats renew it; the jobs of a lease that has ended are rescued. */
export class Lease {
  readonly node: string;
  id = 0;
  #until = 0;

  constructor(node: string) {
    this.node = node;
  }

  /** Milliseconds for which no other node will take this one's jobs. */
  left(): number {
    return this.#until - performance.now();
  }

  /** By the monotonic clock. */
  extendTo(until: number): void {
    this.#until = until;
  }

  replace(): void {
    this.id = randomInt(1, 2 ** 48);
    this.#until = 0;
  }
}
