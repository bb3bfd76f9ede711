import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { download, exchange, feed, hook, newProfile } from "../../support/hooks.ts";
import { shareNode } from "../../support/node.ts";
import { allPages, refusal } from "../api/trial.ts";
import { converting, csv, env, files, ORDERS, words } from "./project.ts";

const node = await shareNode(afterAll, { files, env });
const convert = async (spec, input) => hook(node, `${await newProfile(node, spec)}?wait=50s`, input);
const resultOf = async (id) => {
  await node.reach(id, "succeeded");
  return (await download(node, id, "result")).body;
};

const codes = { units: { PCE: "piece", KGM: "kg" } };
const FROM_CSV = {
  input: "Order;Buyer;Item;Qty;Unit\nPO1;Müller;A1;2;PCE\nPO2;Smith;C3;1;PCE\nPO1;;B2;10;KGM\n",
  parse: { format: "csv", groupBy: "Order" },
  fields: {
    "@id": "Order",
    buyer: { name: "Buyer" },
    line: { each: "lines", fields: { item: "Item", qty: "=$number(Qty)", unit: "=$code('units', Unit)" } },
  },
};
const FROM_EDIFACT = {
  input: Buffer.from(
    `UNB+UNOC:3+SHOP+MILL+270105:1020+7'UNH+1+ORDERS:D:96A:UN'BGM+220+PO1'NAD+BY+++Müller'
     LIN+1++A1:SA'QTY+21:2:PCE'LIN+2++B2:SA'QTY+21:10:KGM'UNS+S'UNT+9+1'
     UNH+2+ORDERS:D:96A:UN'BGM+220+PO2'NAD+BY+++Smith'LIN+1++C3:SA'QTY+21:1:PCE'UNS+S'UNT+7+2'UNZ+2+7'`.replace(
      /\n +/g,
      "",
    ),
    "latin1",
  ),
  parse: { format: "edifact" },
  fields: {
    "@id": "BGM.e2",
    buyer: { name: "=NAD[e1 = 'BY'].e4" },
    line: { each: "LIN", fields: { item: "e3", qty: "=$number(QTY.e1_2)", unit: "=$code('units', QTY.e1_3)" } },
  },
};

test.each([FROM_CSV, FROM_EDIFACT])("orders with lines go from $parse.format to nested JSON and XML", async (given) => {
  const spec = { parse: given.parse, map: { fields: given.fields }, codes };
  const line = (item, qty, unit) => ({ item, qty, unit });
  expect((await convert(spec, given.input)).body).toEqual([
    { "@id": "PO1", buyer: { name: "Müller" }, line: [line("A1", 2, "piece"), line("B2", 10, "kg")] },
    { "@id": "PO2", buyer: { name: "Smith" }, line: [line("C3", 1, "piece")] },
  ]);
  const format = { format: "xml", root: "orders", record: "order", namespace: "urn:shop", indent: 0 };
  const xml = (item, qty, unit) => `<line><item>${item}</item><qty>${qty}</qty><unit>${unit}</unit></line>`;
  expect((await convert({ ...spec, format }, given.input)).text.replaceAll("\n", "")).toContain(
    `<orders xmlns="urn:shop"><order id="PO1"><buyer><name>Müller</name></buyer>${xml("A1", 2, "piece")}${xml("B2", 10, "kg")}</order>` +
      `<order id="PO2"><buyer><name>Smith</name></buyer>${xml("C3", 1, "piece")}</order></orders>`,
  );
});

test("an expression leaves a record out or makes several, and long numbers keep their digits", async () => {
  const map = { expression: "n = 0 ? nothing : n = 2 ? [{'a': 1}, {'a': 2}] : $" };
  const input = '{"n":0}\n{"n":2}\n{"n":1,"id":8202522731445525542,"x":0.12345678901234567890123}';
  expect((await convert({ parse: { format: "ndjson" }, map }, input)).text).toBe(
    '[{"a":1},{"a":2},{"n":1,"id":8202522731445525542,"x":0.12345678901234567890123}]\n',
  );
});

