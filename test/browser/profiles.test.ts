import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { feed, hook } from "../support/hooks.ts";
import { shareNode } from "../support/node.ts";
import {
  expectAccessible,
  expectFitsAPhone,
  faultAt,
  field,
  press,
  region,
  shareBrowser,
  shows,
  signedInAs,
} from "./chromium.ts";

const PLUGIN = `
  import { defineChannel, definePlugin, z } from "@millrace/sdk";
  const options = z.strictObject({ roomNumber: z.int().min(1).describe("Where it is pinned up") });
  const board = defineChannel({ sender: { options, open: () => ({ send: async () => {} }) } });
  export default definePlugin({ name: "office", channels: { board } });`;

const node = await shareNode(afterAll, { files: { "plugins/office.ts": PLUGIN } });
const open = await shareBrowser();

const coded = (units, more = {}) => ({
  receive: { channel: "http" },
  parse: { format: "csv" },
  map: { fields: { id: "OrderNo", unit: "=$code('units', Unit)" } },
  codes: { units },
  backup: { index: true },
  ...more,
});
const [PIECES, BOXES_TOO] = [{ PCE: "piece" }, { PCE: "piece", BOX: "box" }];
const order = (number, unit) => `OrderNo,Unit\n${number},${unit}\n`;
const indexed = (q) => eventually(async () => expect((await node.get(`/backups?q=${q}`)).items).not.toEqual([]));

async function downloaded(page, link) {
  const [download] = await Promise.all([page.waitForEvent("download"), link.click()]);
  return readFileSync(await download.path(), "utf8");
}

test("an operator finds an order number in the backups, and restarts it on the mended profile", async () => {
  const deliver = [{ channel: "folder", directory: "out", name: "{stem}.json" }];
  await node.put("/profiles/orders", coded(PIECES, { deliver }));
  await feed(node, "orders", order("PO-4710", "PCE"));
  const broken = await feed(node, "orders?name=monday.csv", order("PO-4711", "BOX"));
  await node.put("/profiles/orders", coded(BOXES_TOO, { deliver }));
  await indexed("PO-4711");

  const page = await open(await signedInAs(node, "operator"));
  await page.getByRole("link", { name: "Profiles", exact: true }).click();
  await field(page, "Search the backups").fill("po-4711");
  await page.keyboard.press("Enter");
  await shows(page.locator("mark"), /^PO-4711$/);
  await expectAccessible(page);
  await expectFitsAPhone(page);
  expect(await downloaded(page, page.getByRole("link", { name: "Download" }))).toBe(order("PO-4711", "BOX"));

  await press(page, `Restart #${broken.id}`);
  await press(page, "Restart job");
  await shows(region(page, "Phases"), /Parse done 1 record.*Store not used.*Deliver done 1 delivery/);
  await shows(region(page, "Backup"), new RegExp(`monday.csv.*Restart ofJob ${broken.id}`));
  expect(JSON.parse(readFileSync(join(node.folder, "out/monday.json"), "utf8"))).toEqual([
    { id: "PO-4711", unit: "box" },
  ]);
  expect(await downloaded(page, page.getByRole("link", { name: "Download result" }))).toContain('"box"');
  await node.reach(broken.id, "cancelled");
});

test("three clicks lead from the start page to the restart of a profile's broken inputs, with their count", async () => {
  await node.put("/profiles/many", coded(PIECES));
  for (const unit of ["BOX", "PCE", "BOX"]) await feed(node, "many", order("PO-1", unit));
  await node.put("/profiles/many", coded(BOXES_TOO));

  const page = await open(node);
  await page.getByRole("link", { name: "2 inputs of the profile many did not get through" }).click();
  await press(page, "Restart all that match…");
  await page.getByRole("button", { name: "Restart 2 jobs" }).waitFor();
  const late = await feed(node, "many", order("PO-2", "KGM"));
  await press(page, "Restart 2 jobs");
  await shows(page.getByRole("alert"), "2 jobs restarted");
  await eventually(async () =>
    expect((await node.get("/job-counts?profile=many")).counts).toMatchObject({
      succeeded: 3,
      cancelled: 2,
      broken: 1,
    }),
  );
  expect((await node.get(`/jobs/${late.id}/profile`)).restartedBy).toBeNull();
});

