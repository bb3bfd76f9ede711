import { readFileSync } from "node:fs";
import jsonata from "jsonata";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { tryFormat } from "../../test/support/formats.ts";

const page = readFileSync(new URL("../../docs/formats.md", import.meta.url), "utf8");
const examplesUnder = (heading) =>
  [...page.slice(page.indexOf(`# ${heading}\n`)).matchAll(/^```\w*\n(.*?)^```/gms)].map(([, text]) => text);

test("the examples of mixed rows and of XML give the records that they show", async () => {
  const [profile, rows, order] = examplesUnder("Mixed rows");
  const { format, ...options } = parse(profile).parse;
  expect(await tryFormat(format).values(rows, options)).toEqual([JSON.parse(order)]);
  const [document, record] = examplesUnder("xml");
  expect(await tryFormat("xml").values(document)).toEqual([JSON.parse(record)]);
});

test("the EDIFACT example gives the record that it shows, which its map makes an order with lines", async () => {
  const [interchange, record, profile] = examplesUnder("edifact and x12");
  expect(await tryFormat("edifact").values(interchange)).toEqual([parse(record)]);
  expect(JSON.stringify(await jsonata(parse(profile).map.expression).evaluate(parse(record)))).toBe(
    '{"order":"PO-1","from":"SHOP","lines":[{"sku":"A-1","qty":2,"price":1.5}]}',
  );
});
