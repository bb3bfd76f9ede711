import { LongDecimal } from "@millrace/sdk/json";
import { formatConformance } from "@millrace/sdk/testing";
import { describe, expect, test } from "vitest";
import { endless, tryFormat } from "../../../test/support/formats.ts";

const json = tryFormat("json");
const ndjson = tryFormat("ndjson");

const records = [
  { id: 12345678901234567890n, rate: new LongDecimal("0.12345678901234567890123"), text: 'ü😀 "],\\' },
  JSON.parse('{"__proto__":{"admin":true}}'),
  [[1], {}],
  null,
];

describe.each([
  ["json", json, { indent: 2 }],
  ["ndjson", ndjson, {}],
])("%s", (_, { format, text }, writeOptions) => {
  const samples = [
    { name: "odd values", records, writeOptions },
    { name: "no records", records: [] },
  ];
  for (const { name, run } of formatConformance(format, samples)) test(name, run);

  test("long numbers are written as numbers, with all their digits", async () => {
    expect(await text([records[0]])).toContain('{"id":12345678901234567890,"rate":0.12345678901234567890123,');
  });
});

describe("json", () => {
  test("an object is one record, and the items of an array have their own lines", async () => {
    expect(await json.read('{"a":[1,2]}')).toEqual([{ line: 1, value: { a: [1, 2] } }]);
    expect((await json.read('[\r\n {"a":\r\n1},\r\n\r\n 2\r\n]')).map(({ line }) => line)).toEqual([2, 5]);
  });

  test("a path leads to the records, past lists and keys that only look like it", async () => {
    const input = '{"orders":[0],"x":{"orders":[0]},"data":{"a":"orders","b":[[0]],"ord\\u0065rs":[1,2],"z":[0]}}';
    expect(await json.values(input, { path: "data.orders" })).toEqual([1, 2]);
    expect(await json.values(input, { path: "x" })).toEqual([{ orders: [0] }]);
    expect(await json.refusal(input, { path: "data.order" })).toMatch(/nothing at "data.order".*parse.path/);
  });

  test.each([
    ["", /empty/],
    ["[1,\n2,\n]", /^line 3: .*comma/],
    ['[1,\n{"a":1\n"b":2}]', /^line 3: it is not valid JSON/],
    ["\n// orders\n[]", /^line 2: the input is not JSON: it has "\/"/],
    ["[1,2", /cut short/],
    ["{}\n{}", /^line 2: .*ndjson/],
    ["[".repeat(201), /200 levels/],
    [`[${"1".repeat(1001)}]`, /1000 digits/],
  ])("faulty JSON is refused with its cause (%#)", async (input, message) => {
    expect(await json.refusal(input)).toMatch(message);
  });

  test("an endless record is refused", async () => {
    expect(await json.refusal(endless('[1,\n"', "x"))).toMatch(/^line 2: a record is past the limit of 32 MB/);
  });

  test("one record is written as an array, unless it is asked for by itself", async () => {
    expect(await json.text([{ a: 1 }])).toBe('[{"a":1}]\n');
    expect(await json.text([{ a: 1 }, 2], { indent: 2 })).toBe(`${JSON.stringify([{ a: 1 }, 2], null, 2)}\n`);
    expect(await json.text([{ a: 1 }], { single: true })).toBe('{"a":1}\n');
    await expect(json.write([1, 2], { single: true })).rejects.toThrow(/format.single allows one/);
  });
});

describe("ndjson", () => {
  test("a line that is not JSON is a faulty record, and reading goes on", async () => {
    expect(await ndjson.read(`1\r\n\r\n{"a":\n${"[".repeat(300)}\n2`)).toMatchObject([
      { line: 1, value: 1 },
      { line: 3, fault: expect.stringMatching(/not valid JSON/), content: '{"a":' },
      { line: 4, fault: expect.stringMatching(/200 levels/) },
      { line: 5, value: 2 },
    ]);
  });

  test("an endless line is refused", async () => {
    expect(await ndjson.refusal(endless("1\n", "x"))).toMatch(/^line 2: a line is past the limit of 32 MB/);
  });
});