test("a rejected record is shown, tried in the editor until the profile takes it, and replayed", async () => {
  await node.put("/profiles/lenient", coded(PIECES, { onRecordError: "reject" }));
  const { id } = await feed(node, "lenient", `${order("PO-1", "PCE")}PO-2,BOX\n`);
  const page = await open(node, { route: `/jobs/${id}` });
  await shows(region(page, "Rejected records"), /Record 2, line 3.*has no "BOX".*PO-2/);
  await expectAccessible(page);
  await expectFitsAPhone(page);

  await page.getByRole("link", { name: "Try it in the editor" }).click();
  await shows(region(page, "Result"), /has no "BOX".*1 rejected/);
  await field(page, "Code tables 1").fill(JSON.stringify(BOXES_TOO));
  await shows(region(page, "Result"), /"unit":"box".*out: 2 records/s);
  await expectAccessible(page);
  await expectFitsAPhone(page);
  await press(page, "Save");
  await shows(page.locator("main"), "Saved as version 2");

  await page.goBack();
  await press(page, "Replay…");
  await press(page, "Replay records");
  await shows(region(page, "Backup"), `Rejected byJob ${id}`);
  await shows(region(page, "Phases"), /Map done 1 record/);
});

test("a profile is built from the forms of its formats and channels, with a sample's result beside it", async () => {
  const page = await open(node, { route: "/profiles/_new", expected: /422/ });
  await field(page, "Name").fill("built");
  await field(page, "Sample").fill("OrderNo;Sku\nPO-7;rye\nPO-7;salt");
  await shows(region(page, "Result"), '[{"OrderNo":"PO-7","Sku":"rye"}');

  await field(page, "Group rows by").fill("OrderNo");
  await press(page, "Fields");
  await press(page, "Field: Fields");
  await field(page, "Name of Fields 1").fill("id");
  await field(page, "Fields 1").fill("=$lowercase(OrderNo");
  await shows(region(page, "Result"), /map\.fields\.id: /);
  await field(page, "Fields 1").fill("=$lowercase(OrderNo)");
  await press(page, "List: Fields");
  await field(page, "Name of Fields 2").fill("line");
  await field(page, "For each item of").fill("lines");
  await press(page, "Field: Fields 2");
  await field(page, "Name of Fields 2 1").fill("@sku");
  await field(page, "Fields 2 1").fill("Sku");
  await field(region(page, "5. Format"), "Format").selectOption("xml");
  await field(page, "Root element").fill("orders");
  await shows(region(page, "Result"), /<orders>.*<id>po-7<\/id>.*<line sku="salt"/s);

  await press(page, "Add to Target");
  await field(region(page, "6. Deliver"), "Channel").selectOption("office.board");
  await field(page, "Room number").fill("0");
  await press(page, "Save");
  await faultAt(field(page, "Room number"), /1.*Where it is pinned up/);
  await field(page, "Room number").fill("12");
  await press(page, "Save");
  await shows(page.locator("h1"), "built");
  expect((await node.get("/profiles/built")).spec).toMatchObject({
    parse: { format: "csv", groupBy: "OrderNo" },
    map: { fields: { id: "=$lowercase(OrderNo)", line: { each: "lines", fields: { "@sku": "Sku" } } } },
    format: { format: "xml", root: "orders" },
    deliver: [{ channel: "office.board", roomNumber: 12 }],
  });
});

