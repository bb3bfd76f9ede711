import { setTimeout } from "node:timers/promises";
import type { ThrottleMode } from "../messages.ts";
import type { Outlet } from "./outlet.ts";

/** A pause looks this often whether the pace has changed. */
const LOOK_EVERY = 50;

export type PauseKind = "phase" | "record";

interface Braked {
  number: number;
  priority: number;
  signal: AbortSignal;
}

/** Slows one attempt while its node is throttled, and tells the node, whose clock for the timeout stops meanwhile. */
export class Brake {
  /** Milliseconds so far. */
  held = 0;
  readonly #job: Braked;
  readonly #mode: ThrottleMode;
  readonly #outlet: Outlet;

  constructor(job: Braked, mode: ThrottleMode, outlet: Outlet) {
    this.#job = job;
    this.#mode = mode;
    this.#outlet = outlet;
  }

  /** Gives nothing unless there is something to wait for, so that a loop over records need not yield. */
  pause(kind: PauseKind): Promise<void> | undefined {
    return this.#delay(kind) > 0 ? this.#wait(kind) : undefined;
  }

  #delay(kind: PauseKind): number {
    const pace = this.#outlet.pace.read();
    if (!pace || this.#mode === "off" || (this.#mode === "system" && !pace.byDefault)) return 0;
    return pace[kind] * (3 - this.#job.priority);
  }

  async #wait(kind: PauseKind): Promise<void> {
    const { number, signal } = this.#job;
    const began = performance.now();
    const left = (): number => began + this.#delay(kind) - performance.now();
    this.#outlet.say(["pause", number, Math.round(this.held), true]);
    try {
      while (left() > 0) await setTimeout(Math.ceil(Math.min(left(), LOOK_EVERY)), undefined, { signal });
    } finally {
      this.held += performance.now() - began;
      this.#outlet.say(["pause", number, Math.round(this.held), false]);
    }
  }
}
