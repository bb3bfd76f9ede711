import fc from "fast-check";
import { expect, test } from "vitest";
import { evaluate } from "../../expressions/expression.ts";
import { readsOf } from "./sight.ts";

test.each([
  ["=item.name & index", ["item", "index"], []],
  ["=$sum(steps.a.output.rows) + steps.`b-2`.output[n > 0].steps.c", ["steps"], ["a", "b-2"]],
  ["=parameters.list.{'v': $, 'w': $$.steps.a.output, 'all': *, 's': $string()}", ["parameters", "steps"], ["a"]],
  ["=$map($.parameters.list, function($v) { $v & item })", ["parameters", "item"], []],
  ["==steps.a", [], []],
])("%s reads no more than it names", (text, roots, steps) => {
  expect(readsOf(text)).toEqual({ roots: new Set(roots), steps: new Set(steps), anyStep: false, everything: false });
});

const WHOLE = {
  parameters: { name: "b", list: [1, 2] },
  steps: { a: { output: [{ n: 1 }, { n: 2 }] }, b: { output: "bee" } },
  item: { output: 5 },
};

// biome-ignore format: a list of samples
const LEAVES = [
  "item", "parameters.list", "steps", "steps.a.output", "steps.b", "steps.*.output", "steps[b].a", "$", "$$", "$.steps.b",
  "$$.steps.a", "*", "**.n", "$keys()", "$string()", "$lookup('item')", "$lookup(steps, parameters.name)", "steps.a.%.b",
  "$eval('steps.b')", "item@$i.steps.b", "steps#$i.b", "steps{'k': b}", "($).item", "$spread()", "steps.'b'",
];
const JOINS = [
  "[A, B]",
  "(A).(B)",
  "(A)[B]",
  "{'x': A, 'y': B}",
  "($v := A; B)",
  "A ? B : item",
  "$map([A], function($v) { B })",
];

test("an expression comes to the same with only what it is said to read", async () => {
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(...LEAVES),
      fc
        .tuple(fc.constantFrom(...JOINS), tie("expression"), tie("expression"))
        .map(([join, a, b]) => join.replace(/A|B/g, (hole) => `(${hole === "A" ? a : b})`)),
    ),
  }));
  const only = (all, kept) => Object.fromEntries(Object.entries(all).filter(([name]) => kept.has(name)));
  const property = fc.asyncProperty(expression, async (text) => {
    const { roots, steps, anyStep, everything } = readsOf(`=${text}`);
    const seen = everything
      ? WHOLE
      : only({ ...WHOLE, steps: anyStep ? WHOLE.steps : only(WHOLE.steps, steps) }, roots);
    const over = (scope) => evaluate(`=${text}`, structuredClone(scope)).catch(({ message }) => message);
    expect(await over(seen)).toEqual(await over(WHOLE));
  });
  await fc.assert(property, { seed: 6, numRuns: 600, examples: LEAVES.map((leaf) => [leaf]) });
});
