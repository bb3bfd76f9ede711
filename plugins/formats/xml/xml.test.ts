import { formatConformance } from "@millrace/sdk/testing";
import { describe, expect, test } from "vitest";
import { endless, tryFormat } from "../../../test/support/formats.ts";

const { format, read, values, refusal, text, write } = tryFormat("xml");

const input = `<?xml version="1.0"?>
<o:orders xmlns:o="urn:o">
  <o:order
      id="01">
    <o:line><sku>a &amp; b</sku><price currency="EUR">1.50</price></o:line>
    <o:line><sku><![CDATA[<ü>]]></sku><!-- free --><price/></o:line>
  </o:order>
  <o:order id="02"><o:line><sku> c </sku></o:line></o:order>
</o:orders>`;
const records = [
  {
    "@id": "01",
    line: [
      { sku: "a & b", price: { "@currency": "EUR", "#text": "1.50" } },
      { sku: "<ü>", price: "" },
    ],
  },
  { "@id": "02", line: [{ sku: " c " }] },
];
const readOptions = { record: "order", lists: ["line"] };

describe("conformance", () => {
  const odd = [JSON.parse('{"@a":"\\"\\t\\n","__proto__":{"constructor":"]]>\\r\\n€😀"}}'), "text"];
  const samples = [
    { name: "orders", input, records, readOptions, writeOptions: { root: "orders", record: "order" } },
    { name: "odd text", records: odd, readOptions: { record: "record" }, writeOptions: { encoding: "iso-8859-1" } },
    { name: "no records", records: [], readOptions: { record: "record" } },
  ];
  for (const { name, run } of formatConformance(format, samples)) test(name, run);
});

test("a record has the line of its start tag", async () => {
  expect((await read(input, readOptions)).map(({ line }) => line)).toEqual([3, 8]);
});

test("with no record named, the root is the one record", async () => {
  expect(await values('<a xmlns:x="urn:x"><x:b>1</x:b><c xsi:nil="true"/></a>')).toEqual([{ b: "1", c: null }]);
  expect(await values('<a xmlns:x="urn:x"><x:b>1</x:b></a>', { prefixes: true })).toEqual([
    { "@xmlns:x": "urn:x", "x:b": "1" },
  ]);
});

test("a path picks among elements of one name, and a name that matches nothing is refused", async () => {
  const twice = "<r><new><a>1</a></new><old><a>2</a></old></r>";
  expect(await values(twice, { record: "new/a" })).toEqual(["1"]);
  expect(await refusal(twice, { record: "b" })).toMatch(/no element "b", but others such as "new"/);
  expect(await values(twice, { record: "b", allowEmpty: true })).toEqual([]);
});

test("a DOCTYPE is passed over, and no entity is fetched or expanded", async () => {
  expect(await values('<!DOCTYPE a SYSTEM "absent.dtd"><a>&#252;</a>')).toEqual(["ü"]);
  for (const entity of [`SYSTEM "${import.meta.url}"`, '"&f;&f;"']) {
    const input = `<!DOCTYPE a [<!ENTITY f "x"><!ENTITY e ${entity}>]>\n<a>&e;</a>`;
    expect(await refusal(input)).toMatch(/^line 2: .*none is fetched or expanded/);
  }
});

test.each([
  ["<a>\n<b></a>", /^line 2: it is not well-formed XML/],
  ["", /must contain a root/],
  [endless("", "<a>"), /200 levels/],
  [endless("<a ", 'b="1" '), /1000 attributes/],
  [endless("<a>", "<b/>"), /1000000 elements.*parse.record/],
  [endless("<a><!--", "x"), /limit of 32 MB/],
])("faulty or endless XML is refused with its cause (%#)", async (input, message) => {
  expect(await refusal(input)).toMatch(message);
});

test("a document takes a root, namespaces and attributes", async () => {
  const options = { root: "Order", single: true, namespace: "urn:o", namespaces: { c: "urn:c" }, attributes: { v: 2 } };
  const order = { "@id": 7, "c:Line": [{ Sum: { "@in": "EUR", "#text": 1e-7 } }, { Note: null }] };
  expect(await text([order], options)).toBe(`<?xml version="1.0" encoding="UTF-8"?>
<Order xmlns="urn:o" xmlns:c="urn:c" v="2" id="7">
  <c:Line>
    <Sum in="EUR">0.0000001</Sum>
  </c:Line>
  <c:Line/>
</Order>
`);
});

test.each([
  [{ "Order No": 1 }, /"Order No" cannot be a name/],
  [{ '@a="1" b': 1 }, /cannot be a name/],
  [{ "x:a": 1 }, /format.namespaces/],
  [{ a: "\0" }, /XML cannot hold/],
  [{ a: [[1]] }, /a list or an object/],
])("%j is refused, since it would not be well formed", async (record, fault) => {
  await expect(write([record])).rejects.toThrow(fault);
});
