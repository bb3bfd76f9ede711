import { formatConformance } from "@millrace/sdk/testing";
import { describe, expect, test } from "vitest";
import { endless, tryFormat } from "../../../test/support/formats.ts";

const { format, read, values, refusal, text, write } = tryFormat("edifact");

const message = `UNH+1+ORDERS:D:96A:UN'
BGM+220+PO?+1?'??*'
NAD+BY+4000001::9'
RFF+VA:DE1'
LIN+1++A1:SA'
QTY+21:2'
PRI+AAA:1.5'
LIN+2++B2:SA'
QTY+21:10'
UNS+S'
MOA+79:3'
UNT+12+1'
`;
const input = `UNA:+.? '\nUNB+UNOC:3+SHOP:14+MILL+240315:1020+77'\n${message}UNZ+1+77'\n`;
const order = {
  interchange: {
    ...{ syntax: "UNOC", syntaxVersion: "3", sender: "SHOP", senderQualifier: "14", receiver: "MILL" },
    ...{ date: "240315", time: "1020", reference: "77" },
  },
  ...{ reference: "1", type: "ORDERS", version: "D", release: "96A", agency: "UN" },
  BGM: [{ position: 2, e1: "220", e2: "PO+1'?*" }],
  NAD: [{ position: 3, e1: "BY", e2: "4000001", e2_3: "9", RFF: [{ position: 4, e1: "VA", e1_2: "DE1" }] }],
  LIN: [
    {
      ...{ position: 5, e1: "1", e3: "A1", e3_2: "SA" },
      QTY: [{ position: 6, e1: "21", e1_2: "2" }],
      PRI: [{ position: 7, e1: "AAA", e1_2: "1.5" }],
    },
    { position: 8, e1: "2", e3: "B2", e3_2: "SA", QTY: [{ position: 9, e1: "21", e1_2: "10" }] },
  ],
  UNS: [{ position: 10, e1: "S", MOA: [{ position: 11, e1: "79", e1_2: "3" }] }],
};
const two = input.replace(message, message + message).replace("UNZ+1", "UNZ+2");

describe("conformance", () => {
  const other = { ...order, interchange: { ...order.interchange, receiver: "Mühle" } };
  const grouped = { ...order, group: { type: "ORDERS", reference: "5" } };
  const samples = [
    { name: "an order", input, records: [order] },
    { name: "several interchanges", records: [order, order, other, grouped, grouped, order] },
  ];
  for (const { name, run } of formatConformance(format, samples)) test(name, run);
});

test.each(
  Object.entries({
    "no UNA": input.slice(10),
    "one line": input.replaceAll("\n", ""),
    "lines wrapped anywhere": input.replaceAll("\n", "").replace(/.{23}/g, "$&\r\n"),
    "a decimal comma": input.replace(":+.", ":+,").replace("1.5", "1,5"),
    "a byte-order mark and padding": `\ufeff\n${input.replaceAll("\n", " \r\n")}\x1a`,
  }),
)("an interchange with %s gives the same order", async (_, variant) => {
  expect(await values(variant)).toEqual([order]);
});

test("lines are counted across chunks", async () => {
  const bytes = Buffer.from(
    input.replace(message, message.repeat(20)).replace("UNZ+1", "UNZ+20").replaceAll("\n", "\r\n"),
  );
  const found = await read(Array.from(bytes, (byte) => Uint8Array.of(byte)));
  expect(found.map(({ line }) => line)).toEqual(Array.from({ length: 20 }, (_, at) => 3 + at * 12));
});

test("an asterisk parts repetitions only in version 4", async () => {
  const [{ BGM }] = await values(input.slice(10).replace("UNOC:3", "UNOC:4").replace("*", "*x:y"));
  expect(BGM).toEqual([{ position: 2, e1: "220", e2: "PO+1'?", e2r2: "x", e2r2_2: "y" }]);
});

