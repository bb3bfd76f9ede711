import fc from "fast-check";
import { expect, test } from "vitest";
import { LONGEST_QUERY, PART_LENGTH, partsOf, snippetOf } from "./parts.ts";

test("whatever may be sought lies whole in some part, however the text arrives", async () => {
  const text = Array.from({ length: 9000 }, (_, number) => `${number}😀`).join("");
  const whole = async (cut, part, offset, length) => {
    const parts = [];
    for await (const each of partsOf([text.slice(0, cut), text.slice(cut)])) parts.push(each);
    const sought = text
      .slice(part * PART_LENGTH + offset)
      .slice(0, length)
      .replace(/\p{Cs}/gu, "");
    expect(parts.some((each) => each.includes(sought))).toBe(true);
    expect(parts.every((each) => each.isWellFormed())).toBe(true);
  };
  const near = fc.integer({ min: -LONGEST_QUERY, max: 5 });
  const cases = [fc.nat(text.length), fc.constantFrom(1, 2, 3), near, fc.constantFrom(5, LONGEST_QUERY)];
  await fc.assert(fc.asyncProperty(...cases, whole), { seed: 8, numRuns: 200 });
});

test("a snippet tells where its hit is, and takes no character of the query for a pattern", () => {
  const { snippet, hit } = snippetOf(`${"x".repeat(500)}axb (A.B)${"y".repeat(500)}`, "(a.b)");
  expect([snippet.length, snippet.slice(hit.start, hit.end)]).toEqual([165, "(A.B)"]);
});
