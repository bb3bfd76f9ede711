/** A batch holds about this many milliseconds of work. Its commit and its messages cost about three. */
export const BATCH_MILLISECONDS = 50;
/** A batch that lasts no longer than this has kept to its time. */
export const QUICK_WITHIN = 1.5 * BATCH_MILLISECONDS;
const LARGEST = 2000;

/** The size of a queue's next batches, after one of `jobs` took `milliseconds`. It shrinks at once and grows by steps. */
export function nextBatchSize(current: number, jobs: number, milliseconds: number): number {
  // Threads read the time in whole milliseconds.
  const fitting = Math.floor((jobs * BATCH_MILLISECONDS) / (milliseconds + 0.5));
  const earned = Math.max(current, jobs * 16);
  // A small batch that was over in no time says nothing against a larger one.
  return Math.max(1, Math.min(LARGEST, earned, milliseconds <= 1 ? Math.max(fitting, current) : fitting));
}

export interface Tempo {
  batchSize: number;
  /** The last batch was over in about its time, so the next is worth claiming ahead. */
  quick: boolean;
}

const UNKNOWN: Tempo = { batchSize: 1, quick: false };

export const nextTempo = ({ batchSize }: Tempo, jobs: number, milliseconds: number): Tempo => ({
  batchSize: nextBatchSize(batchSize, jobs, milliseconds),
  quick: milliseconds <= QUICK_WITHIN,
});

/** What has never been measured counts as slow. */
export const slowest = (tempos: (Tempo | undefined)[]): Tempo =>
  tempos.map((tempo) => tempo ?? UNKNOWN).sort((a, b) => a.batchSize - b.batchSize)[0] ?? UNKNOWN;