test("the groups can be changed", async () => {
  const [changed] = await values(input, { groups: { NAD: [], LIN: { until: ["PRI", "UNS"] } } });
  expect(Object.keys(changed).slice(6)).toEqual(["BGM", "NAD", "RFF", "LIN", "PRI", "UNS"]);
});

test("a message with a wrong count is a faulty record, and the next is read", async () => {
  const miscounted = two.replace("UNT+12", "UNT+11");
  expect(await read(miscounted)).toMatchObject([
    {
      line: 3,
      fault: expect.stringMatching(/"11", and should be 12.*checkCounts/),
      content: expect.stringMatching(/^UNH/),
    },
    { line: 15, value: order },
  ]);
  expect(await values(miscounted, { checkCounts: false })).toEqual([order, order]);
});

test.each([
  [input.replace("UNZ+1+77'", ""), /no UNZ, so it may be cut short/],
  [input.slice(0, -3), /^line 15: the last segment does not end/],
  [input.replace("UNZ+1", "UNZ+2"), /^line 15: the count in UNZ/],
  [two.replace("UNT+12+1'", ""), /^line 15: UNT is missing before UNH/],
  [input.replace(/UNH.*/, ""), /^line 4: .*in no message/],
  [input + input.replace("UNOC", "UNOW").replace("MILL", "Mühle"), /different character sets/],
  ["UNA++.? 'UNB'", /delimiters .* must differ/],
  [input.replace("SHOP", "x".repeat(1000)), /^line 2: UNB is past the limit/],
  ["a,b", /not EDIFACT/],
  ["", /empty/],
  [endless("UNB+", "x"), /a segment is past the limit of 4 MB/],
  [endless("UNH'", `FTX${"+a".repeat(126)}'`), /1000000 segments and elements/],
])("a faulty interchange is refused with its cause (%#)", async (faulty, cause) => {
  expect(await refusal(faulty)).toMatch(cause);
});

test("what was read is written in its own order, though its tags alternate", async () => {
  const alternating = input.replace("QTY+21:10'", "QTY+21:10'\nFTX+A'\nQTY+1:1'").replace("UNT+12", "UNT+14");
  expect(await text(await values(alternating))).toBe(alternating);
});

test("a mapped record gets its envelope, references and counts", async () => {
  const options = { type: "ORDERS", interchange: { sender: "A", receiver: "B" }, lineEnd: "none" };
  const record = { BGM: { e1: 220 }, LIN: [{ e1: 1, QTY: { e1: 21, e1_2: 2.5 } }, { e1: 2 }] };
  const body = "BGM\\+220'LIN\\+1'QTY\\+21:2.5'LIN\\+2'";
  const messages = [1, 2].map((number) => `UNH\\+${number}\\+ORDERS:D:96A:UN'${body}UNT\\+6\\+${number}'`).join("");
  expect(await text([record, record], options)).toMatch(
    new RegExp(`^UNA:\\+\\.\\? 'UNB\\+UNOC:3\\+A\\+B\\+\\d{6}:\\d{4}\\+(\\d{9})'${messages}UNZ\\+2\\+\\1'$`),
  );
});

test.each([
  [{ ...order, interchange: {} }, /interchange.sender is missing/],
  [{ ...order, total: 3 }, /"total" is no segment/],
  [{ ...order, FTX: { text: "x" } }, /FTX has the field "text"/],
  [{ ...order, FTX: { e4: "Ж" } }, /format.syntax/],
  [{ ...order, FTX: { e4: "a\nb" } }, /line break/],
  [{ ...order, UNZ: {} }, /written for it/],
])("a record that cannot be written is set aside, and is not counted (%#)", async (record, fault) => {
  const rejected = [];
  const bytes = await write([order, record, order], {}, { reject: (...why) => rejected.push(why) });
  expect(rejected).toEqual([[1, expect.stringMatching(fault)]]);
  expect(String(bytes)).toBe(two);
});
