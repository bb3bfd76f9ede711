import { afterAll, expect, test } from "vitest";
import { shareNode } from "../support/node.ts";
import { newToken } from "../support/visitor.ts";
import {
  expectAccessible,
  expectReadOnly,
  faultAt,
  field,
  PHONE,
  press,
  region,
  shareBrowser,
  shows,
} from "./chromium.ts";
import { files } from "./shop.ts";

const TILLS = `
  import { defineActivity, definePlugin, PermanentError } from "@millrace/sdk";
  const count = defineActivity({
    async run({ store }, job) {
      if (store === "<b>Brno</b>" && !(await job.state.get("closed"))) throw new PermanentError("its till is open");
      return { counted: store };
    },
  });
  const close = defineActivity({ run: (_, job) => job.state.set("closed", true) });
  export default definePlugin({ name: "tills", activities: { count, close } });`;

const node = await shareNode(afterAll, { files: { ...files, "plugins/tills.ts": TILLS } });
const open = await shareBrowser();

const echo = { activity: "core.echo" };
const day = { day: "=parameters.day" };
await node.put("/flows/reports", {
  parameters: { day: { type: "string" } },
  steps: { print: { ...echo, input: day } },
});
await node.put("/flows/day-close", {
  confirm: true,
  parameters: { day: { type: "string" }, stores: { type: "array" }, audit: { type: "boolean" } },
  steps: {
    count: { activity: "tills.count", forEach: "=parameters.stores", input: { store: "=item" } },
    audit: { ...echo, when: "=parameters.audit" },
    report: { flow: "reports", after: ["count", "audit"], input: day },
  },
});

const step = (page, name) => page.locator(`.graph a[title="${name}"]`);
const heading = (page) => page.locator(".heading");

test("an operator starts a flow with confirmation, finds the broken item, resumes, and makes a second revision", async () => {
  const page = await open(
    { ...node, token: (await newToken(node, "operator")).token },
    { route: "/flows", expected: /422/ },
  );
  await press(page, "Start day-close");
  await shows(page.getByRole("dialog"), "asks for confirmation");
  await field(page, "Stores").fill('["Praha", "<b>Brno</b>"]');
  await field(page, "Batch").selectOption("By key");
  await field(page, "Key of the batch").fill("=day");
  await press(page, "Confirm and start");
  await faultAt(field(page, "Day"), /required/);
  await field(page, "Day").fill("20270105");
  await press(page, "Confirm and start");
  await shows(heading(page), /Run \d+Broken/);

  await page.getByRole("link", { name: "Start", exact: true }).click();
  await page.getByRole("link", { name: "1 run of the flow day-close is broken Batch 20270105" }).click();
  await shows(step(page, "count"), "Broken 1 of 2");
  await shows(step(page, "audit"), "Skipped");
  await shows(step(page, "report"), "Waiting");
  await shows(region(page, "Items of count"), /Item 1Broken"<b>Brno<\/b>"its till is open/);
  await page.getByRole("link", { name: "Item 0" }).click();
  await shows(region(page, "Item 0"), '"counted": "Praha"');
  await expectAccessible(page);

  const run = page.url();
  await page.goto(`${node.url}/#/jobs/${/runs\/(\d+)/.exec(run)[1]}`);
  await press(page, "Retry…");
  await shows(page.getByRole("dialog"), "its till is open");
  expect(await page.getByRole("dialog").getByRole("textbox").count()).toBe(0);
  await press(page, "Back");
  await page.goto(run);

  await node.run("tills.close");
  await press(page, "Resume…");
  await press(page, "Resume the run");
  await shows(step(page, "report"), "Succeeded");
  await step(page, "report").press("Enter");
  await shows(region(page, "Steps of reports"), /print.*Succeeded/);
  await shows(region(page, "Step print"), '"day": "20270105"');

  await press(page, "New revision…");
  await field(page, "Audit").check();
  await press(page, "Confirm and start");
  await shows(region(page, "Details"), /20270105Revision2/);
  await shows(step(page, "audit"), "Succeeded");
  await page.goto(`${node.url}/#/flows/_batches`);
  await field(page, "Key").fill("20270105");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("table"), /20270105.*day-closeRevision 1: SucceededRevision 2: Succeeded/);
});

