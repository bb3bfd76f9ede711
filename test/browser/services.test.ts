import { afterAll, expect, test } from "vitest";
import { act, shows as reaches, servicesProject } from "../e2e/services/project.ts";
import { startNode } from "../support/node.ts";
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

const SERVICES = `
{kind: service, name: trunk, spec: {activity: duty.stay, input: {as: "<b>guard</b>"}, title: {en: Trunk, cs: Kmen}}}
---
{kind: service, name: leaf, spec: {parent: trunk, launcher: say.sh, args: [rustling], every: 1h}}`;

const cleanUps = [];
afterAll(async () => {
  for (const task of cleanUps.reverse()) await task();
});
const cleanUp = (task) => cleanUps.push(task);
const node = await startNode({ folder: servicesProject(cleanUp, { "definitions/services.yaml": SERVICES }), cleanUp });
const open = await shareBrowser();

const row = (page, sid) => page.getByRole("row").filter({ has: page.locator(`th a[href="#/services/${sid}"]`) });
const offered = (page) => page.locator(".heading button").allTextContents();

test("an operator stops a service by keyboard, which stops its subtree, and resumes it from the start page", async () => {
  const page = await open(await signedInAs(node, "operator"), { route: "/services" });
  await shows(row(page, "trunk"), "Runningon duty <b>guard</b>");
  await page.getByRole("button", { name: "Stop trunk" }).press("Enter");
  await shows(page.getByRole("dialog"), "All the services below it stop too");
  await page.getByRole("button", { name: "Stop service" }).press("Enter");
  await shows(row(page, "trunk"), /Stopped.*Resume$/);
  await shows(row(page, "leaf"), /StoppedOff with trunk(?!.*(Run now|Resume))/);
  await reaches(node, "trunk", { state: "stopped", still: true });

  await page.getByRole("link", { name: "Start", exact: true }).click();
  await page.getByRole("link", { name: "The service trunk is stopped" }).click();
  await press(page, "Resume");
  await shows(region(page, "Details"), /PID\d+/);
  await reaches(node, "leaf", "waiting-to-run");
});

test("each action is offered only where it is allowed", async () => {
  const page = await open(node, { route: "/services/leaf" });
  await shows(region(page, "Log"), "rustling");
  expect(await offered(page)).toEqual(["Run now", "Stop…", "Disable…"]);
  await expectAccessible(page);
  await expectFitsAPhone(page);
  await press(page, "Run now");
  await shows(region(page, "Log"), /rustling.*rustling/);
  await press(page, "Disable…");
  await press(page, "Disable service");
  await page.getByRole("button", { name: "Enable" }).waitFor();
  expect(await offered(page)).toEqual(["Enable"]);
  await act(node, "leaf", "enable");

  for (const [sid, deletable, hasWork] of [
    ["leaf", 1, 1],
    ["trunk", 0, 1],
    ["KILLER", 0, 0],
  ]) {
    await page.goto(`${node.url}/#/services/${sid}/definition`);
    await shows(page.locator("h1"), new RegExp(sid, "i"));
    await region(page, "When").waitFor();
    expect(
      [await page.getByRole("button", { name: "Delete" }).count(), await region(page, "Work").count()],
      sid,
    ).toEqual([deletable, hasWork]);
  }

  const viewer = await open(await signedInAs(node, "viewer"), { route: "/services", locale: "cs-CZ" });
  await shows(row(viewer, "trunk"), /Kmen.*Běží/);
  expect(await viewer.locator("main button:not([aria-expanded])").count()).toBe(0);
  await press(viewer, "Služby pod trunk");
  await row(viewer, "leaf").waitFor({ state: "detached" });
});

test("all days fills the weekly grid, and single days can then differ", async () => {
  const page = await open(node, { route: "/services/_new", expected: /422/ });
  await field(page, "Name").fill("office");
  await page.getByRole("combobox", { name: "Activity" }).fill("core.echo");
  await field(page, "Pause between cycles").fill("30");
  await field(page, "All days").uncheck();
  await press(page, "Save");
  await shows(page.getByRole("group", { name: "Window" }), "must name a day");

  await field(page, "All days: from").fill("08:00");
  await field(page, "All days: to").fill("18:00");
  for (const day of ["Mon", "Thu", "Sun"]) {
    expect(await field(page, day).isChecked()).toBe(true);
    expect([await field(page, `${day}: from`).inputValue(), await field(page, `${day}: to`).inputValue()]).toEqual([
      "08:00",
      "18:00",
    ]);
  }
  await field(page, "Parent").fill("trnk");
  await press(page, "Save");
  await faultAt(field(page, "Parent"), /trunk/);
  await expectAccessible(page);
  await expectFitsAPhone(page);
  await field(page, "Parent").fill("trunk");
  await press(page, "Save");
  await shows(region(page, "Window"), /Mon08:00–18:00.*Sun08:00–18:00/);
  const hours = { from: "08:00", to: "18:00" };
  expect((await node.get("/services/office")).spec).toMatchObject({ every: "30m", window: { all: hours } });

  await page.getByRole("link", { name: "Definition" }).click();
  for (const day of ["Tue", "Wed", "Thu", "Sun"]) await field(page, day).uncheck();
  await field(page, "Sat: to").fill("");
  await press(page, "Save");
  await shows(page.locator("main"), "Saved as version 2");
  expect((await node.get("/services/office")).spec.window).toEqual({ mon: hours, fri: hours, sat: { from: "08:00" } });
});

test("a service that a plugin offers is changed before it has ever been saved", async () => {
  const page = await open(node, { route: "/services/duty.sentry/definition" });
  await shows(page.locator("main"), "Not saved yet");
  await field(page, "Pause between cycles").fill("5");
  await press(page, "Save");
  await shows(page.locator("main"), "Saved as version 1");
  expect((await node.get("/services/duty.sentry")).spec).toMatchObject({ activity: "duty.stay", every: "5m" });
});

test("a service that keeps failing needs attention once, and its cycles stay out of the list of jobs", async () => {
  await node.put("/services/unlucky", { activity: "duty.fail", input: { unless: "never" } });
  const page = await open(node);
  await shows(region(page, "Needs attention"), "The service unlucky keeps failing no luck");
  expect(await region(page, "Needs attention").textContent()).not.toContain("broken in system");
  await page.getByRole("link", { name: "The service unlucky" }).click();
  await shows(region(page, "Last error"), /cycles in a row failed.*no luck/);

  await page.getByRole("link", { name: "Jobs", exact: true }).click();
  await page.locator(".empty", { hasText: /no jobs/i }).waitFor();
  await field(page, "Cycles of services").check();
  await shows(page.getByRole("table"), "duty.fail");
  await node.request("DELETE", "/services/unlucky");
});

test("stopping MASTER warns that it holds all work, and the start page then says so", async () => {
  const page = await open(node, { route: "/services" });
  await press(page, "Stop MASTER");
  await shows(page.getByRole("dialog"), "This holds all work");
  await press(page, "Stop service");
  await shows(page.locator("main"), "Nothing runs any more");
  await page.getByRole("link", { name: "Start", exact: true }).click();
  await shows(region(page, "Needs attention"), "All work is held");
  await act(node, "MASTER", "resume");
});
