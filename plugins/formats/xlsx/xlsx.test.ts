import { LongDecimal } from "@millrace/sdk/json";
import { formatConformance } from "@millrace/sdk/testing";
import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { endless, tryFormat, workbook } from "../../../test/support/formats.ts";

const { format, values, refusal, write } = tryFormat("xlsx");

const row = (...texts) => `<row>${texts.map((text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`).join("")}</row>`;
const cell = async (xml, extras?) => (await values(workbook({ s: `${row("a")}<row>${xml}</row>` }, extras)))[0];
const sheetOf = (bytes) => Buffer.from(unzipSync(bytes)["xl/worksheets/sheet1.xml"]).toString();

describe("conformance", () => {
  const records = [
    {
      no: "00123",
      text: "<ü> & \v_x0041_\r\n😀",
      sum: -12.5,
      paid: true,
      day: "2024-03-15",
      at: "2024-03-15T10:20:30",
    },
    { no: "", text: "=1+1", sum: 1 / 3, paid: false, day: "1899-01-01", at: "2024-03-15T10:20:30Z" },
  ];
  const columns = ["no", "text", "sum", "paid", { name: "day", type: "date" }, { name: "at", type: "datetime" }];
  const samples = [
    { name: "each type", records, writeOptions: { columns } },
    { name: "no records", records: [] },
  ];
  for (const { name, run } of formatConformance(format, samples)) test(name, run);
});

test.each([
  ["<c><v>0.10000000000000001</v></c>", 0.1],
  ["<c><v>12345678901234567891</v></c>", 12345678901234567891n],
  ["<c><v>1.23456789012345678901</v></c>", new LongDecimal("1.23456789012345678901")],
  ['<c s="1"><v>45366</v></c>', "2024-03-15"],
  ['<c s="1"><v>45366.5</v></c>', "2024-03-15T12:00:00"],
  ['<c s="1"><v>1</v></c>', "1900-01-01"],
  ['<c s="2"><v>0.75</v></c>', "18:00:00"],
  ['<c s="3"><v>123</v></c>', "00123"],
  ['<c s="4"><v>3</v></c>', 3],
  ["<c><f>1+1</f><v>2</v></c>", 2],
])("the cell %s is what it shows", async (xml, a) => expect(await cell(xml)).toStrictEqual({ a }));

test("dates of the 1904 system, and shared texts in several runs, are read", async () => {
  expect(await cell('<c s="1"><v>43904</v></c>', { properties: 'date1904="1"' })).toEqual({ a: "2024-03-15" });
  const texts = "<si><t/></si><si><r><t>Mü</t></r><r><t>ller</t></r><rPh><t>guide</t></rPh></si>";
  expect(await cell('<c t="s"><v>1</v></c>', { texts })).toEqual({ a: "Müller" });
});

test("an error, or a formula that was never calculated, is a faulty record", async () => {
  expect(await cell('<c t="e"><v>#DIV/0!</v></c>')).toMatch(/^line 2: cell A2 has the error "#DIV\/0!"/);
  expect(await cell("<c><f>1+1</f><v/></c>")).toMatch(/^line 2: cell A2 has a formula but no result/);
});

test("a table is found below a title, beside a margin, and behind a sheet of notes", async () => {
  const data = `${row("Orders")}<row/>${row("", "a", "b")}${row("", "x", "y")}${row("", "z")}`;
  const book = workbook({ hidden: row("h", "i") + row("1", "2"), notes: row("Read") + row("me"), data });
  expect(await values(book)).toEqual([
    { a: "x", b: "y" },
    { a: "z", b: "" },
  ]);
  expect(await values(book, { sheet: "Notes" })).toEqual([{ Read: "me" }]);
  expect(await refusal(book, { sheet: "other" })).toMatch(/no sheet "other", only "hidden", "notes", "data"/);
});

test("what is no workbook is refused with its cause", async () => {
  expect(await refusal("a,b\n1,2")).toMatch(/not an .xlsx workbook/);
  expect(await refusal(Buffer.from("d0cf11e0a1b11ae1", "hex"))).toMatch(/old .xls file, or has a password/);
  expect(await refusal(endless("PK", "x"))).toMatch(/limit of 100 MB/);
});

test("a zip bomb is refused, whether it states its size or hides it", async () => {
  const bomb = workbook({ s: " ".repeat(11 * 2 ** 20) });
  expect(await refusal(bomb)).toMatch(/200 times its size/);
  const statedSize = bomb.lastIndexOf("PK\x01\x02", undefined, "latin1") + 24;
  bomb.writeUInt32LE(100, statedSize);
  expect(await refusal(bomb)).toMatch(/damaged: too many bytes/);
});

test("a small sheet that stands for a vast table is refused", async () => {
  const texts = `<si><t>${"x".repeat(1_000_000)}</t></si>`;
  const book = workbook({ s: row("a") + '<row><c t="s"><v>0</v></c></row>'.repeat(1200) }, { texts });
  expect(await refusal(book)).toMatch(/the table is past the limit of 1024 MB/);
});

test("text is never a formula, -12.50 is a number, and what a number would change stays text", async () => {
  const record = { "=a": "=1+1", b: "-12.50", c: "007", d: 12345678901234567891n, e: "1234567890123456" };
  const bytes = await write([record]);
  expect(sheetOf(bytes)).not.toContain("<f>");
  expect(await values(bytes)).toEqual([{ ...record, b: -12.5, d: "12345678901234567891" }]);
  expect(await values(await write([{ b: "1.10" }], { columns: [{ name: "b", type: "text" }] }))).toEqual([
    { b: "1.10" },
  ]);
});

test("text that no cell can hold is refused, not cut", async () => {
  await expect(write([{ a: "x".repeat(32_768) }])).rejects.toThrow(/limit of 32767 characters/);
});
