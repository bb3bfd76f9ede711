import { afterAll, expect, test } from "vitest";
import { connect } from "../support/client.ts";
import { CLIENT, startProvider } from "../support/identity-provider.ts";
import { shareNode } from "../support/node.ts";
import { newToken, newUser, PASSWORD, visitor } from "../support/visitor.ts";
import { press, region, shareBrowser, shows } from "./chromium.ts";
import { files } from "./shop.ts";

const node = await shareNode(afterAll, { files: { ...files, "plugins/faulty.ts": 'throw new Error("private");' } });
const open = await shareBrowser();
const broken = await node.run("shop.complain", { text: "private" });

async function submit(page, name, password = PASSWORD) {
  await page.getByLabel("Name").fill(name);
  await page.getByLabel("Password").fill(password);
  await press(page, "Sign in");
}

async function openAs(name, options = {}) {
  const page = await open(node, { signedIn: false, ...options });
  await submit(page, name);
  await shows(page.getByRole("banner"), name);
  return page;
}

/** Less those that only switch between views. */
const buttons = (page) => page.locator("main button:not([aria-pressed])").allTextContents();
const sections = (page) => page.getByRole("banner").getByRole("navigation").getByRole("link").allTextContents();

test("a viewer sees states and counts, and no data, no buttons and no admin's pages", async () => {
  const page = await openAs(await newUser(node, { role: "viewer" }));
  await shows(region(page, "Needs attention"), "The plugin faulty failed to load");
  await shows(region(page, "Newest jobs"), "shop.complain");
  await shows(region(page, "Nodes"), "Threads");
  expect(await buttons(page)).toEqual([]);
  expect(await sections(page)).toEqual(expect.arrayContaining(["Start", "Jobs", "Queues"]));
  expect(await sections(page)).not.toContain("Admin");
  expect(await page.content()).not.toContain("private");

  await page.goto(`${node.url}/#/jobs/${broken.id}`);
  await shows(region(page, "Attempts"), "Failed");
  await shows(page.getByRole("main"), "A viewer is not shown");
  expect(await buttons(page)).toEqual([]);
  expect(await page.content()).not.toContain("private");
  await page.goto(`${node.url}/#/admin/users`);
  await shows(page.getByRole("main"), "This page is for admins");
});

test("a trigger sees its own jobs, and asks for nothing else", async () => {
  const trigger = await newToken(node, "trigger", { activities: ["core.echo"] });
  await trigger.run("core.echo", "mine");
  const page = await open(node, { signedIn: false });
  await page.goto(`${node.url}/#token=${trigger.token}`);
  await page.getByRole("link", { name: "core.echo" }).click();
  await shows(region(page, "Output"), "mine");
  expect([await sections(page), await buttons(page)]).toEqual([["Jobs"], []]);
});

test("an open page follows a change of role, and goes back to the form when its user is disabled", async () => {
  const name = await newUser(node);
  const page = await openAs(name, { route: `/jobs/${broken.id}`, expected: /status of 40[13]/ });
  await shows(region(page, "Input"), "private");
  expect(await buttons(page)).toContain("Retry…");
  await node.request("PATCH", `/users/${name}`, { role: "viewer" });
  await shows(page.getByRole("banner"), "viewer");
  await shows(page.getByRole("main"), "A viewer is not shown");
  await node.request("PATCH", `/users/${name}`, { disabled: true });
  await shows(page.getByRole("main"), "Your session has ended");
});

test("a user changes its password, stays signed in, and needs the new one next time", async () => {
  const name = await newUser(node);
  const page = await openAs(name, { route: "/account", expected: /status of 401/ });
  await press(page, "Change password…");
  await page.getByLabel("Current password").fill(PASSWORD);
  await page.getByLabel("New password").fill("another long password");
  await press(page, "Change password");
  await shows(page.getByRole("main"), "Your password is changed");
  await page.reload();
  await press(page, "Sign out");
  await submit(page, name);
  await shows(page.getByRole("alert"), "The name or the password is wrong");
  await submit(page, name, "another long password");
  await shows(page.getByRole("banner"), name);
});

test("an admin adds, changes and deletes a user, and the audit shows the change", async () => {
  const page = await open(node, { route: "/admin/users" });
  await press(page, "New user…");
  await page.getByLabel("Name", { exact: true }).fill("night-shift");
  await page.getByLabel("Password").fill(PASSWORD);
  await press(page, "Save user");
  await press(page, "Edit night-shift");
  await page.getByLabel("Role").selectOption("operator");
  await press(page, "Save user");
  await shows(page.getByRole("row", { name: "night-shift" }), "operator");
  expect((await visitor(node.url).signIn("night-shift")).body.role).toBe("operator");
  await press(page, "Delete night-shift");
  await press(page, "Delete user");
  await page.getByRole("row", { name: "night-shift" }).waitFor({ state: "detached" });

  await page.getByRole("link", { name: "Audit" }).click();
  await page.getByLabel("Action", { exact: true }).fill("changeUser");
  await page.getByLabel("Target").fill("/users/night-shift");
  await press(page, "Filter");
  await shows(page.getByRole("table"), /When\s*changeUser.*admin-token.*role: "viewer" → "operator"/s);
});

test("an admin makes a token, sees it once, and revokes it", async () => {
  const page = await open(node, { route: "/admin/tokens" });
  await press(page, "New token…");
  await page.getByLabel("Name", { exact: true }).fill("<b>webshop</b>");
  await page.getByLabel("Role").selectOption("trigger");
  await page.getByLabel("Activities that it may start").fill("shop.invoice, core.*");
  await press(page, "Make token");
  const token = await region(page, "New token").locator("pre").textContent();
  expect(await connect(node.url, token).get("/me")).toMatchObject({ activities: ["shop.invoice", "core.*"] });
  await page.reload();
  await shows(page.getByRole("table"), "<b>webshop</b>");
  expect(await page.content()).not.toContain(token);
  await press(page, "Revoke <b>webshop</b>");
  await press(page, "Revoke token");
  await page.getByRole("row", { name: "webshop" }).waitFor({ state: "detached" });
  expect((await connect(node.url, token).request("GET", "/me")).status).toBe(401);
});

test("people sign in at a provider on another site, or are told that they have no access", async () => {
  const provider = await startProvider([`${node.url}/api/v1/sign-in/providers/corp/callback`], afterAll, "localhost");
  const roles = [{ claim: "groups", value: "staff", role: "viewer" }];
  await node.put("/providers/corp", { issuer: provider.issuer, ...CLIENT, roles });
  for (const [groups, outcome] of [
    [[], "you have no access here"],
    [["staff"], "front-desk viewer"],
  ]) {
    provider.person = { sub: "1", preferred_username: "front-desk", groups };
    const page = await open(node, { signedIn: false, alsoAt: provider.issuer });
    await press(page, "Sign in with corp");
    await page.getByText(outcome).waitFor();
  }
});