test("a header in another case maps as the clean one does, and a missing column is named", async () => {
  const clean = (await convert(converting, ORDERS)).text;
  expect((await convert(converting, ORDERS.replace("OrderNo,Qty,Price", "order no,QTY,price"))).text).toBe(clean);
  expect(refusal(await convert(converting, ORDERS.replace("OrderNo", "Ref")), 422)).toContain(
    'map.fields.id names the column "OrderNo", which the input does not have. Its columns are: "Ref", "Qty", "Price"',
  );
  expect(refusal(await convert(converting, "OrderNo,Qty\n1,2\n"), 422)).toContain('total names the column "Price"');
});

test.each([
  ["phase parse, record 3, line 4: ", converting, `${ORDERS}A3,1,2,3\n`],
  ["phase map, record 3, line 4: map.fields.total: ", converting, `${ORDERS}A3,x,2\n`],
  [
    "phase map, record 2, line 3: map.expression: too many: 10",
    { parse: csv, map: { expression: "Qty = '10' ? $abort('too many: ' & Qty) : $" } },
    ORDERS,
  ],
  [
    'phase map, record 1, line 2: map.fields.u: the code table "units" has no "2"',
    { parse: csv, codes, map: { fields: { u: "=$code('units', Qty)" } } },
    ORDERS,
  ],
  ["phase map, record 2, line 1: no bad words", { parse: words, map: { activity: "mill.shout" } }, "a bad"],
  ["phase format, record 2, line 1: it cannot be written", { parse: words, format: words }, "a unspeakable"],
  ["phase parse, line 2: the input has bytes that do not fit", converting, Buffer.from("a,b\nä,b\n", "latin1")],
])("%s breaks the job without retries, and nothing is delivered", async (message, spec, input) => {
  const name = await newProfile(node, { ...spec, deliver: [{ channel: "mill.notes", file: "never", per: "record" }] });
  const job = await feed(node, name, input);
  expect(job).toMatchObject({ state: "broken", attempts: 1, error: { message: expect.stringContaining(message) } });
  expect(job.error.message.startsWith(message)).toBe(true);
  expect(existsSync(join(node.folder, "never"))).toBe(false);
});

test("rejected records are set aside, and a replay takes only them, once", async () => {
  const spec = (units) => ({
    receive: { channel: "http" },
    parse: { format: "csv", groupBy: "Order" },
    map: { fields: { id: "Order", units: { each: "lines", fields: { unit: "=$code('units', Unit)" } } } },
    codes: { units },
    onRecordError: "reject",
    backup: { days: 0 },
  });
  const name = await newProfile(node, spec({ a: 1 }));
  const first = await feed(node, name, "Order,Unit\n1,a\n2,a\n3,a\n2,b\n3,a,more\n4,a\n");
  expect((await resultOf(first.id)).map(({ id }) => id)).toEqual(["1", "4"]);
  expect(first.output.counts).toMatchObject({ parsed: 4, rejected: 2, mapped: 2 });
  expect(await allPages(node, `/jobs/${first.id}/rejected?limit=1`)).toEqual([
    {
      record: 2,
      line: 3,
      phase: "map",
      message: expect.stringContaining('has no "b"'),
      content: expect.stringContaining('"Unit":"b"'),
    },
    { record: 3, line: 6, phase: "parse", message: expect.any(String), content: expect.stringContaining("3,a,more") },
  ]);

  await node.put(`/profiles/${name}`, spec({ a: 1, b: 2 }));
  const { id } = await node.post(`/jobs/${first.id}/replay`);
  expect(await resultOf(id)).toEqual([{ id: "2", units: [{ unit: 1 }, { unit: 2 }] }]);
  expect(await node.get(`/jobs/${id}/profile`)).toMatchObject({ replayOf: first.id, counts: { rejected: 1 } });
  expect(refusal(await node.request("POST", `/jobs/${first.id}/replay`), 409)).toContain(`replayed by job ${id}`);
  expect(await resultOf((await node.post(`/jobs/${id}/restart`)).id)).toHaveLength(1);
});

