import { afterAll, expect, test } from "vitest";
import { shareNode } from "../support/node.ts";
import { press, shareBrowser, shows } from "./chromium.ts";

const node = await shareNode(afterAll);
const open = await shareBrowser();

test("the link signs in, leaves no token in the address or the page, and lasts through a reload", async () => {
  const page = await open(node);
  expect(page.url()).toBe(`${node.url}/#/`);
  await page.reload();
  await shows(page.getByRole("status"), "Live");
  expect(await page.evaluate(() => [localStorage.length, sessionStorage.length, document.cookie])).toEqual([0, 0, ""]);
  expect(JSON.stringify(await page.context().cookies())).not.toContain(node.token);
});

test("the link works in a tab that already shows the sign-in form", async () => {
  const page = await open(node, { signedIn: false });
  await page.getByLabel("Token").waitFor();
  await page.goto(`${node.url}/#token=${node.token}`);
  await shows(page.getByRole("status"), "Live");
  expect(page.url()).not.toContain(node.token);
});

test.each(["not-the-token", "žluťoučký"])(
  "the wrong token %s is refused, and the right one then taken",
  async (wrong) => {
    const page = await open(node, { signedIn: false, route: "/jobs?state=broken", expected: /status of 401/ });
    await page.getByLabel("Token").fill(wrong);
    await page.keyboard.press("Enter");
    await shows(page.getByRole("alert"), "does not accept that token");

    await page.getByLabel("Token").fill(` ${node.token} `);
    await page.keyboard.press("Enter");
    await shows(page.getByRole("navigation", { name: "State" }).locator("[aria-current]"), "Broken");
  },
);

test("signing out ends the session", async () => {
  const page = await open(node);
  await press(page, "Sign out");
  await page.getByLabel("Token").waitFor();
  await page.reload();
  await page.getByLabel("Token").waitFor();
  expect(await page.context().cookies()).toEqual([]);
});
