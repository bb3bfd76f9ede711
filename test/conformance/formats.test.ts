import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { tryFormat } from "../support/formats.ts";
import { dataJson, dataPath } from "../support/test-data.ts";

const [csv, xml, edifact, x12] = ["csv", "xml", "edifact", "x12"].map(tryFormat);
const file = (path) => readFileSync(dataPath(path));

test.each(readdirSync(dataPath("csv/csvs")))("csv-spectrum's %s is read, and survives a round trip", async (name) => {
  const expected = dataJson(`csv/json/${name.replace(/csv$/, "json")}`);
  expect(await csv.values(file(`csv/csvs/${name}`))).toEqual(expected);
  expect(await csv.values(await csv.write(expected))).toEqual(expected);
});

test("a UBL invoice is read in the encoding that it declares", async () => {
  const [invoice] = await xml.values(file("ubl/invoice-iso-8859-1.xml"));
  expect(invoice.AccountingSupplierParty.Party.PartyLegalEntity.RegistrationName).toBe("SÄLJARNAMNET");
});

test.each(readdirSync(dataPath("ubl")))("the UBL %s survives a round trip with its namespaces", async (name) => {
  const records = await xml.values(file(`ubl/${name}`), { prefixes: true });
  expect(records[0]["cac:InvoiceLine"][0]["cbc:LineExtensionAmount"]).toHaveProperty("@currencyID");
  const written = await xml.write(records, { root: "Invoice", single: true });
  expect(await xml.values(written, { prefixes: true })).toEqual(records);
});

test("an EDIFACT invoice with unusual delimiters has its lines, each with its quantity and price", async () => {
  const [{ interchange, LIN, UNS }] = await edifact.values(file("edi/edifact-invoic-d97b-una.edi"));
  expect(interchange.receiver).toBe("006415160");
  expect(LIN.map(({ e3, QTY, PRI }) => [e3, QTY[0].e1_2, PRI[0].e1_2])).toEqual([
    ["157870", "1020", "1.179"],
    ["157871", "20", "20.5"],
  ]);
  expect(UNS[0].MOA[0].e1_2).toBe("2137.58");
});

test("an invoice that declares UNOA and has a Ü is refused until its encoding is named", async () => {
  const input = file("edi/edifact-invoic-d97b.edi");
  expect(await edifact.refusal(input)).toMatch(/^line 7: .*UNOA. Set parse.encoding/);
  expect((await edifact.values(input, { encoding: "utf-8" }))[0].NAD[1].e4).toBe("BÜTTNER WIDGET COMPANY");
});

test("an invoice whose UNZ has another reference is refused until that is allowed", async () => {
  const input = file("edi/edifact-invoic-d14b-release.edi");
  expect(await edifact.refusal(input)).toMatch(/"TOSL108" in UNZ differs from "87846595" in UNB.*checkReferences/);
  const records = await edifact.values(input, { checkReferences: false });
  expect(records[0].FTX[1].e4).toBe("urn:cen.eu:en16931:2017");
  const [again] = await edifact.values(await edifact.write(records, { syntax: "UNOW" }));
  expect(again).toEqual(records[0]);
});

test("each X12 invoice is a record, with its items", async () => {
  const invoices = await x12.values(file("edi/x12-810.edi"));
  expect(invoices.map(({ BIG, IT1, N1 }) => [BIG[0].e4, IT1.length, N1.length])).toEqual([
    ["A99999-01", 7, 3],
    ["A99999-04", 2, 3],
  ]);
  expect(invoices[1].IT1[1].PID[0].e5).toBe("BBQ CHIPS");
});

test.each([
  ["x12-810.edi", ">"],
  ["x12-997.edi", ":"],
])("%s is written again as it was", async (name, component) => {
  const input = file(`edi/${name}`);
  expect((await x12.text(await x12.values(input), { delimiters: { component } })).trim()).toBe(String(input).trim());
});
