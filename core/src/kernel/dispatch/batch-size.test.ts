import fc from "fast-check";
import { expect, test } from "vitest";
import { BATCH_MILLISECONDS, nextBatchSize } from "./batch-size.ts";

const seeded = { seed: 1, numRuns: 500 };
const size = fc.integer({ min: 1, max: 2000 });

test("a size is from 1 to 2000, and grows to at most sixteen times what was measured", () => {
  fc.assert(
    fc.property(size, size, fc.nat(100_000), (current, jobs, milliseconds) => {
      const next = nextBatchSize(current, jobs, milliseconds);
      expect(next).toBeGreaterThanOrEqual(1);
      expect(next).toBeLessThanOrEqual(Math.min(2000, Math.max(current, 16 * jobs)));
    }),
    seeded,
  );
});

test("jobs of a steady length settle at a batch of about its time", () => {
  fc.assert(
    fc.property(size, fc.integer({ min: 10, max: 20_000 }), (start, microseconds) => {
      let jobs = start;
      for (let round = 0; round < 10; round++)
        jobs = nextBatchSize(jobs, jobs, Math.round((jobs * microseconds) / 1000));
      expect((jobs * microseconds) / 1000).toBeGreaterThan(BATCH_MILLISECONDS / 3);
      expect((jobs * microseconds) / 1000).toBeLessThanOrEqual(BATCH_MILLISECONDS);
    }),
    seeded,
  );
});

test("one slow job shrinks the batches at once, and one quick job does not", () => {
  expect([nextBatchSize(2000, 1, 50), nextBatchSize(2000, 1, 0)]).toEqual([1, 2000]);
});
