import { LongDecimal } from "@millrace/sdk/json";
import fc from "fast-check";
import { expect, test } from "vitest";
import { plainDigits } from "./number.ts";
import { readValue } from "./read.ts";

const number = (text, options?) => readValue(text, { name: "n", type: "number", ...options });
const date = (text, options?) => readValue(text, { name: "d", type: "date", ...options });

test.each([
  [-1234.5, ["-1234.50", "-1234,5", "-1,234.5", "-1.234,5", "-1\u00a0234,5", "-1'234.5", "1234.5-", "(1234.5)"]],
  [-1234.5, ["−1234.5", "-1.2345E+3", "-１２３４．５", " -0001234.5 "]],
  [1234567, ["1,234,567", "1.234.567", "12,34,567", "+1234567", "1234567.0"]],
  [0.125, ["0.125", "0,125", ".125"]],
  [1234.567, ["1234.567", "1234,567"]],
  [0, ["-0.00"]],
  [null, ["", " "]],
  [12345678901234567890n, ["12345678901234567890", "12.345.678.901.234.567.890"]],
  [new LongDecimal("1234567890.1234567890123"), ["1234567890,1234567890123"]],
])("the number %s is read as people write it", (expected, spellings) => {
  for (const text of spellings) expect(number(text), text).toStrictEqual(expected);
});

test("a number that can be read two ways is refused until its mark is named", () => {
  expect(() => number("1,234")).toThrow('field "n": "1,234" may be 1234 or 1.234. Set decimal to "." or ","');
  expect(() => number("1.234")).toThrow(/may be/);
  expect([number("1,234", { decimal: "," }), number("1,234", { decimal: "." })]).toEqual([1.234, 1234]);
  expect(() => number("12.5", { decimal: "," })).toThrow(/not a number with the decimal mark ","/);
  expect(number(1.234, { decimal: "," })).toBe(1.234);
});

test.each(["NaN", "12 kg", "$5", "1,23,4", "1.2.3", "0x10", "2²", "-", ".", "--1", "(-1)", "1 2", "1e999"])(
  "%s is refused as a number",
  (text) => expect(() => number(text)).toThrow(/^field "n": /),
);

test("a scale implies the decimal places of a number that has no mark", () => {
  expect(["0001250", "5-", "12.5"].map((text) => number(text, { scale: 2 }))).toEqual([12.5, -0.05, 12.5]);
});

test("any double is written with no exponent, and read back the same", () => {
  fc.assert(
    fc.property(fc.double({ noNaN: true, min: -1e15, max: 1e15 }), (double) => {
      expect(plainDigits(double)).toMatch(/^-?\d+(\.\d+)?$/);
      expect(number(plainDigits(double), { decimal: "." })).toBe(double + 0);
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(plainDigits(1.5e21)).toBe("1500000000000000000000");
});

test.each([
  ...["2024-03-15", "2024/3/15", "20240315", "15.03.2024", "15. 3. 2024", "15/03/2024", "3/15/2024", "15-03-2024"],
  ...["15 Mar 2024", "15-MAR-2024", "March 15th, 2024", "15. März 2024", "15 mars 2024", "2024-03-15 00:00:00"],
])("%s is 15 March 2024", (text) => expect(date(text)).toBe("2024-03-15"));

test("a date that can be read two ways is refused until its order is named", () => {
  expect(() => date("01/02/2024")).toThrow(/may be 2024-02-01 or 2024-01-02. Set dateOrder/);
  expect(() => date("24-02-01")).toThrow(/no year of four digits. Set dateOrder/);
  expect(["dmy", "mdy", "ymd"].map((dateOrder) => date("01/02/03", { dateOrder }))).toEqual([
    "2003-02-01",
    "2003-01-02",
    "2001-02-03",
  ]);
  expect([date("02/02/2024"), date("01.02.2024"), date("311299", { dateOrder: "dmy" })]).toEqual([
    "2024-02-02",
    "2024-02-01",
    "1999-12-31",
  ]);
  expect(() => date("3/15/2024", { dateOrder: "dmy" })).toThrow(/not a date in the order dmy/);
});

test.each([
  ["2023-02-29", /not a date/],
  ["31.04.2024", /not a date/],
  ["1 Jui 2024", /not a date/],
  ["45366", /spreadsheet/],
  ["2024-03-15 10:00", /datetime/],
])("%s is refused as a date", (text, message) => expect(() => date(text)).toThrow(message));

test("a datetime keeps its time, and its zone if it has one", () => {
  const spellings = ["3/15/2024 12:05 am", "15.03.2024, 9:05:07", "2024-03-15T21:05:07.25+0530", "202403152105"];
  expect(spellings.map((text) => date(text, { type: "datetime" }))).toEqual([
    "2024-03-15T00:05:00",
    "2024-03-15T09:05:07",
    "2024-03-15T21:05:07.25+05:30",
    "2024-03-15T21:05:00",
  ]);
  expect(() => date("2024-03-15 25:00", { type: "datetime" })).toThrow(/does not exist/);
});