test("a run's graph follows its steps, a step's job leads back to it, and cancelling asks first", async () => {
  await node.put("/flows/packing", { steps: { pack: { activity: "shop.pack" }, ship: { ...echo, after: ["pack"] } } });
  const page = await open(node, { route: "/flows/packing" });
  await shows(region(page, "Runs"), "No runs");
  const { id } = await node.post("/flows/packing/runs");
  await shows(step(page, "pack"), "Running");
  await step(page, "pack").click();
  await page.getByRole("link", { name: /Open job/ }).click();
  await region(page, "Details").getByRole("link", { name: id, exact: true }).click();
  await shows(page.locator("h1"), `Run ${id}`);
  await press(page, "Cancel…");
  expect((await node.get(`/runs/${id}`)).state).toBe("running");
  await press(page, "Cancel the run");
  await shows(heading(page), "Cancelled");
  await shows(step(page, "ship"), "Cancelled");
});

test("a flow is built step by step on its graph, a renamed step keeps its place, and a fault opens its step", async () => {
  const page = await open(node, { route: "/flows/_new", expected: /422/ });
  await field(page, "Name").fill("built");
  await field(page, "Activity").fill("core.ecko");
  await press(page, "Add a step after it");
  await field(page, "Flow").fill("reports");
  await field(page, "Day").fill("today");
  await press(page, "Save");
  await faultAt(field(page, "Activity"), /core\.echo/);
  await shows(step(page, "step1"), "Has a fault");
  await field(page, "Activity").fill("core.echo");
  await field(page, "Name of the step").fill("step2");
  await faultAt(field(page, "Name of the step"), /Another step/);
  await field(page, "Name of the step").fill("first");
  await expectAccessible(page);
  await press(page, "Save");
  await shows(step(page, "step2"), "After: first");
  expect((await node.get("/flows/built")).spec.steps).toEqual({
    first: { ...echo, after: [] },
    step2: { flow: "reports", input: { day: "today" }, after: ["first"] },
  });
});

test("a flow that is too large to draw is listed in pages, which can show only the broken steps", async () => {
  const steps = Object.fromEntries(Array.from({ length: 160 }, (_, at) => [`s${at}`, echo]));
  await node.put("/flows/wide", { steps: { ...steps, last: { activity: "shop.complain", input: { text: "no" } } } });
  const { id } = await node.post("/flows/wide/runs?wait=50s");
  const page = await open(node, { route: `/flows/wide/runs/${id}` });
  await shows(region(page, "Steps"), /160 of 161 done.*s19/);
  await press(page, "Next");
  await shows(region(page, "Steps"), "s39");
  await press(page, "Broken 1");
  await shows(region(page, "Steps").locator("tbody"), /^lastBroken/);
});

test("the form of a trigger's token offers the flows", async () => {
  const page = await open(node, { route: "/admin/tokens" });
  await page
    .getByRole("button", { name: /token…/ })
    .first()
    .click();
  await field(page, "Name").fill("closer");
  await page.getByLabel("Role").selectOption("trigger");
  for (const name of ["flow:day-close", "core.echo"])
    await field(page, "Add an activity, a flow or a profile").selectOption(name);
  await page.getByRole("dialog").locator("[type=submit]").click();
  await shows(page.getByRole("table"), "of flow:day-close, core.echo");
});

test("on a phone, in the dark and in Czech, a viewer follows a run without its data", async () => {
  const input = { day: "private", stores: ["private"], audit: true };
  const { id } = await node.post("/flows/day-close/runs?wait=50s", { input, batch: { key: "=day" }, confirmed: true });
  const page = await open({ ...node, token: (await newToken(node, "viewer")).token }, { ...PHONE, locale: "cs-CZ" });
  const pages = {
    "/flows": "day-close",
    "/flows/_batches": "Revize 1",
    "/flows/day-close": /count.*Dokončeno/,
    "/flows/day-close/definition": /Vnořený tok/,
    [`/flows/day-close/runs/${id}?step=count/0`]: /Položka 0.*Položka 0/,
  };
  await expectReadOnly(page, pages);
});
