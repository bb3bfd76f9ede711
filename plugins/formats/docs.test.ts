import { readFileSync } from "node:fs";
import * as sdk from "@millrace/sdk";
import { formatConformance } from "@millrace/sdk/testing";
import { createJiti } from "jiti";
import jsonata from "jsonata";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { formats, tryFormat } from "../../test/support/formats.ts";

const page = readFileSync(new URL("../../docs/formats.md", import.meta.url), "utf8");
const examplesUnder = (heading) =>
  [...page.slice(page.indexOf(`# ${heading}\n`)).matchAll(/^```\w*\n(.*?)^```/gms)].map(([, text]) => text);

test.each(Object.keys(formats))("the page names every option of %s", (name) => {
  const { reader, writer } = formats[name];
  const options = [reader, writer].flatMap(({ options }) =>
    Object.keys(options["~standard"].jsonSchema.input({ target: "draft-2020-12" }).properties),
  );
  expect(options.filter((option) => !page.includes(`\`${option}`))).toEqual([]);
});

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

test("the format that the guide writes passes the conformance suite", async () => {
  const [source] = examplesUnder("Writing a format");
  const jiti = createJiti(import.meta.url, { virtualModules: { "@millrace/sdk": sdk }, fsCache: false });
  const { prices } = await jiti.evalModule(source, { filename: "/shop.ts", async: true });
  const samples = [{ name: "a price", input: "Käse=4.50\n", records: [{ sku: "Käse", price: "4.50" }] }];
  for (const { run } of formatConformance(prices, samples)) await expect(run()).resolves.toBeUndefined();
});
