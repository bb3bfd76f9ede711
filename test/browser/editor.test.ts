import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { shareNode } from "../support/node.ts";
import { expectAccessible, faultAt, field, press, region, shareBrowser, shows } from "./chromium.ts";

const PLUGIN = `
  import { defineActivity, definePlugin, secret, z } from "@millrace/sdk";
  const Part = z.object({ name: z.string(), get parts() { return z.array(Part).optional(); } });
  const input = z.object({
    id: z.int().or(z.boolean()),
    period: z.enum(["day", "month"]).default("day"),
    days: z.array(z.enum(["mon", "tue", "wed"])),
    password: secret(),
    target: z.discriminatedUnion("type", [
      z.object({ type: z.literal("folder"), path: z.string(), zip: z.boolean().optional() }),
      z.object({ type: z.literal("mail"), to: z.array(z.string().min(3)).min(1), zip: z.boolean().optional() }),
    ]),
    headers: z.record(z.string(), z.number()).optional(),
    part: Part.optional(),
    extra: z.unknown().optional(),
  });
  const run = ({ password, ...rest }) => ({ ...rest, passwordLength: password.length });
  export default definePlugin({ name: "erp", activities: { export: defineActivity({ input, run }) } });`;

const node = await shareNode(afterAll, { files: { "plugins/erp.ts": PLUGIN } });
const open = await shareBrowser();

const specOf = async (name) => (await node.get(`/queues/${name}`)).spec;

async function save(page, version) {
  await press(page, "Save");
  await shows(page.locator("main"), `Saved as version ${version}`);
}

test("a third party's activity is started from the form of its schema, with a fault shown at its field", async () => {
  const page = await open(node, { route: "/jobs/new", expected: /422/ });
  await field(page, "Activity").selectOption("erp.export");
  await field(page, "Id").fill("007");
  await field(page, "Period").selectOption("month");
  for (const day of ["wed", "mon"]) await field(page, day).check();
  await field(page, "Password").fill("two\nlines");
  await field(page, "Zip").selectOption("Yes");
  await field(page, "Type").selectOption("mail");
  await field(page, "To 1").fill("ann@example.com");
  await press(page, "Add to To");
  await field(page, "To 2").fill("b");
  await press(page, "Add to Headers");
  await field(page, "Name of Headers 1").fill("constructor");
  await field(page, "Headers 1").pressSequentially("1.50");
  await field(page, "Part").check();
  await field(page, "Parts").check();
  await field(page, "Name").last().fill("<i>inner</i>");
  await field(page, "Extra").fill('{"any": [null]}');
  await press(page, "Start job");
  await faultAt(field(page, "To 2"), /3/);
  await expectAccessible(page);

  await field(page, "To 2").fill("bob@example.com");
  await shows(page.getByRole("group", { name: "To", exact: true }), /^(?!.*must)/);
  await press(page, "Move up To 2");
  await press(page, "Start job");
  await page.waitForURL(/jobs\/\d+$/);
  expect((await node.reach(page.url().split("/").at(-1), "succeeded")).output).toEqual({
    id: 7,
    period: "month",
    days: ["mon", "wed"],
    passwordLength: 9,
    target: { type: "mail", to: ["bob@example.com", "ann@example.com"], zip: true },
    headers: { constructor: 1.5 },
    part: { name: "", parts: [{ name: "<i>inner</i>" }] },
    extra: { any: [null] },
  });
});

test("a queue is made in the form, goes on in YAML, and never takes the place of a namesake", async () => {
  await node.put("/queues/taken", { timeout: "1s" });
  const page = await open(node, { route: "/queues/_new", expected: /status of 4(12|22)/ });
  await field(page, "Name").fill("taken");
  await field(page, "Timeout").fill("90");
  await field(page, "Unit of Timeout").selectOption("s");
  await field(page, "Attempts").fill("0");
  await press(page, "Save");
  await faultAt(field(page, "Attempts"), "must be at least 1");

  await press(page, "YAML");
  const text = await field(page, "YAML").inputValue();
  await field(page, "YAML").fill(`${text}rate: {limit: 5`);
  await faultAt(field(page, "YAML"), "cannot be read as YAML");
  await press(page, "Form");
  await field(page, "YAML").fill(`${text.replace("attempts: 0", "attempts: 7")}rate: {limit: 5, per: 1s}`);
  await press(page, "Form");
  expect(await field(page, "Limit").inputValue()).toBe("5");
  await press(page, "Save");
  await shows(page.getByRole("alert"), /exists/);
  expect((await specOf("taken")).timeout).toBe("1s");

  await field(page, "Name").fill("fresh");
  await press(page, "Save");
  await page.waitForURL(/queues\/fresh$/);
  expect(await specOf("fresh")).toMatchObject({
    timeout: "90s",
    retry: { attempts: 7 },
    rate: { limit: 5, per: "1s" },
  });
});

test("two people who edit one definition get a conflict, and the merge keeps the work of both", async () => {
  await node.put("/queues/shared", {});
  const page = await open(node, { route: "/queues/shared/definition", expected: /412/ });
  await field(page, "Attempts").fill("9");
  await field(page, "Concurrency").fill("2");
  await page.getByRole("link", { name: "Jobs" }).click();
  await node.put("/queues/shared", { retry: { factor: 3 }, concurrency: 5 });
  await page.goBack();

  await shows(region(page, "Conflict"), /saved version 2.*\+ +factor: 3/s);
  await Promise.all([page.waitForResponse((answer) => answer.status() === 412), press(page, "Save")]);
  await expectAccessible(page);
  await page.getByRole("radio", { name: "Theirs: 5" }).check();
  await press(page, "Merge");
  await save(page, 3);
  expect(await specOf("shared")).toMatchObject({ retry: { attempts: 9, factor: 3 }, concurrency: 5 });
});

test("versions show what each changed, and one is restored", async () => {
  await node.put("/queues/versioned", { keep: "1d" });
  const page = await open(node, { route: "/queues/versioned/definition" });
  await field(page, "Keep ended jobs").fill("2");
  await save(page, 2);
  await press(page, "Versions");
  await shows(region(page, "Version 2"), /- keep: 1d\+ keep: 2d/);
  await page.getByRole("button", { name: "Version 1" }).click();
  await press(page, "Restore…");
  await press(page, "Restore version");
  await shows(region(page, "Version 3"), /- keep: 2d\+ keep: 1d/);
  await press(page, "Form");
  expect(await field(page, "Keep ended jobs").inputValue()).toBe("1");
});

test("definitions are exported, and imported again with a result for each", async () => {
  await node.put("/queues/exported", { concurrency: 3 });
  const page = await open(node, { route: "/admin/definitions" });
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download definitions")]);
  const text = readFileSync(await download.path(), "utf8").replace("name: exported", "name: imported");
  const buffer = Buffer.from(
    `\ufeff${text}---\n{kind: queue, name: bad, spec: {keep: long}}\n---\n`.replaceAll("\n", "\r\n"),
  );
  await page.getByLabel("File").setInputFiles({ name: "all.yaml", mimeType: "text/plain", buffer });
  await press(page, "Apply…");
  await press(page, "Apply definitions");
  await shows(region(page, "Results"), /standardUnchanged.*importedCreated.*badInvalid.*must be a duration/);
  expect((await specOf("imported")).concurrency).toBe(3);
});
