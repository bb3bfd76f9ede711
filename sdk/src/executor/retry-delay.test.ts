import fc from "fast-check";
import { expect, test } from "vitest";
import { QUEUE_DEFAULTS, retryDelay } from "./retry-delay.ts";

test("the default delays double from a minute, and stop growing at a day", () => {
  const policy = { ...QUEUE_DEFAULTS.retry, attempts: 14 };
  const minutes = [1, 2, 3, 11, 12, 13].map((failures) => (retryDelay(policy, failures) as number) / 60_000);
  expect(minutes).toEqual([1, 2, 4, 1024, 1440, 1440]);
});

test("the last attempt has no retry, nor has one past a limit that was lowered", () => {
  expect([2, 3, 9].map((failures) => retryDelay(QUEUE_DEFAULTS.retry, failures))).toEqual([120_000, null, null]);
});

test("for any policy, delays are whole, never shrink and never pass maxDelay", () => {
  const delay = fc.oneof(fc.constant(0), fc.nat());
  const failures = fc.oneof(fc.integer({ min: 1, max: 20 }), fc.integer({ min: 1, max: 999_998 }));
  const holds = (first: number, most: number, factor: number, failure: number): void => {
    const policy = { attempts: 1_000_000, initialDelay: `${first}ms`, maxDelay: `${most}ms`, factor };
    const [now, next] = [retryDelay(policy, failure), retryDelay(policy, failure + 1)] as [number, number];
    expect(Number.isInteger(now)).toBe(true);
    expect(now).toBeGreaterThanOrEqual(Math.min(first, most));
    expect(next).toBeGreaterThanOrEqual(now);
    expect(next).toBeLessThanOrEqual(most);
  };
  fc.assert(fc.property(delay, delay, fc.double({ min: 1, max: 1000, noNaN: true }), failures, holds), {
    seed: 1,
    numRuns: 2000,
  });
});
