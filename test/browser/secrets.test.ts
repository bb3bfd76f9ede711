import { expect, test } from "vitest";
import { files, hashOf } from "../e2e/secrets/vault.ts";
import { startNode } from "../support/node.ts";
import { press, region, shareBrowser, shows } from "./chromium.ts";

const open = await shareBrowser();

test("an admin stores, replaces and deletes a secret, and the page keeps no value", async () => {
  const node = await startNode({ files });
  const page = await open(node, { route: "/admin/secrets" });
  const list = region(page, "Stored secrets");
  const read = async () => (await node.run("vault.read", { name: "erp" })).output;
  async function store(value) {
    await page.getByLabel("Value").fill(value);
    await press(page, "Store secret");
    await page.getByRole("dialog").waitFor({ state: "detached" });
  }

  await press(page, "New secret…");
  await page.getByLabel("Name").fill("erp");
  await store("two\nlines");
  await shows(list, "erp");
  expect(await read()).toBe(hashOf("two\nlines"));

  await press(page, "New secret…");
  await page.getByLabel("Name").fill("erp");
  await page.getByLabel("Value").fill("by mistake");
  await press(page, "Store secret");
  await shows(page.getByRole("alert"), "already a secret erp");
  await press(page, "Back");

  await press(page, "Replace erp");
  expect(await page.getByLabel("Value").inputValue()).toBe("");
  await store("another value");
  expect(await read()).toBe(hashOf("another value"));

  await press(page, "Delete erp");
  await press(page, "Delete secret");
  await shows(list, "There are no secrets yet");
});
