import { afterAll, expect, test } from "vitest";
import { files } from "../e2e/contexts/project.ts";
import { shareNode } from "../support/node.ts";
import { field, press, region, shareBrowser, shows } from "./chromium.ts";

const open = await shareBrowser();
const node = await shareNode(afterAll, { files });

test("a context is made after a misspelling is mended, and deleted", async () => {
  const page = await open(node, { route: "/admin/contexts", expected: /422/ });
  await page.getByRole("link", { name: "New context" }).click();
  await field(page, "Name").fill("billing");
  await field(page, "Plugins").check();
  await field(page, "Plugins 1").fill("shpo");
  await press(page, "Save");
  await shows(page.getByRole("group", { name: "Plugins", exact: true }), 'Did you mean "shop"?');
  await field(page, "Plugins 1").fill("shop");
  await press(page, "Save");
  await page.waitForURL(/contexts\/billing$/);
  expect((await node.get("/contexts/billing")).spec.plugins).toEqual(["shop"]);

  await press(page, "Delete…");
  await press(page, "Delete");
  await shows(region(page, "What jobs may use"), "system");
  expect((await node.request("GET", "/contexts/billing")).status).toBe(404);
});

test("an edit keeps an empty list of hosts empty, since no list would allow every public one", async () => {
  await node.put("/contexts/sealed", { hosts: [] });
  const page = await open(node, { route: "/admin/contexts/sealed" });
  await press(page, "Add to Folders");
  await field(page, "Folders 1").fill("<b>in</b>");
  await press(page, "Save");
  await shows(page.locator("main"), "Saved as version 2");
  expect((await node.get("/contexts/sealed")).spec.hosts).toEqual([]);
  await page.goto(`${node.url}/#/admin/contexts`);
  await shows(region(page, "What jobs may use"), "<b>in</b>");
});

test("a plugin is excluded from background processing, and its job goes on once it is included", async () => {
  const page = await open(node, { route: "/admin/plugins" });
  await press(page, "Exclude mail");
  await shows(region(page, "Loaded plugins"), /mail\s+Excluded/);
  const id = await node.enqueue("mail.where");
  expect((await node.get(`/jobs/${id}/why`)).reason).toBe("plugin-switched-off");
  await press(page, "Include mail");
  await node.reach(id, "succeeded");
});
