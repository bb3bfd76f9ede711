import { exactNumber, stringifyJson } from "@millrace/sdk/json";
import fc from "fast-check";
import jsonata from "jsonata";
import { expect, test } from "vitest";
import { objectTree } from "../../field-tree.ts";
import { expressionOf } from "./expression.ts";
import { builderOf } from "./fields.ts";
import { UNSURE } from "./quick.ts";

const codes = { units: { a: "one", 1: 2 } };
const evaluate = (text, record) => expressionOf(text, "f", codes).evaluate(record);

/** Both ways must agree wherever the quick one knows. */
async function mapped(fields, record) {
  const { quick, build } = builderOf(objectTree(fields), codes);
  const built = await build(record, { variables: { record }, pause: () => undefined });
  if (quick && quick(record) !== UNSURE) expect(quick(record)).toEqual(built);
  return built;
}

test("a quick function gives what JSONata gives, whenever it gives anything", async () => {
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("a", "b", "a", "b", "c.a", "a[0]", "2", "-0.5", "'a'", "'1'", "true", "null"),
      fc
        .tuple(tie("expression"), fc.constantFrom(..."+ - * / = != < >= & and or".split(" ")), tie("expression"))
        .map((parts) => `(${parts.join(" ")})`),
      fc
        .tuple(fc.constantFrom("number", "string", "uppercase"), tie("expression"))
        .map(([name, of]) => `$${name}(${of})`),
      fc.tuple(tie("expression"), tie("expression")).map(([a, b]) => `(${a} = ${b} ? ${a} : ${b})`),
    ),
  }));
  const value = fc.constantFrom("007", "-1.50", "", "ß", " 1", 0, 3, 0.1, 1e15, true, null, [1], [], { a: "x" });
  const record = fc.record({ a: value, b: value, c: value }, { requiredKeys: [] });
  let known = 0;
  const agrees = async (text, given) => {
    const quick = expressionOf(`=${text}`, "f", codes).quick?.(given) ?? UNSURE;
    if (quick === UNSURE) return;
    known++;
    expect(quick).toEqual(await jsonata(text).evaluate(given));
  };
  await fc.assert(fc.asyncProperty(expression, record, agrees), { seed: 8, numRuns: 3000 });
  expect(known).toBeGreaterThan(500);
});

test("a name is a field of that very name, or else a path, and what is not there is left out", async () => {
  const record = { "No.": 1, a: { b: 2 }, list: [{ x: 3 }, { x: 4 }], one: [{ x: 5 }] };
  const fields = { no: "No.", b: "a.b", xs: "list.x", x: "one.x", last: "list.1.x", none: "a.c", own: "constructor" };
  expect(await mapped(fields, record)).toStrictEqual({ no: 1, b: 2, xs: [3, 4], x: 5, last: 4 });
  expect(await mapped({ fixed: [1, null, "==x", "='y'", "none"] }, {})).toEqual({ fixed: [1, null, "=x", "y", null] });
});

test("each makes a list of a list, of one item and of none, and its items see $record and $position", async () => {
  const fields = { l: { each: "line", fields: { n: "=$position", of: "=$record.id", item: "item" } } };
  const item = (n, name) => ({ n, of: 7, item: name });
  expect((await mapped(fields, { id: 7, line: [{ item: "a" }, { item: "b" }] })).l).toEqual([
    item(1, "a"),
    item(2, "b"),
  ]);
  expect((await mapped(fields, { id: 7, line: { item: "a" } })).l).toEqual([item(1, "a")]);
  expect((await mapped(fields, { id: 7 })).l).toEqual([]);
});

test("$code looks a key up as text, and takes a default", async () => {
  expect(await evaluate("=[$code('units', 1), $code('units', 'a'), $code('units', 'z', 0)]", {})).toEqual([
    2,
    "one",
    0,
  ]);
  await expect(evaluate("=$code('units', 'constructor')", {})).rejects.toThrow('has no "constructor"');
});

test("long numbers keep their digits unless they are calculated with, which an integer refuses", async () => {
  const record = { id: "0012345678901234567890", x: exactNumber("0.12345678901234567890123") };
  const kept = await evaluate(
    "={'id': $number(id), 'x': x, 'text': x & '/' & $number(id), 'all': $map([id], $number)}",
    record,
  );
  expect(stringifyJson(kept)).toBe(
    '{"id":12345678901234567890,"x":0.12345678901234567890123,"text":"0.12345678901234567890123/12345678901234567890","all":12345678901234567890}',
  );
  expect(await evaluate("=$round(x * 2, 3)", record)).toBe(0.247);
  await expect(evaluate("=$number(id) + 1", record)).rejects.toThrow("too many digits");
});

test("a division by zero is a fault, and not null", async () => {
  await expect(evaluate("=a / 0", { a: 1 })).rejects.toThrow("divide by zero");
});
