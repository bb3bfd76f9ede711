import { formatConformance } from "@millrace/sdk/testing";
import { describe, expect, test } from "vitest";
import { endless, tryFormat } from "../../../test/support/formats.ts";

const { format, read, values, refusal, text, write } = tryFormat("csv");

const clean = 'No,Name,Price\n00123,Müller,1.50\n00124,"Smith, J",-12.50\n';
const records = [
  { No: "00123", Name: "Müller", Price: "1.50" },
  { No: "00124", Name: "Smith, J", Price: "-12.50" },
];

describe("conformance", () => {
  const odd = [JSON.parse('{"__proto__":"\\"a\\"\\r\\nb","constructor":" x;y|z ","😀":""}')];
  const samples = [
    { name: "plain", input: clean, records },
    { name: "odd cells", records: odd },
    { name: "semicolons", records, writeOptions: { delimiter: ";", bom: true } },
  ];
  for (const { name, run } of formatConformance(format, samples)) test(name, run);
});

describe("reading", () => {
  const semicolons = "No;Name;Price\n00123;Müller;1.50\n00124;Smith, J;-12.50\n";
  test.each(
    Object.entries({
      "a byte-order mark": `\ufeff${clean}`,
      "UTF-16": Buffer.from(`\ufeff${clean}`, "utf16le"),
      semicolons,
      tabs: semicolons.replaceAll(";", "\t"),
      "a sep= line": `sep=#\r\n${semicolons.replaceAll(";", "#")}`,
      CRLF: clean.replaceAll("\n", "\r\n"),
      "mixed line ends": clean.replace("\n", "\r\n").replace("50\n", "50\r"),
      "empty rows": `\n${clean.replaceAll("\n", "\n\n  \n,,\n")}\x1a`,
      "a title": `Orders\n${clean}`,
      "a padded title": `Orders,,\n,,\n${clean}`,
      "a title with a comma": `Orders, March\n\n${clean}`,
      "titles with commas above semicolons": `Orders, March\nBy Jo, Sales\n${semicolons}`,
      "export details": `Exported:,2024-01-31\nBy:,Jo\nRows:,2\nFor:,you\n${clean}`,
      "a delimiter at the end of each row": clean.replaceAll("\n", ",\n"),
      "an empty first column": semicolons.replace(/^(?=.)/gm, ";"),
      "spaces after the delimiters": semicolons.replaceAll(";", " ; "),
    }),
  )("a file with %s gives what the clean file gives", async (_, input) => {
    expect(await values(input)).toEqual(records);
  });

  test("decimal commas and commas in names do not hide the semicolon", async () => {
    expect(await values("Name;Price, net\nx;1,5\ny;2,5")).toEqual([
      { Name: "x", "Price, net": "1,5" },
      { Name: "y", "Price, net": "2,5" },
    ]);
  });

  test("a single column is one, whatever a cell holds", async () => {
    expect(await values("Name\na;b\nc")).toEqual([{ Name: "a;b" }, { Name: "c" }]);
    expect(await values("Name\nSmith, J\nc")).toEqual([expect.stringMatching(/2 cells instead of 1/), { Name: "c" }]);
  });

  test("a row of data is not taken for the header, though it is wider", async () => {
    expect(await values("a,b\nx,y,z\np,q,r")).toEqual([
      expect.stringMatching(/^line 2: .*3 cells instead of 2.*headerRow/),
      expect.stringMatching(/^line 3: /),
    ]);
    expect(await values("a,b\nx,y,z\np,q,r", { headerRow: 2 })).toEqual([{ x: "p", y: "q", z: "r" }]);
  });

  test.each(["a,b\nw,x,y,z", "a,b\n1,2\n\nx,y,z", "a,b\n1,2\nw,x,y,z\np,q,r,s", "a\nx, y, z"])(
    "wider rows at the foot of %j do not make titles of the rows above",
    async (input) => expect((await values(input)).at(-1)).toMatch(/cells instead of/),
  );

  test("a faulty row has its line and its text, and reading goes on", async () => {
    expect(await read('sep=,\r\na,b\r\n"x\r\ny",1\r\n\r\n"2"\r\n3,4')).toEqual([
      { line: 3, value: { a: "x\r\ny", b: "1" } },
      { line: 6, fault: expect.stringMatching(/1 cell instead of 2/), content: '"2"', value: { a: "2" } },
      { line: 7, value: { a: "3", b: "4" } },
    ]);
  });

  test("lines are counted right far into a file", async () => {
    const found = await read(`a,b\n${'1,"ü\nv"\n'.repeat(20_000)}last\n`);
    expect(found).toHaveLength(20_001);
    expect(found.at(-1)).toMatchObject({ line: 40_002, content: "last" });
  });

  test("an inch mark is text, and a quote that is left open swallows no row unnoticed", async () => {
    expect(await values('a,b\n1,5" disk')).toEqual([{ a: "1", b: '5" disk' }]);
    for (const trim of [true, false]) {
      expect(await refusal('a,b\n1,"x\n2,"y"\n', { trim })).toMatch(/^line 2: a quote is left open/);
    }
    expect(await refusal('a,b\n1,2\n3,"x\n4,y\n')).toMatch(/^line 3: a quote is never closed/);
    expect(await values('a,b\n3,"x', { quotes: false })).toEqual([{ a: "3", b: '"x' }]);
  });

  test("no cell is lost to a name that is missing or repeated", async () => {
    expect(await values(",a,a,a_2,,b\n0,1,2,3,4,5")).toEqual([
      { column1: "0", a: "1", a_3: "2", a_2: "3", column5: "4", b: "5" },
    ]);
  });

  test("declared columns are found in any case, order and spacing, and a missing one is named", async () => {
    const columns = ["OrderNo", { name: "Qty", type: "number" }, { name: "Note", optional: true }];
    expect(await values("a,b,c,d\nQTY,order no,x\n2,007,y", { columns })).toEqual([{ Qty: 2, OrderNo: "007", x: "y" }]);
    expect(await refusal("OrderNo,Amount\n1,2", { columns })).toMatch(
      /^line 1: .*no column "Qty", only "OrderNo", "Am/,
    );
  });

  test("a mistake in a column's options is named", async () => {
    await expect(read("", { columns: [{ name: "a", type: "nmber" }] })).rejects.toThrow(/columns.0: type: .*"number"/);
  });

  test("with no header, the columns are those declared, or are numbered", async () => {
    expect(await values("1,2", { header: false })).toEqual([{ column1: "1", column2: "2" }]);
    expect(await values("1,2", { header: false, columns: ["a", "b"] })).toEqual([{ a: "1", b: "2" }]);
  });

  test.each(["Total,2,-11.00", "TOTAL:,EUR,-11.00 €", "Grand total (2 rows),-,11", "Summe,11", "Celkem,x,11 Kč"])(
    "the last row %s, with no gaps, is refused or skipped as one of totals",
    async (row) => {
      expect((await values(clean + row))[2]).toMatch(/^line 4: .*totalsRow/);
      expect(await values(clean + row, { totalsRow: "skip" })).toEqual(records);
    },
  );

  test.each(["Total,Paris,open", "Total Energies,Paris,11"])("the last row %s is a record", async (row) => {
    expect(Object.values((await values(clean + row, { totalsRow: "skip" }))[2])).toEqual(row.split(","));
  });

  test("a last row of totals does not pass for a record", async () => {
    const input = `${clean}Total,,-11.00\n`;
    expect((await values(input))[2]).toMatch(/^line 4: .*totalsRow/);
    expect(await values(input, { totalsRow: "skip" })).toEqual(records);
    expect(await values(input, { totalsRow: "keep" })).toHaveLength(3);
    expect((await values(`${input}1,x,2`))[2]).toEqual({ No: "Total", Name: "", Price: "-11.00" });
  });

  test("a header that would make each small row a large record is refused", async () => {
    expect(await refusal(`a,${"b".repeat(1001)}\n1,2`)).toMatch(/^line 1: .*limit of 1000 characters/);
    expect(await refusal(`${"a,".repeat(16_384)}a\n1`)).toMatch(/^line 1: .*limit of 16384 columns/);
  });

  test.each(["x", ",", '"\n'])("an endless row of %j is refused", async (piece) => {
    const input = piece.length > 1 ? endless('a,b\n1,"', "\n") : endless("a,b\n", piece);
    expect(await refusal(input)).toMatch(/^line 2: a row is past the limit of 4 MB/);
  });
});

