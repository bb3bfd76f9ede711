import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fingerprint } from "./fingerprint.ts";

// Few and similar parts, so that equal and nearly equal pairs are common.
const text = fc.constantFrom("", "1", "a", '","', "\0", "\ud800", "\ufffd", "__proto__");
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.oneof(text, fc.constantFrom(null, 1, 2n ** 60n, 2n ** 60n + 1n)),
    fc.array(tie("value"), { maxLength: 2 }),
    fc.array(fc.tuple(text, tie("value")), { maxLength: 3 }).map(Object.fromEntries),
  ),
}));

function reordered(given: unknown): unknown {
  if (Array.isArray(given)) return given.map(reordered);
  if (typeof given !== "object" || given === null) return given;
  return Object.fromEntries(
    Object.entries(given)
      .map(([key, item]) => [key, reordered(item)])
      .reverse(),
  );
}

test("the order of keys makes no difference, at any depth", () => {
  fc.assert(
    fc.property(value, (given) => fingerprint(reordered(given)) === fingerprint(given)),
    { seed: 1, numRuns: 1000 },
  );
});

test("two values share a fingerprint exactly if they are equal", () => {
  const holds = (a: unknown, b: unknown): boolean => (fingerprint(a) === fingerprint(b)) === isDeepStrictEqual(a, b);
  fc.assert(fc.property(value, value, holds), { seed: 1, numRuns: 10_000 });
});

test("an undefined field counts as absent, and a null one does not", () => {
  expect(fingerprint({ a: undefined })).toBe(fingerprint({}));
  expect(fingerprint({ a: null })).not.toBe(fingerprint({}));
});
