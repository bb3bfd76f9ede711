import fc from "fast-check";
import { expect, test } from "vitest";
import { checkNesting, JsonLimitError, LongDecimal, parseExactJson, parseJson, stringifyJson } from "./json.ts";

const seeded = { seed: 1, numRuns: 2000 };
const text = fc.string({
  unit: fc.constantFrom("a", '"', "\\", "\0", "\ud800", "[", "{", "$1", "12345678901234567", "1e999"),
});
const large = fc.bigInt({ min: 2n ** 53n, max: 10n ** 40n });
// JSON.stringify writes -0 as 0.
const double = fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(
      fc.constantFrom(null, true, false),
      text,
      double,
      fc.maxSafeInteger(),
      large,
      large.map((n) => -n),
    ),
    fc.array(tie("value"), { maxLength: 4 }),
    fc
      .array(fc.tuple(fc.oneof(text, fc.constant("__proto__")), tie("value")), { maxLength: 4 })
      .map(Object.fromEntries),
  ),
}));

test("any value is read back as it was written, indented or not", () => {
  fc.assert(
    fc.property(value, fc.constantFrom(undefined, 2), (written, indent) => {
      expect(parseJson(stringifyJson(written, indent))).toEqual(written);
    }),
    seeded,
  );
});

test("any integer keeps every digit", () => {
  fc.assert(
    fc.property(fc.bigInt(), (integer) => {
      expect(stringifyJson(parseJson(`[${integer}]`))).toBe(`[${integer}]`);
    }),
    seeded,
  );
});

test.each([
  ["9007199254740991", 9007199254740991],
  ["9007199254740992", 9007199254740992n],
  ["-9007199254740993", -9007199254740993n],
  ["0.12345678901234567", 0.12345678901234566],
  ["1e20", 1e20],
  ['"\\\\"', "\\"],
  ['["\\\\",9007199254740993,"\\"9007199254740993"]', ["\\", 9007199254740993n, '"9007199254740993']],
])("%s is read as what it says", (json, expected) => {
  expect(parseJson(json)).toEqual(expected);
});

test("a __proto__ key beside a bigint stays a key", () => {
  const read = parseJson('{"__proto__": {"id": 9007199254740993}}') as object;
  expect([Object.keys(read), Object.getPrototypeOf(read)]).toEqual([["__proto__"], Object.prototype]);
});

test("a number that cannot be kept is refused, in reading and in writing", () => {
  expect(() => parseJson("[1e309]")).toThrow(JsonLimitError);
  expect(() => parseJson("9".repeat(1001))).toThrow(JsonLimitError);
  expect(() => stringifyJson(10n ** 1000n)).toThrow(JsonLimitError);
  expect(parseJson(stringifyJson(1n - 10n ** 1000n))).toBe(1n - 10n ** 1000n);
});

test("undefined is written as null, and a cycle is refused", () => {
  expect(stringifyJson(undefined)).toBe("null");
  const cycle: unknown[] = [1n];
  cycle.push(cycle);
  expect(() => stringifyJson(cycle)).toThrow(TypeError);
});

test("nesting counts open brackets outside strings", () => {
  expect(() => checkNesting(`${'{"a":['.repeat(100)}${"]}".repeat(100)}`)).not.toThrow();
  expect(() => checkNesting(`[${"[],".repeat(500)}"\\"${"[".repeat(500)}"]`)).not.toThrow();
  expect(() => checkNesting("[".repeat(201))).toThrow(JsonLimitError);
});

test.each(["0.12345678901234567890123", "-123456789.123456789", "9007199254740993.0", "1e-400"])(
  "the long decimal %s keeps its digits in a record, and is written as a number",
  (digits) => {
    const record = parseExactJson(`{"n":${digits},"text":"${digits}"}`);
    expect(record).toStrictEqual({ n: new LongDecimal(digits), text: digits });
    expect(stringifyJson(record)).toBe(`{"n":${digits},"text":"${digits}"}`);
  },
);

test("a decimal that a double holds is a double, however it is spelled", () => {
  expect(parseExactJson("[12.500000000000000000, 0.30000000000000004, 1e300, 0e-400]")).toEqual([
    12.5, 0.30000000000000004, 1e300, 0,
  ]);
});
