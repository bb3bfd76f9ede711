import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { runCycle } from "../e2e/services/project.ts";
import { eventually } from "../support/client.ts";
import { send } from "../support/hooks.ts";
import { shareNode } from "../support/node.ts";
import { writeFiles } from "../support/project.ts";
import { startSmtp } from "../support/smtp-server.ts";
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
  import { defineActivity, definePlugin, defineSetup, z } from "@millrace/sdk";
  const setup = defineSetup({ config: z.object({ greeting: z.string().min(2) }) });
  const write = defineActivity({ run: (to, job) => job.mail({ to, subject: setup.config.greeting, text: "Hello" }) });
  export default definePlugin({ name: "desk", setup, activities: { write } });`;

const node = await shareNode(afterAll, { files: { "plugins/desk.ts": PLUGIN } });
const open = await shareBrowser();

test("an operator switches the throttle on, which holds a profile's job, and off, which lets it end", async () => {
  await node.put("/profiles/slow", { receive: { channel: "http" }, parse: { format: "csv" }, throttle: "on" });
  await node.put("/throttle", { minDelay: 600_000, limit: 100 });
  const page = await open(await signedInAs(node, "operator"));
  const throttle = page.getByRole("switch", { name: "Simulate load" });
  await shows(region(page, "Throttle"), "Throttle off");
  expect(await page.getByRole("button", { name: "Throttle settings" }).count()).toBe(0);

  await throttle.press("Space");
  await shows(region(page, "Throttle"), "Throttle on");
  await shows(region(page, "Needs attention"), "is throttled High load is simulated. It slows 1 profile and 0 queues.");
  await shows(region(page, "Nodes"), /Throttled.*takes work last/);
  expect(await throttle.isChecked()).toBe(true);
  await expectAccessible(page);
  await expectFitsAPhone(page);
  const id = await send(node, "slow", "a\n1");
  await node.reach(id, "running");

  await throttle.click();
  await shows(region(page, "Throttle"), "Throttle off");
  await page.goto(`${node.url}/#/jobs/${id}`);
  await shows(region(page, "Phases"), /Throttled for \d.*Format done/);
});

test("an admin changes some of the throttle's settings, and another's change to the rest stays", async () => {
  const page = await open(node, { expected: /422/ });
  await press(page, "Throttle settings");
  await field(page, "Averaged over, in s").fill("0");
  await field(page, "Slow all by default").check();
  await node.put("/throttle", { minMappingDelay: 7 });
  await press(page, "Save");
  await faultAt(field(page, "Averaged over, in s"), /0/);
  await field(page, "Averaged over, in s").fill("30");
  await press(page, "Save");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect(await node.get("/throttle")).toMatchObject({ duration: 30, onByDefault: true, minMappingDelay: 7 });
});

test("a plugin that needs its configuration gets it from the form of its schema", async () => {
  const page = await open(node, { expected: /422/ });
  await page.getByRole("link", { name: "The plugin desk needs its configuration" }).click();
  await press(page, "Configure desk");
  await field(page, "Greeting").fill("<");
  await press(page, "Save");
  await faultAt(field(page, "Greeting"), /2/);
  await field(page, "Greeting").fill("<b>Hi</b>");
  await press(page, "Save");
  await shows(page.getByRole("row", { name: /^desk / }), /^(?!.*Not configured)/);
  expect((await node.get("/plugins/desk")).config).toEqual({ greeting: "<b>Hi</b>" });
  await press(page, "Reload");
  await shows(page.getByRole("alert"), /This node has reloaded its plugins: \d+ loaded, 0 failed/);
});

test("a refused mail leads from the start page to the outbox, where an operator sends it again", async () => {
  let full = true;
  const smtp = await startSmtp({
    onRecipient: (address) => (full && address.startsWith("bob") ? "550 mailbox full" : undefined),
  });
  await node.put("/settings", { smtp: { host: smtp.host, port: smtp.port } });
  await node.put("/plugins/desk", { config: { greeting: "<b>Hi</b>" } });
  await node.run("desk.write", ["ann@example.com", "bob@example.com"]);

  const page = await open(await signedInAs(node, "operator"));
  await page.getByRole("link", { name: "Failed mails: 1" }).click();
  await shows(page.getByRole("table"), /<b>Hi<\/b>.*Failedbob@example.com.*mailbox full.*ann@example.com Sent/);
  expect(await page.getByRole("navigation", { name: "Admin" }).getByRole("link").allTextContents()).toEqual([
    "Alerts",
    "Mail",
    "Deferred changes",
  ]);
  await expectAccessible(page);
  await expectFitsAPhone(page);
  full = false;
  await press(page, "Retry <b>Hi</b>");
  await eventually(() =>
    expect(smtp.received.map(({ recipients }) => recipients)).toEqual([["ann@example.com"], ["bob@example.com"]]),
  );
  await shows(page.locator("main"), "The outbox holds no such mail");
});

test("an alert appears by itself in the viewer's language, leads to its cause, and is dismissed", async () => {
  const page = await open(node, { route: "/alerts", locale: "cs-CZ" });
  await shows(page.locator("main"), "v nastavení chybí adresa");
  const id = await node.enqueue("core.echo", {}, { delay: "1d", deadline: new Date(Date.now() + 500).toISOString() });
  const title = "Úlohy core.echo po termínu: 1";
  expect(await page.getByRole("link", { name: title }).getAttribute("href")).toBe(`#/jobs/${id}`);
  await expectAccessible(page);
  await press(page, `Na vědomí ${title}`);
  await press(page, "Vzít na vědomí");
  await page.getByRole("link", { name: title }).waitFor({ state: "detached" });
  await press(page, "Vzaté na vědomí");
  await shows(page.getByRole("table"), title);
});

test("a deferred change is listed with why it waits, and then with its count", async () => {
  await node.put("/queues/later", {});
  await node.enqueue("core.echo", {}, { queue: "later", delay: "1d" });
  const page = await open(await signedInAs(node, "operator"), { route: "/changes" });
  await node.post("/services/deferred/stop");
  await node.post("/deferred", { action: "cancel", filter: { state: "scheduled", queue: "later" } });
  await shows(page.getByRole("main"), "Changes wait, since the service deferred is stopped");
  await node.post("/services/deferred/resume");
  await shows(page.getByRole("table"), /Cancel.*queue=later.*Succeeded.*1 of 1/);
});

test("the audit's seals are verified, and a changed file is named", async () => {
  await runCycle(node, "transactionLog");
  const page = await open(node, { route: "/admin/audit" });
  await press(page, "Verify");
  await shows(region(page, "Seals"), "The sealed audit is intact");
  const [day] = readdirSync(join(node.folder, "data/audit")).filter((name) => name.endsWith(".ndjson"));
  appendFileSync(join(node.folder, "data/audit", day), '{"id":"999","action":"forged"}\n');
  await press(page, "Verify");
  await shows(region(page, "Seals"), new RegExp(`not as it was sealed.*${day}`));
});

test("a faulty etc/throttle.xml needs attention", async () => {
  const page = await open(node);
  writeFiles(node.folder, { "etc/throttle.xml": '<Configure><Set name="limit" type="int">high</Set></Configure>' });
  await shows(region(page, "Needs attention"), /etc\/throttle.xml was not applied.*limit/);
});
