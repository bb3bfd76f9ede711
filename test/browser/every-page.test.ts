import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { shareNode } from "../support/node.ts";
import { expectAccessible, field, press, shareBrowser, shows } from "./chromium.ts";
import { files } from "./shop.ts";

const node = await shareNode(afterAll, { files });
const open = await shareBrowser();
const { id, createdAt } = await node.run("shop.complain", { text: "no rate" });

async function visit(page, address) {
  await page.goto(`${node.url}/${address}`);
  await page.reload();
  await page.locator("h1").waitFor();
  await eventually(async () => expect(await page.locator("main").textContent()).not.toMatch(/Loading…|Načítání…/));
}

/** All that the navigation and the admin's tabs lead to, so a new page is covered by its link. */
async function addresses(page) {
  await visit(page, "#/admin");
  const linked = await page.locator("nav a").evaluateAll((links) => links.map((link) => link.hash));
  return [
    ...linked.filter((hash) => hash !== "#/admin"),
    `#/jobs/${id}`,
    "#/queues/standard",
    "#/queues/standard/definition",
    "#/account",
  ];
}

test.each([
  ["in the light", { colorScheme: "light", viewport: { width: 1280, height: 800 } }],
  [
    "in the dark, in Czech and on a phone",
    { colorScheme: "dark", locale: "cs-CZ", viewport: { width: 360, height: 740 } },
  ],
])("every page is accessible, and no wider than the screen, %s", { timeout: 240_000 }, async (_, options) => {
  const page = await open(node, options);
  for (const address of await addresses(page)) {
    await visit(page, address);
    await expectAccessible(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), address).toBeLessThanOrEqual(
      options.viewport.width,
    );
  }
});

test("the first load is under 200 KB gzipped", async () => {
  const page = await open(node, { signedIn: false });
  await page.goto(`${node.url}/#token=${node.token}`);
  await shows(page.locator("main"), "Newest jobs");
  const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  const files = [node.url, ...new Set(fetched.filter((url) => !url.includes("/api/v1/")))];
  const sizes = await Promise.all(files.map(async (url) => gzipSync(await (await fetch(url)).arrayBuffer()).length));
  expect(files.filter((url) => url.endsWith(".js")).length).toBeGreaterThan(1);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(200_000);
});

test("the language and the zone are the browser's, and a choice of language or theme lasts", async () => {
  const page = await open(node, {
    route: `/jobs/${id}`,
    locale: "sk-SK",
    timezoneId: "Asia/Tokyo",
    colorScheme: "dark",
  });
  const inTokyo = new Date(createdAt).toLocaleTimeString("en-GB", { timeZone: "Asia/Tokyo" }).replace(/^0/, "");
  await shows(page.locator("main"), new RegExp(`Posledná chyba.*Vytvorené[^:]*${inTokyo}`, "s"));
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const dark = await ground();

  await field(page, "Jazyk").selectOption("cs");
  await shows(page.locator("main"), "Poslední chyba");
  await field(page, "Vzhled").selectOption("light");
  await page.goto(`${node.url}/#/`);
  await page.reload();
  await shows(page.locator("main"), "1 úloha selhala ve frontě standard");
  expect(await page.locator("html").getAttribute("lang")).toBe("cs");
  expect(await ground()).not.toBe(dark);
});

test("on a phone the navigation opens by keyboard, and the new page takes the focus", async () => {
  const page = await open(node, { viewport: { width: 360, height: 740 } });
  await shows(page.locator(":focus"), "Start");
  await page.keyboard.press("Shift+Tab");
  for (const key of ["Enter", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await shows(page.locator("h1:focus"), "Jobs");
  expect(await page.getByRole("link", { name: "Queues" }).count()).toBe(0);
  await press(page, "Menu");
  await page.getByRole("link", { name: "Queues" }).click();
  await shows(page.locator("h1"), "Queues");
});
