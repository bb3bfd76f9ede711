import type { ConversionReport, Phase } from "@millrace/sdk/api";
import type { RunningJob } from "../../../runner/thread/job.ts";
import { blankReport } from "../protocol.ts";

/** A job that is quicker shows no progress, and so costs no write. */
const SHOW_EVERY = 200;

/** The phase, counts and timings of one attempt. */
export class Meter {
  readonly counts: ConversionReport["counts"];
  phase: Phase = "receive";
  readonly #job: RunningJob;
  readonly #timings: ConversionReport["timings"];
  readonly #timer: NodeJS.Timeout;
  #since: number;
  #shownAt = performance.now();
  #shown = false;

  /** It goes on from what an earlier attempt has saved. */
  constructor(job: RunningJob, { counts, timings }: ConversionReport = blankReport("receive")) {
    this.#job = job;
    this.counts = counts;
    this.#timings = timings;
    this.#since = this.#now();
    this.#timer = setInterval(() => this.show(), SHOW_EVERY);
  }

  /** The time from here on is that phase's. Answers with the phase before. */
  enter(phase: Phase): Phase {
    const before = this.phase;
    const now = this.#now();
    if (before !== "receive" && before !== "done")
      this.#timings[before] = (this.#timings[before] ?? 0) + now - this.#since;
    this.#since = now;
    this.phase = phase;
    // A busy thread runs no timers.
    if (performance.now() - this.#shownAt > SHOW_EVERY) this.show();
    return before;
  }

  /** As of the last `enter`. */
  report(): ConversionReport {
    const timings = Object.entries(this.#timings).map(([phase, ms]) => [phase, Math.round(ms * 100) / 100]);
    return { phase: this.phase, counts: { ...this.counts }, timings: Object.fromEntries(timings) };
  }

  show(): void {
    this.#shownAt = performance.now();
    this.#shown = true;
    this.#job.progress(this.report());
  }

  /** Leaves the progress as the attempt ended. */
  stop(failed: boolean): void {
    clearInterval(this.#timer);
    this.enter(failed ? this.phase : "done");
    if (failed || this.#shown) this.show();
  }

  #now(): number {
    return performance.now() - this.#job.throttledFor;
  }
}
