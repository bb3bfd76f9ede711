import { ENDED, type Stage } from "../../store/records.ts";
import { coalesce } from "../coalesce.ts";
import type { Parts } from "../parts.ts";

/** Lets callers wait for jobs to end. However many wait, one query at a time looks for all. */
export class EndWatch {
  readonly #waiting = new Map<number, Set<() => void>>();
  readonly #look: () => Promise<void>;
  #closed = false;

  constructor({ store, events, log }: Parts) {
    this.#look = coalesce(log, "look for jobs that have ended", async () => {
      if (this.#waiting.size > 0) this.#release(await store.endedAmong([...this.#waiting.keys()]));
    });
    events.on("jobs", ({ stage, ids, count }) => {
      if (this.#waiting.size === 0 || !ENDED.includes(stage as Stage)) return;
      this.#release(ids);
      if (ids.length < count) void this.#look();
    });
    events.on("poll", this.#look);
  }

  /** Resolves once the job has ended, the time is up, the caller has gone or the node stops. */
  until(id: number, milliseconds: number, signal?: AbortSignal): Promise<void> {
    if (this.#closed || signal?.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const waiters = this.#waiting.get(id) ?? new Set();
      const timer = setTimeout(() => done(), milliseconds);
      const done = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", done);
        if (waiters.delete(done) && waiters.size === 0) this.#waiting.delete(id);
        resolve();
      };
      signal?.addEventListener("abort", done);
      this.#waiting.set(id, waiters.add(done));
      void this.#look();
    });
  }

  close(): void {
    this.#closed = true;
    this.#release([...this.#waiting.keys()]);
  }

  #release(ids: number[]): void {
    for (const id of ids) for (const done of this.#waiting.get(id) ?? []) done();
  }
}
