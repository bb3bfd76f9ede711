import { formatConformance } from "@millrace/sdk/testing";
import { describe, expect, test } from "vitest";
import { tryFormat } from "../../../test/support/formats.ts";

const { format, values, refusal, text, write } = tryFormat("x12");

const input = `ISA*00*          *00*          *ZZ*SHOP           *ZZ*MILL           *240315*1020*^*00501*000000077*0*P*>~
GS*PO*SHOP*MILL*20240315*1020*1*X*005010~
ST*850*0001~
BEG*00*SA*PO1~
N1*ST*Müller~
N4*Bonn~
PO1*1*2*EA>1^BX*1.5~
PID*F****Bolt~
PO1*2*10~
CTT*2~
SE*9*0001~
GE*1*1~
IEA*1*000000077~
`;
const parties = { sender: "SHOP", receiver: "MILL", time: "1020" };
const order = {
  interchange: {
    ...{ ...parties, e1: "00", e3: "00", senderQualifier: "ZZ", receiverQualifier: "ZZ", date: "240315" },
    ...{ version: "00501", reference: "000000077", acknowledgment: "0", usage: "P" },
  },
  group: { ...parties, type: "PO", date: "20240315", reference: "1", agency: "X", version: "005010" },
  type: "850",
  reference: "0001",
  BEG: [{ position: 2, e1: "00", e2: "SA", e3: "PO1" }],
  N1: [{ position: 3, e1: "ST", e2: "Müller", N4: [{ position: 4, e1: "Bonn" }] }],
  PO1: [
    {
      ...{ position: 5, e1: "1", e2: "2", e3: "EA", e3_2: "1", e3r2: "BX", e4: "1.5" },
      PID: [{ position: 6, e1: "F", e5: "Bolt" }],
    },
    { position: 7, e1: "2", e2: "10" },
  ],
  CTT: [{ position: 8, e1: "2" }],
};

describe("conformance", () => {
  const other = { ...order, group: { ...order.group, reference: "2" } };
  const samples = [
    { name: "an order", input, records: [order] },
    {
      name: "two groups",
      records: [order, order, other],
      writeOptions: { delimiters: { element: "|", segment: "\n" } },
    },
  ];
  for (const { name, run } of formatConformance(format, samples)) test(name, run);
});

test.each(
  Object.entries({
    "one line": input.replaceAll("\n", ""),
    "line ends for terminators": input.replaceAll("~\n", "\r\n").trim(),
    "lines wrapped at 80": input.replaceAll("\n", "").replace(/.{80}/g, "$&\n"),
    "an ISA that is not padded": input.replace(/ +/g, ""),
  }),
)("an interchange with %s gives the same order", async (_, variant) => {
  expect(await values(variant)).toEqual([order]);
});

test("each interchange of a file has its own delimiters", async () => {
  expect(await values(input + input.replaceAll("*", "|").replaceAll("~", "!"))).toEqual([order, order]);
});

test("a trailer that disagrees with its header is refused, unless that is allowed", async () => {
  const faulty = input.replace("GE*1*1", "GE*1*2");
  expect(await refusal(faulty)).toMatch(/^line 12: the reference "2" in GE differs from "1" in GS.*checkReferences/);
  expect(await values(faulty, { checkReferences: false })).toEqual([order]);
});

test("what was read is written as it was", async () => {
  expect(await text([order])).toBe(input);
});

test("a mapped record gets an ISA of 106 characters, and the group of its type", async () => {
  const written = await text([{ BIG: { e2: "A^B" } }], { type: "810", interchange: { sender: "A", receiver: "B" } });
  const [isa, ...others] = written.split("\n");
  expect(isa).toMatch(/^(?=.{106}$)ISA.*\*U\*00401\*\d{9}\*0\*P\*>~$/);
  expect(others.join("")).toMatch(
    /^GS\*IN\*A\*B\*\d{8}\*\d{4}\*1\*X\*004010~ST\*810\*0001~BIG\*\*A\^B~SE\*3\*0001~GE\*1\*1~IEA/,
  );
});

test("a value with a delimiter, or an id too long for ISA, is refused", async () => {
  await expect(write([{ ...order, MSG: { e1: "a~IEA" } }])).rejects.toThrow(/MSG.e1 has the delimiter "~"/);
  await expect(write([order], { interchange: { sender: "x".repeat(16) } })).rejects.toThrow(/its 15 characters/);
});
