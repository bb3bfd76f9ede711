import fc from "fast-check";
import { expect, test } from "vitest";
import { pack, unpack } from "./columns.ts";

const cell = fc.constantFrom(0, -0, 1, "a", null, undefined, Number.NaN, [1], new Map([[1, 2]]), new Uint8Array(1));
const alike = fc.record(
  { id: fc.nat(), same: fc.constant("x"), cell, inner: fc.record({ cell }) },
  { noNullPrototype: true },
);
const unlike = fc.oneof(
  cell,
  fc.dictionary(fc.constantFrom("id", "same", "cell", "inner", "__proto__"), cell, { noNullPrototype: true }),
);

test("a list of records, or a record that holds one, comes through as it was", () => {
  fc.assert(
    fc.property(fc.array(alike, { minLength: 8 }), (list) => {
      for (const value of [list, { before: 1, list, after: 2 }]) {
        const back = unpack(structuredClone(pack(value)));
        expect(back).toStrictEqual(structuredClone(value));
        expect(JSON.stringify(back)).toBe(JSON.stringify(value));
      }
    }),
    { seed: 1 },
  );
});

test("one item of another shape, at any depth, changes nothing of what arrives", () => {
  fc.assert(
    fc.property(fc.array(alike, { minLength: 8 }), unlike, fc.nat(7), fc.boolean(), (list, odd, at, deep) => {
      const mixed = list.with(at, deep ? { ...list[at], inner: odd } : odd);
      const packed = pack(mixed);
      const back = packed ? unpack(structuredClone(packed)) : structuredClone(mixed);
      expect(back).toStrictEqual(structuredClone(mixed));
      expect(JSON.stringify(back)).toBe(JSON.stringify(mixed));
    }),
    { seed: 2, numRuns: 500 },
  );
});

test("a field named __proto__ stays a field", () => {
  const list = Array.from({ length: 8 }, (_, n) => JSON.parse(`{"__proto__": {"n": ${n}}}`));
  expect(JSON.stringify(unpack(structuredClone(pack(list))))).toBe(JSON.stringify(list));
});