test("a profile's versions are compared, and an earlier one restored", async () => {
  for (const units of [BOXES_TOO, PIECES]) await node.put("/profiles/versioned", coded(units));
  const page = await open(node, { route: "/profiles/versioned/definition" });
  await press(page, "Versions");
  await shows(page.locator("del"), "BOX: box");
  await page.getByRole("button", { name: /^Version 1/ }).click();
  await press(page, "Restore…");
  await press(page, "Restore version");
  await shows(region(page, "Versions"), "Version 3 Current");
  expect((await node.get("/profiles/versioned")).spec.codes.units).toEqual(BOXES_TOO);
});

test("an operator tries the saved profile on a file in its own encoding, and sends it in", async () => {
  await node.put("/profiles/czech", {
    receive: { channel: "http" },
    parse: { format: "csv", encoding: "windows-1250" },
  });
  const file = { name: "cities.csv", mimeType: "text/csv", buffer: Buffer.from("city\nPlze\xf2", "latin1") };
  const page = await open(await signedInAs(node, "operator"), { route: "/profiles/czech/definition" });
  await region(page, "Sample").locator("[type=file]").setInputFiles(file);
  await shows(region(page, "Result"), "Plzeň");
  expect((await node.get("/backups?profile=czech")).items).toEqual([]);

  await page.getByRole("link", { name: "Overview" }).click();
  await press(page, "Send a file…");
  await field(page, "File").setInputFiles(file);
  await press(page, "Send");
  await shows(region(page, "Backup"), "cities.csv");
  await shows(region(page, "Phases"), "Parse done 1 record");
});

test("a partner's markup stays text, and its backup is saved, never shown as a page", async () => {
  const markup = "<img src=x onerror=document.title='taken'>";
  await node.put("/profiles/hostile", coded(PIECES, { onRecordError: "reject", description: markup }));
  const headers = { "content-type": "text/html" };
  const { id } = await feed(node, `hostile?name=${encodeURIComponent(markup)}`, order(markup, markup), { headers });
  await indexed("onerror");
  const page = await open(node);
  for (const route of [`/jobs/${id}`, "/backups?q=onerror", `/profiles/hostile/definition?sample=${id}`, "/profiles"]) {
    await page.goto(`${node.url}/#${route}`);
    await shows(page.locator("main"), markup);
    expect(await page.locator("main img").count()).toBe(0);
  }
  const saved = page.waitForEvent("download");
  await page.evaluate((address) => location.assign(address), `api/v1/jobs/${id}/backup`);
  await saved;
  expect(await page.title()).toBe("Profiles · Millrace");
});

test("a viewer sees a job's phases, and none of its data or backups", async () => {
  await node.put("/profiles/private", coded(PIECES, { onRecordError: "reject" }));
  const { id } = await feed(node, "private?name=secret.csv", order("secret", "BOX"));
  const page = await open(await signedInAs(node, "viewer"), { route: `/jobs/${id}` });
  await shows(region(page, "Phases"), "1 rejected");
  expect(await page.locator("main").innerHTML()).not.toMatch(/secret|Download|<button/);
  await page.goto(`${node.url}/#/profiles/private/definition`);
  await shows(region(page, "2. Parse"), "csv");
  expect(await region(page, "Sample").count()).toBe(0);
  await page.goto(`${node.url}/#/backups`);
  await shows(page.locator("h1"), /role/);
});

test("a trigger's token is granted a profile from the menu, and can then send to it", async () => {
  await node.put("/profiles/granted", { receive: { channel: "http" } });
  const page = await open(node, { route: "/admin/tokens" });
  await press(page, "New token…");
  await field(page, "Name").fill("partner");
  await page.getByRole("dialog").getByRole("combobox").first().selectOption("trigger");
  await field(page, "Add an activity, a flow or a profile").selectOption("profile:granted");
  await press(page, "Make token");
  const token = await page.locator(".whole").textContent();
  expect((await hook(node, "granted", "hello", { token })).status).toBe(202);
  expect((await hook(node, "orders", "hello", { token })).status).toBe(403);
});
