import { formatConformance } from "@millrace/sdk/testing";
import { describe, expect, test } from "vitest";
import { endless, tryFormat } from "../../../test/support/formats.ts";

const { format, values, refusal, text, write } = tryFormat("fixed-width");

const [no, name, price] = [
  { name: "no", width: 5 },
  { name: "name", width: 8 },
  { name: "price", start: 16, width: 6, type: "number", scale: 2 },
];
const readOptions = { columns: [no, name, price] };
const writeOptions = { columns: [no, name, { ...price, pad: "0" }] };
const input = "00123Müller😀   001250\n00124Li        -00005\n";
const records = [
  { no: "00123", name: "Müller😀", price: 12.5 },
  { no: "00124", name: "Li", price: -0.05 },
];

describe("conformance", () => {
  const samples = [
    { name: "lines", input, records, readOptions, writeOptions },
    {
      name: "no line ends",
      records,
      readOptions: { ...readOptions, lineLength: 21 },
      writeOptions: { ...writeOptions, lineEnd: "none" },
    },
  ];
  for (const { name, run } of formatConformance(format, samples)) test(name, run);
});

test("each field is written in its place, with a sign before its zeros", async () => {
  expect(await text(records, writeOptions)).toBe(input);
});

test("a title, blank lines and dropped spaces at a line's end do no harm", async () => {
  expect(await values(`Prices\r\n\r\n${input}00125Bo`, { ...readOptions, skipLines: 1 })).toEqual([
    ...records,
    { no: "00125", name: "Bo", price: null },
  ]);
});

test("a line that is too long, or ends inside a number, is a faulty record", async () => {
  expect(await values("00124Li         001250\n00124Li        0012\n", readOptions)).toEqual([
    expect.stringMatching(/^line 1: .*past its 21 characters/),
    expect.stringMatching(/^line 2: .*inside the number "price"/),
  ]);
});

test.each([
  [{ name: "Wolfeschlegel" }, /wider than its 8/],
  [{ name: "a\nb" }, /line break/],
  [{ price: 0.125 }, /more than 2 decimal places/],
])("%j is refused, not cut", async (record, fault) => {
  await expect(write([record], writeOptions)).rejects.toThrow(fault);
});

test("a layout that is missing or overlaps is refused", async () => {
  await expect(write([], {})).rejects.toThrow(/needs either columns or recordTypes/);
  await expect(write([], { columns: [no, { ...name, start: 5 }] })).rejects.toThrow(/overlap at position 5/);
});

test("an endless line is refused", async () => {
  expect(await refusal(endless("", "x"), readOptions)).toMatch(/^line 1: a line is past the limit of 4 MB/);
});
