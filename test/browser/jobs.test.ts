import { afterAll, expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { shareNode } from "../support/node.ts";
import { expectAccessible, faultAt, field, press, region, shareBrowser, shows } from "./chromium.ts";
import { files } from "./shop.ts";

const node = await shareNode(afterAll, { files });
const open = await shareBrowser();

const filter = (page, name) => page.getByRole("combobox", { name, exact: true });

const lists = (page, ids) =>
  eventually(async () => {
    const names = await page.getByRole("rowheader").allTextContents();
    expect(names.map((name) => name.split("#")[1])).toEqual(ids);
  });

test("filters and the page are kept in the address", async () => {
  const jobs = Array.from({ length: 30 }, () => ({ activity: "core.echo", input: {}, delay: "1d" }));
  const ids = (await node.post("/jobs/batch", { jobs })).ids.reverse();
  await node.run("core.echo");
  await node.enqueue("core.sleep", { ms: 1 }, { delay: "1d" });

  const page = await open(node, { route: "/jobs" });
  await page.getByRole("link", { name: "Scheduled 31" }).click();
  await filter(page, "Activity").selectOption("core.echo");
  await lists(page, ids.slice(0, 25));
  expect(page.url()).toBe(`${node.url}/#/jobs?state=scheduled&activity=core.echo`);

  await press(page, "Older");
  await page.reload();
  await lists(page, ids.slice(25));
  await page.goBack();
  await lists(page, ids.slice(0, 25));
  await filter(page, "Queue").selectOption("invoices");
  await shows(page.locator("main"), "No job matches");
});

test("a held list stays as it is, and catches up when it is let go or acted on", async () => {
  await node.put("/queues/held", {});
  const first = await node.run("core.echo", {}, { queue: "held" });
  const page = await open(node, { route: "/jobs?queue=held" });
  await lists(page, [first.id]);
  await page.getByLabel("Hold the list still").check();

  const second = await node.run("core.echo", {}, { queue: "held" });
  // Events come in order, so once the page offers this queue it has heard of the second job.
  await node.put("/queues/later", {});
  await shows(filter(page, "Queue"), "later");
  await lists(page, [first.id]);
  await page.getByLabel("Hold the list still").uncheck();
  await lists(page, [second.id, first.id]);

  await page.getByLabel("Hold the list still").check();
  await field(page, `Select job ${first.id}`).check();
  await press(page, "Remove 1 job…");
  await press(page, "Remove 1 job");
  await lists(page, [second.id]);
});

test("a broken job is retried with corrected input, and a large integer keeps every digit", async () => {
  const order = '{"id": 8202522731445525542, "currency": "EUT"}';
  const { id } = await node.post("/activities/shop.invoice/jobs?wait=30s", order);
  const page = await open(node, { route: "/jobs?state=broken&queue=invoices" });
  await page.getByRole("link", { name: `shop.invoice #${id}` }).click();
  await shows(region(page, "Last error"), "no rate for EUT");
  await shows(region(page, "Input"), '"id": 8202522731445525542');
  await shows(region(page, "Log"), 'invoicing {"id":8202522731445525542}');

  await press(page, "Retry…");
  const editor = page.getByRole("textbox", { name: "Input" });
  const text = await editor.inputValue();
  await editor.fill(text.slice(0, -1));
  await press(page, "Retry job");
  await shows(page.getByRole("dialog"), "cannot be read as JSON");
  await editor.fill(text.replace("EUT", "EUR"));
  await press(page, "Retry job");

  await shows(region(page, "Output"), '"invoiced": 8202522731445525542');
  await shows(region(page, "Attempts"), /Succeeded.*Failed.*no rate for EUT/);
});

test("input that the activity's schema refuses is explained at its field, and a decimal comma is taken", async () => {
  const id = await node.enqueue("core.sleep", { ms: 1 }, { delay: "1d" });
  await node.post(`/jobs/${id}/cancel`);
  const page = await open(node, { route: `/jobs/${id}`, expected: /status of 422/ });
  await press(page, "Retry…");
  await field(page, "Ms").fill("soon");
  await press(page, "Retry job");
  await faultAt(field(page, "Ms"), /number/);
  await expectAccessible(page);

  await field(page, "Ms").fill("2,0");
  await press(page, "Retry job");
  await shows(region(page, "Input"), '"ms": 2');
});

test("a running job's log and progress move, a job behind it says why it waits, and cancel frees it", async () => {
  const holder = await node.enqueue("shop.pack", {}, { lockKey: "order-7" });
  const waiter = await node.enqueue("core.echo", {}, { lockKey: "order-7" });
  const page = await open(node, { route: `/jobs/${waiter}` });
  await shows(region(page, "Why it waits"), "order-7");
  await page.getByRole("link", { name: `Open job ${holder}` }).click();
  await shows(region(page, "Progress"), "1 of 4");
  await shows(region(page, "Log"), "waiting for the gate");

  await node.run("shop.open");
  await shows(region(page, "Progress"), "3 of 4");
  await expectAccessible(page);
  await shows(region(page, "Log"), /waiting for the gate.*through the gate/);

  await press(page, "Cancel…");
  await press(page, "Cancel job");
  await shows(page.locator(".heading"), "Cancelled");
  await node.reach(waiter, "succeeded");
});

test("ticked jobs are cancelled, and then all of a filter removed, each after a question with the count", async () => {
  await node.put("/queues/bulk", {});
  const jobs = Array.from({ length: 30 }, () => ({ activity: "core.echo", queue: "bulk", delay: "1d" }));
  const { ids } = await node.post("/jobs/batch", { jobs });
  const other = await node.enqueue("core.echo", {}, { delay: "1d" });
  await node.post(`/jobs/${other}/cancel`);
  const counts = async () => (await node.get("/queues/bulk")).status.counts;

  const page = await open(node, { route: "/jobs?queue=bulk" });
  await field(page, "Select this page").check();
  await field(page, `Select job ${ids.at(-1)}`).uncheck();
  await press(page, "Cancel 24 jobs…");
  await press(page, "Cancel 24 jobs");
  await shows(page.getByRole("alert"), "24 jobs cancelled");
  expect(await counts()).toMatchObject({ scheduled: 6, cancelled: 24 });

  await page.getByRole("link", { name: "Cancelled 24" }).click();
  await press(page, "Remove all 24…");
  await press(page, "Remove 24 jobs");
  await shows(page.getByRole("alert"), "24 jobs removed");
  expect(await counts()).toMatchObject({ scheduled: 6, cancelled: 0 });
  await node.reach(other, "cancelled");
});

test("thousands of jobs are cancelled in the background, with their progress on show", async () => {
  await node.put("/queues/many", {});
  await node.post("/jobs/batch", { jobs: Array(5001).fill({ activity: "core.echo", queue: "many", delay: "1d" }) });
  const page = await open(node, { route: "/jobs?state=scheduled&queue=many" });
  await press(page, "Cancel all 5,001…");
  await press(page, "Cancel 5,001 jobs");
  await shows(region(page, "Deferred changes"), /queue=many.*Succeeded.*5,001 of 5,001/);
  expect((await node.get("/queues/many")).status.counts).toMatchObject({ scheduled: 0, cancelled: 5001 });
});

test("a job is removed only after asking", async () => {
  const { id } = await node.run("core.echo");
  const page = await open(node, { route: `/jobs/${id}`, expected: /status of 404/ });
  await press(page, "Remove…");
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect((await node.request("GET", `/jobs/${id}`)).status).toBe(200);

  await press(page, "Remove…");
  await press(page, "Remove job");
  await page.waitForURL(`${node.url}/#/jobs`);
  const gone = await node.request("GET", `/jobs/${id}`);
  expect(gone.status).toBe(404);
  await page.goto(`${node.url}/#/jobs/${id}`);
  await shows(page.getByRole("alert"), gone.body.detail);
});

test("markup in input, errors, logs, keys and the address stays text", async () => {
  const text = "</pre></textarea><img src=x onerror=alert(1)><script>alert(2)</script>";
  const { id } = await node.run("shop.complain", { text }, { lockKey: text });
  const page = await open(node, { expected: /status of 4/ });
  const staysText = async (locator) => {
    await shows(locator, text);
    expect(await page.locator("main :is(img, script)").count()).toBe(0);
  };

  await staysText(region(page, "Newest jobs"));
  await page.goto(`${node.url}/#/jobs/${id}`);
  for (const name of ["Last error", "Input", "Log", "Attempts", "Details"]) await staysText(region(page, name));
  await page.goto(`${node.url}/#/queues/standard`);
  await staysText(region(page, "Broken jobs by error"));
  await page.goto(`${node.url}/#/jobs?activity=${encodeURIComponent(text)}`);
  await staysText(filter(page, "Activity"));
});

test("at phone width nothing runs off the side, however long the text", async () => {
  const { id } = await node.run("shop.complain", { text: "x".repeat(500) });
  const page = await open(node, { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  for (const route of ["/", `/jobs/${id}`, "/jobs", "/queues/standard"]) {
    await page.goto(`${node.url}/#${route}`);
    await shows(page.locator("main"), "xxxxxxxx");
    const rightmost = await page.$$eval("body *", (all) =>
      Math.max(...all.map((it) => it.getBoundingClientRect().right)),
    );
    expect(rightmost, route).toBeLessThanOrEqual(360);
  }
});
