import type { EventBus } from "./events.ts";

/** While a node is held it starts no jobs and no rules, and its running jobs end as they will. */
export class Hold {
  readonly #events: EventBus;
  #held = false;
  /** Tells one hold from the next, so that what a node said under the last is not taken for this one. */
  mark = 0;

  constructor(events: EventBus) {
    this.#events = events;
  }

  get held(): boolean {
    return this.#held;
  }

  set(held: boolean, mark = 0): void {
    this.mark = mark;
    if (held === this.#held) return;
    this.#held = held;
    this.#events.emit("hold", held);
  }
}
