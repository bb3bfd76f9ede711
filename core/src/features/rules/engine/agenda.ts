import type { Job } from "node-schedule";
import type { Clock } from "../../../kernel/clock.ts";

/** When each rule is next to be looked at, with one alarm for the earliest. */
export class Agenda {
  readonly #clock: Clock;
  readonly #ring: () => void;
  readonly #wakes = new Map<string, number>();
  #alarm: Job | null = null;
  #stopped = false;

  constructor(clock: Clock, ring: () => void) {
    this.#clock = clock;
    this.#ring = ring;
  }

  /** An earlier time that was asked for stands. */
  wake(name: string, at: number | null): void {
    if (at !== null && at < (this.#wakes.get(name) ?? Infinity)) this.#wakes.set(name, at);
  }

  /** Removes and gives those whose time has come. */
  takeDue(): string[] {
    const now = this.#clock.now();
    const due: string[] = [];
    for (const [name, at] of this.#wakes) if (at <= now) due.push(name);
    for (const name of due) this.#wakes.delete(name);
    return due;
  }

  /** Timers go by elapsed time, so this is also called now and then, in case the clock was set. */
  async arm(): Promise<void> {
    if (this.#wakes.size === 0) return;
    const { default: schedule } = await import("node-schedule");
    let earliest = Infinity;
    for (const at of this.#wakes.values()) if (at < earliest) earliest = at;
    this.#disarm();
    if (this.#stopped || earliest === Infinity) return;
    const at = Date.now() + earliest - this.#clock.now();
    // It answers null, and not with an error, for a time that has just passed.
    this.#alarm = schedule.scheduleJob(new Date(at), this.#ring);
    if (!this.#alarm) setImmediate(this.#ring);
  }

  stop(): void {
    this.#stopped = true;
    this.#disarm();
  }

  #disarm(): void {
    this.#alarm?.cancel();
    this.#alarm = null;
  }
}
