import { afterAll, expect, test } from "vitest";
import { files } from "../e2e/contexts/project.ts";
import { shareNode } from "../support/node.ts";
import { press, region, shareBrowser, shows } from "./chromium.ts";

const open = await shareBrowser();
const node = await shareNode(afterAll, { files });
const route = "/admin/contexts";
const field = (page, name) => page.getByRole("textbox", { name, exact: true });

test("a context is made after a misspelling is mended, and deleted", async () => {
  const page = await open(node, { route, expected: /422/ });
  await press(page, "Add a context…");
  await field(page, "Name").fill("billing");
  await field(page, "Plugins").fill("shpo");
  await field(page, "Hosts").fill(" erp.example\n\n10.0.0.0/8\n");
  await press(page, "Save context");
  await shows(page.getByRole("alert"), 'Did you mean "shop"?');
  await field(page, "Plugins").fill("shop");
  await press(page, "Save context");
  await shows(region(page, "What jobs may use"), "erp.example");
  expect((await node.get("/contexts/billing")).spec).toMatchObject({
    plugins: ["shop"],
    hosts: ["erp.example", "10.0.0.0/8"],
  });

  await press(page, "Delete billing");
  await press(page, "Delete context");
  await page.getByRole("rowheader", { name: "billing" }).waitFor({ state: "detached" });
  expect((await node.request("GET", "/contexts/billing")).status).toBe(404);
});

test("an edit keeps an empty list of hosts empty, and does not overwrite another's change", async () => {
  await node.put("/contexts/sealed", { hosts: [] });
  const page = await open(node, { route, expected: /412/ });
  await press(page, "Edit sealed");
  await field(page, "Folders").fill("<b>in</b>");
  await press(page, "Save context");
  await shows(region(page, "What jobs may use"), "<b>in</b>");
  expect((await node.get("/contexts/sealed")).spec.hosts).toEqual([]);

  await press(page, "Edit sealed");
  await node.put("/contexts/sealed", { secrets: ["theirs"] });
  await press(page, "Save context");
  await shows(page.getByRole("alert"), "is at version 3, not 2");
  expect((await node.get("/contexts/sealed")).spec.secrets).toEqual(["theirs"]);
});

test("a plugin is excluded from background processing, and its job goes on once it is included", async () => {
  const page = await open(node, { route });
  await press(page, "Exclude mail");
  await shows(region(page, "Background processing"), "mail Switched off");
  const id = await node.enqueue("mail.where");
  expect((await node.get(`/jobs/${id}/why`)).reason).toBe("plugin-switched-off");
  await press(page, "Include mail");
  await node.reach(id, "succeeded");
});
