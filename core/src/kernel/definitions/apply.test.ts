import fc from "fast-check";
import { expect, test } from "vitest";
import { decide } from "./apply.ts";

const situations = fc.record({
  mode: fc.constantFrom("start", "apply", "force"),
  same: fc.boolean(),
  appliedBefore: fc.boolean(),
  edited: fc.boolean(),
});
const seeded = { seed: 1, numRuns: 500 };

test.each([
  ["start", false, false, "write"],
  ["start", false, true, "conflict"],
  ["start", true, false, "kept"],
  ["start", true, true, "kept"],
  ["apply", false, false, "write"],
  ["apply", false, true, "conflict"],
  ["apply", true, false, "write"],
  ["apply", true, true, "kept"],
] as const)(
  "%s, with a text that was applied before (%s) and an edit since (%s), decides: %s",
  (mode, appliedBefore, edited, decision) => {
    expect(decide({ mode, same: false, appliedBefore, edited })).toBe(decision);
  },
);

test("only a file that says what the database says is unchanged", () => {
  fc.assert(
    fc.property(situations, (given) => (decide(given) === "unchanged") === given.same),
    seeded,
  );
});

test("an edit is overwritten exactly if that is forced", () => {
  const overEdits = situations.map((given) => ({ ...given, same: false, edited: true }));
  fc.assert(
    fc.property(overEdits, (given) => (decide(given) === "write") === (given.mode === "force")),
    seeded,
  );
});
