/** A batch holds about this many milliseconds of work. */
export const BATCH_MILLISECONDS = 12;
const LARGEST = 2000;

/** The size of a queue's next batches, after one of `jobs` took `milliseconds`. It shrinks at once and grows by steps. */
export function nextBatchSize(current: number, jobs: number, milliseconds: number): number {
  // Threads read the time in whole milliseconds.
  const fitting = Math.floor((jobs * BATCH_MILLISECONDS) / (milliseconds + 0.5));
  const earned = Math.max(current, jobs * 4);
  // A small batch that was over in no time says nothing against a larger one.
  return Math.max(1, Math.min(LARGEST, earned, milliseconds <= 1 ? Math.max(fitting, current) : fitting));
}
