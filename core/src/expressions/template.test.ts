import { expect, test } from "vitest";
import { compile, evaluate } from "./expression.ts";
import { fillSlots, slotsIn } from "./template.ts";

const filled = (template, scope, changed = template) =>
  fillSlots(changed, slotsIn(template), (text) => evaluate(text, scope));

test("strings that begin with = are evaluated at any depth, and == begins a text", async () => {
  const template = { a: "=n + 1", b: ["x", { c: "=list" }], d: "==n", e: "n = 1" };
  expect(await filled(template, { n: 1, list: [7] })).toEqual({ a: 2, b: ["x", { c: [7] }], d: "=n", e: "n = 1" });
  expect(await filled("=n", { n: 10n ** 20n })).toBe(10n ** 20n);
});

test("an expression that matches nothing leaves its field out, and its place in a list null", async () => {
  expect(await filled({ a: "=none", b: ["=none", 1] }, {})).toEqual({ b: [null, 1] });
});

test("data is never taken for an expression", async () => {
  expect(await filled({ a: "=text" }, { text: "=1+1" })).toEqual({ a: "=1+1" });
  expect(await filled({ a: "=1" }, {}, { a: "=2", b: "=3" })).toEqual({ a: "=2", b: "=3" });
});

test("a fault is an Error that says where it is, and endless recursion is one", async () => {
  expect(() => compile("=1 + )")).toThrow(/at character 6/);
  await expect(evaluate("=($f := function($n) { 1 + $f($n) }; $f(1))", {})).rejects.toThrow(/Stack overflow/);
});