test("records of many chunks convert in order, and a record that cannot be written is rejected", async () => {
  const all = Array.from({ length: 150_000 }, (_, at) => (at % 50_000 === 7 ? "unspeakable" : `word${at}`));
  const spec = { parse: csv, format: words, onRecordError: "reject" };
  const answer = await convert(spec, `word\n${all.join("\n")}\n`);
  expect(answer.text === `${all.filter((word) => word !== "unspeakable").join(";")};`).toBe(true);
  const { items } = await node.get(`/jobs/${answer.headers.get("millrace-job")}/rejected`);
  expect(items.map(({ phase, line }) => `${phase} ${line}`)).toEqual(["format 9", "format 50009", "format 100009"]);
});

test("extensions change the bytes before parsing and the records after it, and hear of each delivery", async () => {
  const name = await newProfile(node, {
    parse: words,
    deliver: [{ channel: "mill.notes", file: "sifted", per: "record" }],
    extensions: ["mill.unpack", "mill.sift"],
    onRecordError: "reject",
  });
  const packed = gzipSync("a skip veto b");
  const answer = await hook(node, `${name}?wait=50s&name=f.gz`, packed);
  expect(answer.body).toEqual(["a", "b"].map((word) => ({ word, from: "f.gz" })));
  expect(readFileSync(join(node.folder, `${name}.told`), "utf8")).toBe('["mill.notes","a"]\n["mill.notes","b"]\n');
  const id = answer.headers.get("millrace-job");
  expect((await node.get(`/jobs/${id}/rejected`)).items).toMatchObject([
    { message: "vetoed by mill.sift: not this one" },
  ]);
  expect((await download(node, id)).bytes.equals(packed)).toBe(true);
});

test("try gives the result or the error, and leaves no job, backup or delivery", async () => {
  const deliver = [{ channel: "mill.notes", file: "tried" }];
  const name = await newProfile(node, { parse: words, map: { activity: "mill.shout" }, deliver });
  const counts = async () => [(await node.get("/queues/standard")).status.counts, await node.get("/backups?limit=1")];
  const before = await counts();
  const tried = (body, search = "") =>
    exchange(node, `/api/v1/profiles/${name}/try${search}`, { method: "POST", body });
  expect((await tried("a twice")).body).toEqual([{ word: "A" }, { word: "twice" }, { word: "twice" }]);
  expect(refusal(await tried("a bad"), 422)).toBe("phase map, record 2, line 1: no bad words");
  expect((await tried("a", "?details=true")).body).toMatchObject({
    parsed: [{ word: "a" }],
    mapped: [{ word: "A" }],
    error: null,
  });
  refusal(await tried(Buffer.alloc(2 ** 20 + 1)), 413);

  const spec = { receive: { channel: "http" }, ...converting, format: { format: "xlsx" } };
  const { result } = await node.post("/profiles/unsaved/try-draft", { spec, sample: ORDERS });
  expect(Buffer.from(result.base64, "base64").toString("latin1", 0, 2)).toBe("PK");
  expect(await counts()).toEqual(before);
  expect(existsSync(join(node.folder, "tried"))).toBe(false);
});

test("try takes several records in a format of one, if and only if its deliveries do", async () => {
  const tried = (...pers) =>
    node.post("/profiles/unsaved/try-draft", {
      spec: {
        receive: { channel: "http" },
        parse: words,
        format: { format: "json", single: true },
        deliver: pers.map((per) => ({ channel: "folder", directory: "tried", per })),
      },
      sample: "one two",
    });
  const { result, counts } = await tried("record");
  expect([JSON.parse(result.text), counts.mapped]).toEqual([{ word: "one" }, 2]);
  expect((await tried("record", "job")).error).toContain("allows one record");
});

test("a draft's sample is read in the charset of its content type", async () => {
  const { parsed } = await node.post("/profiles/unsaved/try-draft", {
    spec: { receive: { channel: "http" }, parse: { format: "csv" } },
    sample: Buffer.from("city\nPlze\xf2", "latin1").toString("base64"),
    base64: true,
    contentType: "text/csv; charset=windows-1250",
  });
  expect(parsed).toEqual([{ city: "Plzeň" }]);
});

