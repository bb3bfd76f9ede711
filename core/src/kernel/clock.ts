/** The database's time, which all the nodes of a cluster share whatever their own clocks say. */
export class Clock {
  readonly #local: () => number;
  #offset = 0;

  constructor(local: () => number = Date.now) {
    this.#local = local;
  }

  now(): number {
    return this.fromLocal(this.#local());
  }

  /** An instant that a thread of this machine read. */
  fromLocal(instant: number): number {
    return instant + this.#offset;
  }

  /** Takes the database's time, as read somewhere between `askedAt` (local) and now. */
  correct(databaseTime: number, askedAt: number): void {
    // Moves only as far as it must, so that a slow answer does not shift a clock that is right.
    this.#offset = Math.min(Math.max(this.#offset, databaseTime - this.#local()), databaseTime - askedAt);
  }

  local(): number {
    return this.#local();
  }
}
