import { expect, test } from "vitest";
import { applyOrder } from "./apply-order.ts";

test("documents go kind by kind, each after those that it needs, and a cycle leaves none out", () => {
  const kinds = [{ name: "queue" }, { name: "flow", needs: (spec) => spec }];
  const flow = (name, ...spec) => ({ kind: "flow", name, spec });
  const documents = [
    flow("a", "b", "absent"),
    flow("b", "c"),
    { kind: "queue", name: "c" },
    flow("c"),
    flow("x", "y"),
    flow("y", "x"),
  ];
  expect(applyOrder(kinds, documents)).toEqual([2, 3, 1, 0, 5, 4]);
});
