import fc from "fast-check";
import { expect, test } from "vitest";
import { IDLE_BEFORE_SHRINK, poolSize } from "./pool-size.ts";

const STEP = 100;
const CORES = 4;
const MAX = 64;

/**
 * A pool under `load(ms)` jobs at once, each of which would use `cpu` of a core. New threads take two steps to start,
 * and the CPU readings are off by up to 10%. The answer is the size at each step.
 */
function simulate(seconds, load, { cpu = 0.01, others = 0, seed = 1 } = {}) {
  const noise = fc.sample(fc.integer({ min: 90, max: 110 }), { seed, numRuns: seconds * 10, unbiased: true });
  let threads = [{ readyAt: 0, usedAt: 0 }];
  let stalled = 0;
  return noise.map((percent, step) => {
    const now = step * STEP;
    const jobs = Math.round(load(now));
    const ready = threads.filter(({ readyAt }) => readyAt <= now);
    const busy = Math.min(jobs, ready.length);
    for (const thread of ready.slice(0, busy)) thread.usedAt = now;
    stalled = jobs > busy ? stalled + STEP : 0;
    const asked = (busy * cpu) / CORES;
    const ownCpu = Math.min(1, ((asked / Math.max(1, asked + others)) * percent) / 100);
    const size = poolSize({
      ...{ size: threads.length, min: 1, max: MAX, cores: CORES, busy, stalled, ownCpu },
      starting: threads.length - ready.length,
      longIdle: ready.filter(({ usedAt }) => now - usedAt >= IDLE_BEFORE_SHRINK).length,
      wanted: jobs - busy,
      owed: 0,
      saturated: Number(jobs > busy),
      machineCpu: Math.min(1, ownCpu + others),
    });
    threads = Array.from(
      { length: size },
      (_, at) => threads[at] ?? { readyAt: now + 2 * STEP, usedAt: now + 2 * STEP },
    );
    return size;
  });
}

/** How often the pool went from growing to shrinking, or back. */
function turns(sizes) {
  const moves = sizes.map((size, at) => Math.sign(size - (sizes[at - 1] ?? size))).filter(Boolean);
  return moves.filter((move, at) => at > 0 && move !== moves[at - 1]).length;
}

const SEEDS = [1, 2, 3, 4, 5];

test("a step in the load is met within a second, with no thread too many", () => {
  const sizes = simulate(30, (ms) => (ms < 5000 ? 0 : 40));
  expect(sizes[49]).toBe(1);
  expect(new Set(sizes.slice(60))).toEqual(new Set([40]));
  expect(Math.max(...sizes)).toBe(40);
});

test("after a burst the pool keeps its threads for 10 s, then returns to its minimum", () => {
  const sizes = simulate(20, (ms) => (ms < 2000 ? 1000 : 0));
  expect([sizes[19], sizes[115], sizes[120], turns(sizes)]).toEqual([MAX, MAX, 1, 1]);
});

test("bursts that come every few seconds do not make it flap", () => {
  expect(turns(simulate(120, (ms) => (ms % 8000 < 1000 ? 30 : 0)))).toBe(0);
});

test("it follows a ramp closely, from below", () => {
  for (const [step, size] of simulate(60, (ms) => 1 + ms / 1000).entries())
    expect([0, 1]).toContain(Math.round(1 + step / 10) - size);
});

test.each([
  [5, 0],
  [60, 3],
])("under a sine of %i s it turns %i times in two minutes", (seconds, expected) => {
  const sizes = simulate(120, (ms) => 20 - 19 * Math.cos((2 * Math.PI * ms) / (seconds * 1000)));
  expect([turns(sizes), Math.max(...sizes)]).toEqual([expected, 39]);
});

test.each(SEEDS)("jobs that only compute get a thread a core, and one more (seed %i)", (seed) => {
  const sizes = simulate(120, () => 1000, { cpu: 1, seed });
  expect([sizes.at(-1), turns(sizes)]).toEqual([CORES + 1, 0]);
});

test.each(SEEDS)("jobs that compute a quarter of the time get about four threads a core (seed %i)", (seed) => {
  const sizes = simulate(120, () => 1000, { cpu: 0.25, seed });
  expect(sizes[10]).toBeGreaterThanOrEqual(3 * CORES);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(4 * CORES);
  expect(turns(sizes)).toBe(0);
});

test("on a machine that others keep busy, it grows for jobs that wait and not for those that compute", () => {
  expect(simulate(10, () => 40, { others: 1 }).at(-1)).toBe(40);
  expect(simulate(10, () => 40, { others: 1, cpu: 1 }).at(-1)).toBe(CORES + 1);
});

test("a queue that is owed a thread gets one past the maximum, but only once none has come free for a while", () => {
  const full = { size: 8, min: 1, max: 8, cores: 2, busy: 8, starting: 0, longIdle: 0, wanted: 5, owed: 1 };
  const sizeAfter = (stalled) => poolSize({ ...full, stalled, saturated: 1, ownCpu: 1, machineCpu: 1 });
  expect([sizeAfter(50), sizeAfter(500)]).toEqual([8, 9]);
});
