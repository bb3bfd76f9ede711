import { expect, test } from "vitest";
import { withDecimalPoint } from "./decimal-comma.ts";

test("a decimal comma becomes a point", () => {
  expect(["3,5", " -12,90 ", "0,125", "1234,567"].map(withDecimalPoint)).toEqual([
    "3.5",
    "-12.90",
    "0.125",
    "1234.567",
  ]);
});

test("a comma that may separate thousands, or stands in other text, is left alone", () => {
  const texts = ["1,250", "-999,000", "1,250,000", "1.250,5", "=$max([1,2])"];
  expect(texts.map(withDecimalPoint)).toEqual(texts);
});
