import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { eventually } from "../support/client.ts";
import { startPostgres } from "../support/postgres-server.js";
import { millrace } from "../support/runtime.ts";
import { startSmtp } from "../support/smtp-server.ts";
import { copyExamples, edit, startPartner } from "./copy.ts";
import { walk } from "./walk.ts";

const ordersIn = (log) => (log.match(/\{"id":"PO-.*\}/g) ?? []).map((order) => JSON.parse(order));
const idsIn = (log) => ordersIn(log).map(({ id }) => id);
const sent = (count) => (table) =>
  expect(table.match(/^\d+ +\w+/gm).map((row) => row.split(/ +/)[1])).toEqual(Array(count).fill("sent"));
const subjectsOf = (smtp) => smtp.received.map(({ subject }) => subject).sort();
const REMINDERS = [
  "Your policy P-1001 ends on 2027-03-10",
  "Your policy P-1002 ends on 2027-04-01",
  "Your policy P-1003 ends on 2027-04-06",
];

test("hello: a plugin is triggered from the command line, and over HTTP with a token of its own", async () => {
  const readme = walk(join((await copyExamples()).root, "hello"));
  const node = await readme.start();
  expect(await readme.type("millrace run")).toContain("Hello, Ada!");
  await readme.type("millrace tokens create");
  expect(JSON.parse(await readme.type("curl"))).toMatchObject({ output: { greeting: "Hello, Ada!" } });
  await readme.end(node);
});

test("bank: three files run the flow, two do not, and a correction is the next revision", async () => {
  const folder = join((await copyExamples()).root, "bank");
  const readme = walk(folder);
  const node = await readme.start();
  expect(await readme.type("millrace rules preview")).toContain("Fri 2027-01-29 06:00");
  await readme.type("mkdir");
  expect(await readme.type("millrace rules match")).toContain("2 of 3 files");

  await readme.type("cp");
  await readme.type("millrace rules run");
  expect(await readme.type("cat")).toBe("20270129: 5 rows, balanced\n");
  await eventually(() => expect(readdirSync(join(folder, "inbox"))).toEqual([]));
  expect(readdirSync(join(folder, "archive"))).toEqual(readdirSync(join(folder, "sample")));

  await readme.type("printf");
  await readme.type("millrace rules run");
  expect(readFileSync(join(folder, "reports/20270129-2.txt"), "utf8")).toBe("20270129: 6 rows, balanced\n");
  expect((await readme.type("millrace runs")).match(/succeeded/g)).toHaveLength(2);
  await readme.end(node);
});

test("orders: a CSV goes from SFTP to the API, and an order that met a broken API is found and run again", async () => {
  const examples = await copyExamples();
  const readme = walk(join(examples.root, "orders"));
  readme.skip("./partner.sh");
  await startPartner(examples);
  const node = await readme.start();
  await readme.type("millrace secrets set");
  const tried = JSON.parse((await readme.type("millrace profiles try")).match(/\[.*\]/)[0]);
  expect(tried[0]).toEqual({
    id: "PO-4711",
    customer: "Müller GmbH",
    orderedOn: "2027-03-15",
    lines: [
      { sku: "A-100", quantity: 2, price: 1.5 },
      { sku: "B-200", quantity: 1, price: 1249 },
    ],
  });
  await readme.type("cp");
  await readme.repeat("millrace services logs", (log) => expect(ordersIn(log)).toEqual(tried));

  await readme.type("millrace services stop");
  await readme.type("cp");
  await readme.repeat("millrace jobs --profile", (table) => expect(table).toMatch(/broken .*phase deliver/));

  await readme.type("millrace services resume");
  await readme.repeat("millrace backups search", (table) => expect(table).toContain("PO-4713;Müller"));
  expect(await readme.type("millrace jobs restart")).toContain("Restarted 1 job");
  await readme.repeat("millrace services logs", (log) => expect(idsIn(log).at(-1)).toBe("PO-4713"));
  await readme.end(node);
});

test("renewals: each policy gets one mail, also once the jobs are gone and its address has changed", async () => {
  const smtp = await startSmtp();
  const folder = join((await copyExamples({ 1025: smtp.port })).root, "renewals");
  const readme = walk(folder);
  const node = await readme.start();
  for (const _run of ["first", "second"]) {
    expect(await readme.type("millrace rules run")).toMatch(/"P-1001",\s+"P-1002"\s+\]/);
    await readme.repeat("millrace mail", sent(2));
  }

  expect(await readme.type("millrace jobs remove")).toContain("Removed 2 jobs");
  edit(join(folder, "policies.json"), "p-1001@", "moved@");
  expect(await readme.type("millrace rules run")).toMatch(/"P-1001",\s+"P-1002",\s+"P-1003"/);
  await readme.repeat("millrace mail", sent(3));
  const { stdout } = await millrace(["jobs", "--queue", "reminders", "--json"], { cwd: folder });
  expect(JSON.parse(stdout).items).toMatchObject([{ input: { id: "P-1003" } }]);
  await readme.end(node);
  expect(subjectsOf(smtp)).toEqual(REMINDERS);
});

test("cluster: all four move to two nodes on PostgreSQL, and go on with one of them", async () => {
  const [smtp, postgres] = await Promise.all([startSmtp(), startPostgres({ fsync: "off" })]);
  onTestFinished(postgres.remove);
  const examples = await copyExamples({ 1025: smtp.port, 5432: postgres.port });
  await startPartner(examples);
  const folder = join(examples.root, "cluster");
  const readme = walk(folder, { PGUSER: "millrace" });
  for (const copy of ["for", "for", "cp"]) await readme.type(copy);
  const alone = await readme.start();
  await readme.type("millrace secrets set");
  await readme.type("millrace rules run");
  await eventually(() => expect(smtp.received).toHaveLength(2));

  for (const step of ["millrace nodes drain", "millrace dump", "kill"]) await readme.type(step);
  await alone.ended;
  await readme.type("createdb");
  readme.export();
  await readme.type("millrace restore");
  const north = await readme.start();
  const south = await readme.start();
  expect((await readme.type("millrace nodes")).match(/^\w+(?= +up )/gm).sort()).toEqual(["north", "south"]);

  await readme.type("millrace rules run");
  await readme.repeat("millrace mail", sent(3));
  await readme.type("cp");
  await readme.repeat("millrace services logs", (log) => expect(idsIn(log)).toEqual(["PO-4711", "PO-4712"]));

  await readme.type("kill");
  await south.ended;
  await readme.repeat("millrace run", (printed) => expect(printed).toContain("Hello, Ada!"));
  await readme.type("mkdir");
  await readme.type("millrace rules run");
  expect(readdirSync(join(folder, "reports"))).toEqual(["20270129-1.txt"]);
  await readme.end(north);
  expect(subjectsOf(smtp)).toEqual(REMINDERS);

  expect(await millrace(["start", "--port", "0"], { cwd: folder })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("last ran on PostgreSQL"),
  });
}, 120_000);
