import { parseExactJson } from "@millrace/sdk/json";
import fc from "fast-check";
import { expect, test } from "vitest";
import { tryFormat, workbook } from "../support/formats.ts";
import { attempt, longTexts, seeded, textsNear } from "./texts.ts";

const fewer = { ...seeded, numRuns: seeded.numRuns / 3 };
const typed = [
  { name: "n", type: "number" },
  { name: "d", type: "datetime" },
];
const recordTypes = [
  { code: "H", role: "header", columns: typed },
  { code: "L", role: "line", columns: ["a"] },
  { code: "T", role: "trailer" },
];
const CELLS = [",", ";", '"', '""', "\r\n", "1", "-", ".", "/", "e", "sep=", "Total", "H", "L"];
const JSONS = ["[", "]", "{", "}", ",", ":", '"', '\\"', "1", ".", "e", '"a"', "null"];
const SEGMENTS = ["'", "+", ":", "?", "*", "~", ">", "UNA", "UNB", "UNH", "UNT", "UNZ", "LIN", "ISA", "ST", "SE", "1"];
const ISA = "ISA*00**00**ZZ*A*ZZ*B*240315*1020*^*00501*7*0*P*>~";

const readers = [
  ["csv", {}, ['T\n\na,b\n1,"x\n""y"""\n', "sep=;\r\na;b\r\n1,5;2\r\n"], CELLS],
  ["csv", { columns: typed }, ['n,d\n"-1.234,5",15 Mar 2024 10:20\n'], CELLS],
  ["csv", { recordTypes }, ["H,1,2024-03-15\nL,a\nT\n"], CELLS],
  ["fixed-width", { columns: typed.map((one) => ({ ...one, width: 8 })) }, ["   -12.520240315\n"], CELLS],
  ["json", { path: "a" }, ['{"b":"[","a":[1,{"c":[2]}]}'], JSONS],
  ["ndjson", {}, ['{"a":1}\n[2]\n'], JSONS],
  ["xml", { record: "a" }, ['<r><a b="1">x<c>&lt;</c></a></r>'], ["<a>", "</a>", "<a/>", "<", "&", ";", "<!--", "]]>"]],
  ["edifact", {}, ["UNA:+.? 'UNB+UNOC:3+A+B+1:2+7'UNH+1+ORDERS'LIN+1'QTY+21:2?+'UNT+4+1'UNZ+1+7'"], SEGMENTS],
  ["x12", {}, [`${ISA}GS*PO*A*B*1*2*3~ST*850*1~PO1*1*2>3~SE*3*1~GE*1*3~IEA*1*7~`], SEGMENTS],
];

/** Anything but a data error is thrown on. */
const outcome = (name, input, options?) =>
  tryFormat(name)
    .read(input, options)
    .catch((error) => (error.name === "DataError" ? "refused" : Promise.reject(error)));

test.each(readers)(
  "%s gives records or a data error, and the same wherever its chunks end (%#)",
  async (name, options, examples, pieces) => {
    expect(await outcome(name, examples[0], options)).toContainEqual({
      line: expect.any(Number),
      value: expect.anything(),
    });
    await fc.assert(
      fc.asyncProperty(textsNear(examples, pieces), fc.nat(), async (text, place) => {
        // The blank lines take the text past the start, which readers gather before they begin.
        const bytes = Buffer.from("\n".repeat(name === "xml" || name === "edifact" ? 1024 : 0) + text);
        const at = bytes.length - (place % (text.length + 1));
        const chunks = [bytes.subarray(0, at), bytes.subarray(at)];
        expect(await outcome(name, chunks, options)).toEqual(await outcome(name, bytes, options));
      }),
      fewer,
    );
    for (const text of longTexts(examples, pieces, 100_000)) await outcome(name, text, options);
  },
);

test("json takes just what JSON.parse takes, and reads it the same", async () => {
  await fc.assert(
    fc.asyncProperty(textsNear(['[1, {"a":["]"]}, "\\\\", []]', '{"a":[1]}', "[ ]"], JSONS), async (text) => {
      const { value, error } = attempt(() => parseExactJson(String(Buffer.from(text))));
      const found = await outcome("json", text);
      if (error) expect(found).toBe("refused");
      else expect(found.map((record) => record.value)).toEqual(Array.isArray(value) ? value : [value]);
    }),
    seeded,
  );
});

test("xlsx gives records or a data error, for an odd sheet and for a damaged file", async () => {
  const sheet = '<row r="1"><c r="A1" t="s"><v>0</v></c></row><row><c s="1"><f>1</f><v>45366.5</v></c></row>';
  const book = (rows) => workbook({ rows }, { texts: "<si><t>a</t></si>" });
  const pieces = ["<row>", "</row>", "<c/>", "ZZZZ", "9", "-", "e", ".", ' t="b"', ' s="2"'];
  const damaged = fc.tuple(fc.nat(), fc.nat(255)).map(([place, byte]) => {
    const bytes = book(sheet);
    return bytes.fill(byte, place % bytes.length, (place % bytes.length) + 1);
  });
  await fc.assert(
    fc.asyncProperty(fc.oneof(textsNear([sheet], pieces).map(book), damaged), async (bytes) => {
      expect(await outcome("xlsx", bytes)).toSatisfy((found) => found === "refused" || Array.isArray(found));
    }),
    fewer,
  );
});

const cell = fc.string({ unit: fc.constantFrom(..."a1 ,;|\t\"'\r\n<&?+:*_ü😀", "_x0041_"), maxLength: 8 });
const rows = fc.array(fc.record({ id: fc.constant("x"), a: cell, b: cell }, { noNullPrototype: true }), {
  maxLength: 5,
});
const texts = ["id", "a", "b"].map((name) => ({ name, type: "text" }));

test.each([
  ["csv", { escapeFormulas: false }, {}],
  ["csv", { escapeFormulas: false, delimiter: "\t" }, {}],
  ["csv", { escapeFormulas: false, delimiter: ";" }, {}],
  ["xml", {}, { record: "record" }],
  ["xlsx", { columns: texts }, { trim: false }],
])("any text survives a round trip through %s (%#)", async (name, writeOptions, readOptions) => {
  const { write, values } = tryFormat(name);
  await fc.assert(
    fc.asyncProperty(rows, async (records) => {
      expect(await values(await write(records, writeOptions), readOptions)).toEqual(records);
    }),
    fewer,
  );
});
