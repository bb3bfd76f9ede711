import type { EventBus } from "./events.ts";

/** While a node is held it starts no jobs and no rules, and its running jobs end as they will. */
export class Hold {
  readonly #events: EventBus;
  #held = false;

  constructor(events: EventBus) {
    this.#events = events;
  }

  get held(): boolean {
    return this.#held;
  }

  set(held: boolean): void {
    if (held === this.#held) return;
    this.#held = held;
    this.#events.emit("hold", held);
  }
}
