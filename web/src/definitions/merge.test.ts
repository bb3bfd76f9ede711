import fc from "fast-check";
import { expect, test } from "vitest";
import { merge, same } from "./merge.ts";

test("changes to different fields both survive, a deletion among them, and only a field that both changed is a clash", () => {
  const clashes = [];
  const merged = merge(
    { a: 1, gone: 1, retry: { x: 1, y: 1 }, list: [1] },
    { a: 2, gone: 1, retry: { x: 2, y: 1 }, list: [1, 2] },
    { a: 2, retry: { x: 1, y: 3 }, list: [1, 3] },
    (clash) => clashes.push(clash) && clash.theirs,
  );
  expect(merged).toEqual({ a: 2, retry: { x: 2, y: 3 }, list: [1, 3] });
  expect(clashes).toEqual([{ field: "list", mine: [1, 2], theirs: [1, 3] }]);
});

test("it makes no difference which of the two saved first", () => {
  const key = fc.constantFrom("a", "b", "__proto__");
  const spec = fc.dictionary(key, fc.oneof(fc.nat(2), fc.dictionary(key, fc.nat(2))));
  fc.assert(
    fc.property(spec, spec, spec, (base, one, other) =>
      same(
        merge(base, one, other, ({ mine }) => mine),
        merge(base, other, one, ({ theirs }) => theirs),
      ),
    ),
    { seed: 1 },
  );
});
