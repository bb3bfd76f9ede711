import type { Database, Space } from "./database.ts";
import type { Claim, ClaimRequest } from "./jobs/claim.ts";
import type { NewJob } from "./jobs/enqueue.ts";
import { StoreFull } from "./records.ts";
import type { NoticeListener, Weights } from "./store.ts";

/** After a write has failed for lack of room, the outcomes that wait get this long to themselves. */
const FULL_FOR = 1000;
const NO_SPACE: Space = { usable: 0, reserve: 1 };
const NO_CLAIM: Claim = { jobs: [], left: 0 };

interface Call {
  name: string;
  args: unknown[];
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

export const weightOfJobs = (jobs: NewJob[]): number =>
  jobs[0]?.upkeep ? 0 : jobs.reduce((sum, { input }) => sum + Buffer.byteLength(input) + 200, 0);

/**
 * Shares out the last of a disk. New jobs are refused first, and then no more are started, so that what is left records
 * the running ones and lets jobs be removed, which takes a write too.
 */
export class Room {
  readonly #database: Database;
  readonly #listener: NoticeListener;
  readonly #weights: Weights;
  #failedAt = -Infinity;
  /** A write has failed for a lack that cannot be measured, so only one that succeeds shows its end. */
  #inDoubt = false;
  #told = "ok";

  constructor(database: Database, listener: NoticeListener, weights: Weights = {}) {
    this.#weights = { ...weights, enqueue: weightOfJobs };
    this.#database = database;
    this.#listener = listener;
  }

  ranOut(): void {
    this.#failedAt = performance.now();
    this.#inDoubt = true;
    this.#tell("full");
  }

  committed(calls: Call[]): void {
    this.#inDoubt &&= !calls.some(({ name }) => name in this.#weights || name === "finish");
  }

  /** Answers the calls that there is no room for, and gives the others. */
  async sift<Each extends Call>(calls: Each[]): Promise<Each[]> {
    // With any other error, the commit will fail too, and tell its callers.
    const space = await this.#database.space?.().catch((error) => (error instanceof StoreFull ? NO_SPACE : undefined));
    const { usable, reserve } = space ?? { usable: Infinity, reserve: 0 };
    const full = usable < reserve / 2 || performance.now() - this.#failedAt < FULL_FOR;
    if (usable < reserve) this.#inDoubt = false;
    this.#tell(full || this.#inDoubt ? "full" : usable < reserve ? "low" : "ok");
    if (!full && usable === Infinity) return calls;

    let left = full ? -1 : usable - reserve;
    return calls.filter(({ name, args: [first], resolve, reject }) => {
      if (name === "claim" && full && !(first as ClaimRequest).upkeep) return resolve(NO_CLAIM);
      const weight = this.#weights[name]?.(first as never);
      if (!weight) return true;
      // Twice: it is in the write-ahead log before it is in the file.
      const bytes = 2 * weight;
      if (left < 0 || bytes > left + reserve / 4)
        return reject(new StoreFull("the database's disk has too little room left for new jobs"));
      left -= bytes;
      return true;
    });
  }

  #tell(state: "ok" | "low" | "full"): void {
    if (state !== this.#told) this.#listener([{ type: "disk", state }]);
    this.#told = state;
  }
}
