import fc from "fast-check";
import { expect, test } from "vitest";
import { firstLineOf, groupByError } from "./error-groups.ts";

const grouped = (...messages) =>
  groupByError(
    messages.map((message, id) => ({ id, activity: "a.b", endedAt: 1, error: JSON.stringify({ message }) })),
  ).map(({ ids, varied }) => [ids.join(), varied]);

test("errors that differ only in numbers and ids are one group, and the largest group comes first", () => {
  expect(grouped("no rate for EUT", "order A-17 is unknown", "order 9f3c-22 is unknown\nat line 2")).toEqual([
    ["1,2", true],
    ["0", false],
  ]);
});

test("HTTP statuses tell errors apart, and other numbers of three digits do not", () => {
  expect(
    grouped("erp answered 503", "erp answered 404", "row 503 is bad", "row 404 is bad").map(([ids]) => ids),
  ).toEqual(["2,3", "0", "1"]);
});

test("wherever an error's JSON is cut, what is read is the start of its message", () => {
  const text = fc.string({ unit: fc.constantFrom("a", '"', "\\", "u", "\0", "\ud800", "ž", '"message":"') });
  fc.assert(
    fc.property(text, text, fc.nat(120), (name, message, length) => {
      const json = JSON.stringify({ name, message });
      expect(message.startsWith(firstLineOf(json.slice(0, length)))).toBe(true);
      expect(firstLineOf(json)).toBe(message);
    }),
    { seed: 1 },
  );
});