describe("writing", () => {
  test("text cannot become a formula, and a negative number stays one", async () => {
    const cells = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "-12.50", "-1,5", -12.5, "+49"];
    const written = await text(
      cells.map((cell) => ({ "=name": cell })),
      { lineEnd: "lf" },
    );
    expect(written).toBe(`'=name\n'=1+1\n'+A1\n'-2+3\n'@SUM(A1)\n' =1\n"'\t1"\n-12.50\n"-1,5"\n-12.5\n+49\n`);
    expect(await text([{ a: "=1" }], { escapeFormulas: false })).toBe("a\r\n=1\r\n");
  });

  test("a field that the first record lacks gets its column", async () => {
    expect(await text([{ a: 1 }, { b: { c: true }, a: null }])).toBe("a,b.c\r\n1,\r\n,true\r\n");
  });

  test("a field that comes too late for a column is refused, not dropped", async () => {
    await expect(write([...Array(1000).fill({ a: 1 }), { b: 2 }])).rejects.toThrow(/record 1001: field "b".*columns/);
  });

  test("a list is refused, or gives a row for each item", async () => {
    const order = { no: "1", lines: [{ sku: "a" }, { sku: "b" }] };
    await expect(write([order])).rejects.toThrow(/"lines".*format.each/);
    expect(await text([order], { each: "lines" })).toBe("no,sku\r\n1,a\r\n1,b\r\n");
  });

  test("declared columns choose, order and spell the values", async () => {
    const columns = [{ name: "day", dateFormat: "DD.MM.YYYY" }, { name: "sum", decimals: 2 }, "tiny"];
    const record = { other: 1, tiny: 1.5e-7, sum: 12.5, day: "2024-01-31" };
    expect(await text([record], { columns, delimiter: ";", decimal: "," })).toBe(
      "day;sum;tiny\r\n31.01.2024;12,50;0,00000015\r\n",
    );
    expect(await text([], { columns })).toBe("day,sum,tiny\r\n");
    await expect(write([{ sum: 0.125 }], { columns })).rejects.toThrow(/more than 2 decimal places/);
  });

  test("a record that the encoding cannot hold is set aside, and leaves no trace", async () => {
    const rejected = [];
    const given = [{ a: "€" }, { a: "Ж", b: 1 }, { a: "ü" }];
    const bytes = await write(given, { encoding: "windows-1252" }, { reject: (...fault) => rejected.push(fault) });
    expect(bytes.toString("latin1")).toBe("a\r\n\x80\r\n\xfc\r\n");
    expect(rejected).toEqual([[1, expect.stringMatching(/"Ж" cannot be written in windows-1252.*format.encoding/)]]);
  });
});
