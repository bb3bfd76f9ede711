import type { Pace } from "../runner/messages.ts";
import type { EventBus } from "./events.ts";

/** Whether this node is throttled, as a feature has decided. */
export class Pacing {
  readonly #events: EventBus;
  #pace: Pace | null = null;
  /** It lets other nodes have the first pick of new jobs. */
  takesWorkLast = false;

  constructor(events: EventBus) {
    this.#events = events;
  }

  get pace(): Pace | null {
    return this.#pace;
  }

  set(pace: Pace | null): void {
    if (JSON.stringify(pace) === JSON.stringify(this.#pace)) return;
    this.#pace = pace;
    this.#events.emit("pace");
  }
}
