import { expect, test } from "vitest";
import { parseDuration } from "./duration.ts";

test.each([
  ["250ms", 250],
  ["1.5s", 1500],
  ["5m", 300_000],
  ["2h", 7_200_000],
  ["3d", 259_200_000],
  ["0s", 0],
])("%s is %i ms", (text, milliseconds) => {
  expect(parseDuration(text)).toBe(milliseconds);
});

test.each(["", "5", "-1s", "1 s", "1S", "1M", "1w", "1h30m", "1e3s", ".5s", "1s\n"])("%j is not a duration", (text) => {
  expect(parseDuration(text)).toBeUndefined();
});
