import fc from "fast-check";
import { expect, test } from "vitest";
import { fairest } from "./fair-share.ts";

const seeded = { seed: 1, numRuns: 500 };
const idle = { threads: 0, needs: 100, min: 0, max: 100, servedAt: 0 };

function dealOut(shares, threads, full = false) {
  const dealt = structuredClone(shares);
  for (let turn = 1; turn <= threads; turn++) {
    const share = fairest(dealt, full);
    if (share) Object.assign(share, { threads: share.threads + 1, needs: share.needs - 1, servedAt: turn });
  }
  return dealt;
}

const queues = fc.array(
  fc.record({ needs: fc.nat(20), max: fc.integer({ min: 1, max: 20 }) }).map((limits) => ({ ...idle, ...limits })),
  { minLength: 1, maxLength: 8 },
);

test("threads are all dealt, within the queues' needs and limits, and evenly among those that want more", () => {
  fc.assert(
    fc.property(queues, fc.nat(60), (shares, threads) => {
      const usable = shares.map(({ needs, max }) => Math.min(needs, max));
      const got = dealOut(shares, threads).map((share) => share.threads);
      const sum = (numbers) => numbers.reduce((a, b) => a + b);
      expect(sum(got)).toBe(Math.min(threads, sum(usable)));
      for (const [at, count] of got.entries()) {
        expect(count).toBeLessThanOrEqual(usable[at]);
        if (count < usable[at]) expect(count).toBeGreaterThanOrEqual(Math.max(...got) - 1);
      }
    }),
    seeded,
  );
});

test("a queue gets its minimum before others get a second thread", () => {
  expect(dealOut([idle, { ...idle, min: 4 }], 5).map(({ threads }) => threads)).toEqual([1, 4]);
});

test("of equal queues, the one that has waited longest comes first", () => {
  const shares = [5, 2, 9].map((servedAt) => ({ ...idle, servedAt }));
  expect(fairest(shares, false)).toBe(shares[1]);
});

test("a full node gives one thread to a queue that has work and none, whatever its minimum", () => {
  const shares = [
    { ...idle, threads: 1 },
    { ...idle, min: 4 },
    { ...idle, needs: 0 },
  ];
  expect(dealOut(shares, 9, true).map(({ threads }) => threads)).toEqual([1, 1, 0]);
});
