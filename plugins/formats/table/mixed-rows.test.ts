import { formatConformance } from "@millrace/sdk/testing";
import { describe, expect, test } from "vitest";
import { endless, formats, tryFormat } from "../../../test/support/formats.ts";

const { read, values, refusal, text } = tryFormat("csv");

const column = (name, type = "text") => ({ name, type });
const recordTypes = [
  { code: "F", role: "fileHeader", columns: [column("from")] },
  { code: "H", role: "header", columns: [column("no"), column("day", "date")] },
  { code: "L", role: "line", columns: [column("sku"), column("qty", "number")] },
  { code: "LN", role: "line", name: "notes", under: "L", columns: [column("text")] },
  { code: "T", role: "trailer", required: true, columns: [column("sum", "number")] },
  { code: "Z", role: "fileTrailer", columns: [column("records", "number")] },
];
const input = "F,shop\r\nH,01,2024-03-15\r\nL,a,2\r\nLN,red\r\nL,b,1.5\r\nT,3.5\r\nH,02,2024-03-16\r\nT,0\r\nZ,2\r\n";
const fileHeader = { from: "shop" };
const lines = [
  { sku: "a", qty: 2, notes: [{ text: "red" }] },
  { sku: "b", qty: 1.5, notes: [] },
];
const records = [
  { no: "01", day: "2024-03-15", fileHeader, lines, trailer: { sum: 3.5 } },
  { no: "02", day: "2024-03-16", fileHeader, lines: [], trailer: { sum: 0 } },
];

const withWidths = recordTypes.map((type) => ({
  ...type,
  columns: type.columns.map((one) => ({ ...one, width: 10 })),
}));

describe.each([
  ["csv", { recordTypes }],
  ["csv", { recordTypes, codeAt: 2 }],
  ["xlsx", { recordTypes }],
  ["fixed-width", { recordTypes: withWidths }],
  ["fixed-width", { recordTypes: withWidths, codeAt: 11 }],
])("%s (%#)", (format, options) => {
  const samples = [{ name: "orders with lines", records, readOptions: options, writeOptions: options }];
  for (const { name, run } of formatConformance(formats[format], samples)) test(name, run);
});

test("mixed rows become orders with lines, and orders become those rows", async () => {
  expect(await values(input, { recordTypes })).toEqual(records);
  expect(await values(input.replaceAll(",", ";"), { recordTypes })).toEqual(records);
  expect(await text(records, { recordTypes })).toBe(input);
});

test("a fault in a line is the whole order's, and the next order is read", async () => {
  expect(await read(input.replace("b,1.5", "b,many"), { recordTypes })).toMatchObject([
    {
      line: 2,
      fault: 'on line 5, field "qty": "many" is not a number',
      content: "H,01,2024-03-15\nL,a,2\nLN,red\nL,b,many\nT,3.5",
    },
    { line: 7, value: records[1] },
  ]);
});

test.each([
  ["an unknown code", ["LN,red", "X,red"], /^line 2: on line 4, the row's code "X" is unknown/],
  ["a missing trailer", ["T,3.5\r\n", ""], /^line 2: .*no row "T"/],
  ["a line with no header", ["F,shop", "L,x,1"], /^line 1: .*no header row before it/],
  ["a note with no line", ["L,a,2\r\n", ""], /^line 2: .*no row "L" before it/],
])("%s is a fault", async (_, [from, to], fault) => {
  expect((await values(input.replace(from, to), { recordTypes }))[0]).toMatch(fault);
});

test("a file without its trailer is refused", async () => {
  expect(await refusal(input.replace("Z,2", ""), { recordTypes })).toMatch(/^line 8: .*cut short/);
});

test("an endless order is refused", async () => {
  const wide = [recordTypes[1], { code: "L", role: "line" }];
  expect(await refusal(endless("H,1,\n", `L${",".repeat(254)}\n`), { recordTypes: wide })).toMatch(/1000000 cells/);
});

test("record types that cannot work are refused in the options", async () => {
  await expect(read("", { recordTypes: [recordTypes[2]] })).rejects.toThrow(/role header/);
  await expect(read("", { recordTypes: [recordTypes[1], recordTypes[3]] })).rejects.toThrow(/"LN" under "L"/);
});