const badKey = { scheme: "standard-webhooks", secret: "not base64!" };

test.each([
  ["receive.channel", 'Did you mean "folder"', { receive: { channel: "foldr" } }],
  ["receive.directory", "is required", { receive: { channel: "folder" } }],
  ["receive.interval", "does not poll", { receive: { channel: "http", interval: "1s" } }],
  ["receive.verfy", 'Did you mean "verify"', { receive: { channel: "http", verfy: {} } }],
  ["parse.delimter", 'Did you mean "delimiter"', { parse: { format: "csv", delimter: ";" } }],
  ["parse.between", "must be string", { parse: { ...words, between: 1 } }],
  ["map", "Add `parse`", { map: { expression: "$" } }],
  ["map", "one of", { parse: csv, map: {} }],
  [
    "map.fields.a.fields.b",
    "not a valid expression",
    { parse: csv, map: { fields: { a: { each: "x", fields: { b: "=1 +" } } } } },
  ],
  ["map.expression", 'Did you mean "units"', { parse: csv, codes, map: { expression: "$code('unit', a)" } }],
  ["map.activity", "privileged", { parse: csv, map: { activity: "shell.run" } }],
  ["store.channel", "takes bytes", { parse: csv, store: { channel: "folder", directory: "out" } }],
  ["deliver.0.per", "Add `parse`", { deliver: [{ channel: "folder", directory: "out", per: "record" }] }],
  ["parse.encoding", "not a known encoding", { parse: { ...csv, encoding: "utf-9" } }],
  ["format", "columns", { parse: csv, format: { format: "fixed-width" } }],
  ["parse.recordTypes", "role header", { parse: { ...csv, recordTypes: [{ code: "L", role: "line" }] } }],
  ["parse.between", "is a letter", { parse: { ...words, between: "x" } }],
  ["receive.verify.secret", "base64", { receive: { channel: "http", verify: badKey } }],
  ["deliver.0.sign.secret", "base64", { deliver: [{ channel: "http", url: "http://127.0.0.1:9", sign: badKey }] }],
  ["deliver.0.url", "per: record", { deliver: [{ channel: "http", url: "http://127.0.0.1:9/{record.id}" }] }],
  ["deliver.0.name", "per: record", { deliver: [{ channel: "folder", directory: "out", name: "{index}" }] }],
  ["deliver.0.name", "inside the folder", { deliver: [{ channel: "folder", directory: "out", name: "../{jobId}" }] }],
  ["format.namespaces", '"b:Orders"', { parse: csv, format: { format: "xml", root: "b:Orders" } }],
  [
    "store.statement",
    "several",
    { parse: csv, store: { channel: "sql", file: "a.db", statement: "select 1; select 2" } },
  ],
  [
    "deliver.0.headers.Host",
    "cannot be set",
    { deliver: [{ channel: "http", url: "http://127.0.0.1:9", headers: { Host: "a" } }] },
  ],
  ["queue", "is unknown", { queue: "none" }],
  ["extensions.0", "is unknown", { extensions: ["mill.none"] }],
])("a profile with a fault in %s is refused: %s", async (field, words, spec) => {
  const answer = await node.request("PUT", "/profiles/faulty", { receive: { channel: "http" }, ...spec });
  expect(refusal(answer, 422, field)).toContain(words);
});

test("formats and channels are listed with the schemas of their options", async () => {
  const named = async (path) => Object.fromEntries((await node.get(path)).items.map((item) => [item.name, item]));
  const [formats, channels] = [await named("/formats"), await named("/channels")];
  expect(formats.csv.reader.options.properties).toHaveProperty("delimiter");
  expect(formats["mill.words"].writer).toEqual({ extension: "txt" });
  expect(channels.http.receiver.options.properties).toHaveProperty("verify");
  expect([channels.http.sender.takes, channels.sql.sender.takes]).toEqual(["bytes", "records"]);
});
