import { expect, test } from "vitest";
import { NOTHING, Ring, together } from "./ring.ts";

const period = (index, figures) => ({
  from: index * 5000,
  to: (index + 1) * 5000,
  all: { ...NOTHING, ...figures },
  queues: new Map([["a", { ...NOTHING, ...figures }]]),
});

test("a longer period adds up the jobs that ended, and keeps the peak of the rest", () => {
  const [fine, coarse] = [new Ring(600_000), new Ring(3_600_000)];
  for (const [index, backlog] of [1, 9, 2, 0, 0, 0, 4].entries()) {
    const next = period(index, { succeeded: 10, backlog });
    for (const ring of [fine, coarse]) ring.add(next);
  }
  expect(fine.periods.map(({ queues }) => queues.get("a").backlog)).toEqual([1, 9, 2, 0, 0, 0, 4]);
  expect(coarse.periods.map(({ from, to, all, queues }) => [from, to, all.succeeded, queues.get("a").backlog])).toEqual(
    [
      [0, 30_000, 60, 9],
      [30_000, 35_000, 10, 4],
    ],
  );
});

test("a ring stays the same size however long the node runs", () => {
  const ring = new Ring(3_600_000);
  for (let index = 0; index < 10_000; index++) ring.add(period(index, {}));
  expect(ring.periods.length).toBeGreaterThanOrEqual(120);
  expect(ring.periods.length).toBeLessThanOrEqual(122);
});

test("queues' backlogs and threads add up, and their waits do not", () => {
  const queue = { succeeded: 1, broken: 2, backlog: 3, wait: 4, threads: 5 };
  expect(together([queue, queue])).toEqual({ succeeded: 2, broken: 4, backlog: 6, wait: 4, threads: 10 });
});
