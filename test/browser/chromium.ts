import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { eventually } from "../support/client.ts";
import { newToken } from "../support/visitor.ts";

/** The headless shell is the same engine without the browser's own windows, which cost a second for each page. */
function launchChromium() {
  const executablePath = ["chromium-headless-shell", "chromium"]
    .flatMap((program) => process.env.PATH.split(delimiter).map((folder) => join(folder, program)))
    .find((path) => existsSync(path));
  if (!executablePath) throw new Error("chromium is not on PATH. On Debian: apt-get install chromium");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * One browser for all the tests of a file. Gives the function that opens a page of a node, signed in unless told
 * otherwise. The test fails on a request to another origin, and on a console error that does not match `expected`.
 */
export async function shareBrowser() {
  const browser = await launchChromium();
  afterAll(() => browser.close());

  return async (node, { route = "", signedIn = true, expected = undefined, alsoAt = node.url, ...options } = {}) => {
    const page = await browser.newPage({ locale: "en-US", ...options });
    page.setDefaultTimeout(60_000);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => {
      if (message.type() === "error" && !expected?.test(message.text())) faults.push(message.text());
    });
    page.on("request", (request) => {
      if (![node.url, alsoAt].some((url) => request.url().startsWith(`${url}/`)))
        faults.push(`a request to ${request.url()}`);
    });
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });

    await page.goto(signedIn ? `${node.url}/#token=${encodeURIComponent(node.token)}` : node.url);
    if (signedIn) await shows(page.getByRole("status"), /Live|Živě|Naživo/);
    if (route) await page.goto(`${node.url}/#${route}`);
    return page;
  };
}

/** For `open`: the node, with a token of that role in the place of the admin's. */
export const signedInAs = async (node, role) => ({ ...node, token: (await newToken(node, role)).token });

/** Fails if the page as it is now would run off the side of a phone. */
export async function expectFitsAPhone(page) {
  const size = page.viewportSize();
  await page.setViewportSize({ width: 360, height: 740 });
  await eventually(async () =>
    expect(await page.evaluate(() => document.documentElement.scrollWidth), page.url()).toBe(360),
  );
  await page.setViewportSize(size);
}

/** Waits until the element's text holds this text, or matches this pattern. */
export const shows = (locator, text) => eventually(async () => expect(await locator.textContent()).toMatch(text));

export const region = (page, name) => page.getByRole("region", { name, exact: true });

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** A control of a form, by its label. */
export const field = (page, name) =>
  page.getByLabel(name, { exact: true }).and(page.locator("input, select, textarea"));

/** Waits until the node's fault is shown at that control. */
export const faultAt = (control, text) =>
  eventually(async () => {
    const notes = await control.evaluate(
      (it) => it.ariaInvalid === "true" && document.getElementById(it.getAttribute("aria-describedby")).textContent,
    );
    expect(notes || "no fault").toMatch(text);
  });

/** Fails on what axe finds serious or critical in the page as it is now. */
export async function expectAccessible(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(
    serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`)),
    page.url(),
  ).toEqual([]);
}

export const PHONE = { colorScheme: "dark", viewport: { width: 360, height: 740 } };

/** Each route, once it shows its text, is accessible, fits the screen, offers no change, and never says "private". */
export async function expectReadOnly(page, textsByRoute) {
  for (const [route, text] of Object.entries(textsByRoute)) {
    await page.goto(new URL(`#${route}`, page.url()).href);
    await shows(page.locator("main"), text);
    await expectAccessible(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), route).toBe(page.viewportSize().width);
    expect(await page.locator("main button:enabled:not([aria-pressed])").allTextContents(), route).toEqual([]);
    expect(await page.content()).not.toContain("private");
  }
}
