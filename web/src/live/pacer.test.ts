import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createPacer } from "./pacer.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function pace(duration) {
  const began = performance.now();
  const starts = [];
  const pacer = createPacer(() => {
    starts.push(performance.now() - began);
    return new Promise((resolve) => setTimeout(resolve, duration));
  });
  return { pacer, starts };
}

async function flood(pacer, milliseconds) {
  for (let at = 0; at < milliseconds; at += 10) {
    pacer.request();
    await vi.advanceTimersByTimeAsync(10);
  }
}

test("a flood of requests runs the work at once, then once a second, and once after the last", async () => {
  const { pacer, starts } = pace(5);
  await flood(pacer, 2500);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(starts).toEqual([0, 1005, 2010, 3015]);
});

test("slow work rests ten times as long as it took", async () => {
  const { pacer, starts } = pace(400);
  await flood(pacer, 9000);
  expect(starts).toEqual([0, 4400, 8800]);
});

test("hurrying skips the rest, but never overlaps two runs", async () => {
  const { pacer, starts } = pace(50);
  pacer.request();
  pacer.hurry();
  pacer.request();
  await vi.advanceTimersByTimeAsync(200);
  pacer.hurry();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(starts).toEqual([0, 50, 200]);
});

test("a stopped pacer drops what was asked of it", async () => {
  const { pacer, starts } = pace(50);
  pacer.request();
  pacer.hurry();
  pacer.stop();
  await flood(pacer, 5000);
  expect(starts).toEqual([0]);
});
