import { execSync } from "node:child_process";
import { expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { startNode } from "../support/node.ts";
import { press, region, shareBrowser, shows } from "./chromium.ts";
import { files } from "./shop.ts";

const open = await shareBrowser();

const cell = (page, queue, column) =>
  region(page, "Queues").getByRole("row").filter({ hasText: queue }).locator(`[data-label=${column}]`);

test("an empty node shows a command that runs a first job, which then appears", async () => {
  const node = await startNode();
  const page = await open(node);
  execSync(await region(page, "Run your first job").getByText("curl").textContent(), {
    cwd: node.folder,
    stdio: "pipe",
  });
  await shows(region(page, "Newest jobs"), /core\.echo.*Succeeded/);
  expect(await region(page, "Run your first job").count()).toBe(0);
});

test("counts, threads and jobs follow the node's events", async () => {
  const node = await startNode({ args: ["--max-threads", "6"] });
  const page = await open(node);
  // With the page's polling gone, only the event stream can bring news.
  await page.addInitScript(() => {
    window.setInterval = () => 0;
  });
  await page.reload();
  await shows(region(page, "Nodes"), /0 busy · \d live · 6 max/);

  const first = await node.enqueue("core.sleep", { ms: 600_000 });
  await node.enqueue("core.sleep", { ms: 600_000 });
  await shows(cell(page, "standard", "Running"), /^2$/);
  await shows(cell(page, "standard", "Threads"), /^2$/);
  await shows(region(page, "Nodes"), /2 busy · [2-6] live · 6 max/);

  await node.post(`/jobs/${first}/cancel`);
  await shows(region(page, "Jobs by state"), /Running 1.*Cancelled 1/);
  await shows(region(page, "Newest jobs"), /Running.*Cancelled/);
});

test("three clicks lead from the start page to the retry of the jobs that broke with one error", async () => {
  const node = await startNode({ files });
  const broken = [];
  for (const text of ["order 17 is unknown", "the disk is read-only", "order 18 is unknown"])
    broken.push((await node.run("shop.complain", { text })).id);
  const page = await open(node);
  await page.getByRole("link", { name: "3 jobs are broken in standard" }).click();
  await shows(region(page, "Broken jobs by error"), /2order 18 is unknown.*1the disk is read-only/);
  await press(page, "Retry order 18 is unknown");
  await press(page, "Retry 2 jobs");
  await shows(page.getByRole("alert"), "2 jobs retried");
  for (const id of broken) await node.reach(id, "broken");
  const attempts = await Promise.all(broken.map(async (id) => (await node.get(`/jobs/${id}/attempts`)).items.length));
  expect(attempts).toEqual([2, 1, 2]);

  await node.post("/queues/standard/pause");
  for (const _ of [1, 2]) await node.enqueue("core.echo");
  await shows(region(page, "Backlog against threads"), "2 queued 0 threads");
});

test("a queue is paused and resumed by keyboard", async () => {
  const node = await startNode({ files });
  const page = await open(node);
  await page.getByRole("button", { name: "Pause invoices" }).press("Enter");
  await shows(region(page, "Queues"), "invoices Paused");
  await node.enqueue("shop.invoice", { id: 1, currency: "EUR" });
  await shows(cell(page, "invoices", "Queued"), /^1$/);

  await page.keyboard.press("Enter");
  await shows(cell(page, "invoices", "Succeeded"), /^1$/);
});

test("a node shows its types and its heartbeat, and is drained and resumed", async () => {
  const node = await startNode({ args: ["--node-name", "north", "--node-types", "web,background"] });
  const page = await open(node);
  const nodes = region(page, "Nodes");
  await shows(nodes, /Types\s*web, background/);
  const heartbeat = () => nodes.locator("dt:text('Heartbeat') + dd time").getAttribute("datetime");
  const first = await heartbeat();
  await eventually(async () => expect((await heartbeat()) > first).toBe(true));

  const id = await node.enqueue("core.sleep", { ms: 600_000 });
  await node.reach(id, "running");
  await press(page, "Drain north");
  await press(page, "Drain node");
  await shows(nodes, "Draining");
  await node.post(`/jobs/${id}/cancel`);
  await shows(nodes, "Drained");
  await shows(region(page, "Needs attention"), "The node north takes no jobs");

  await node.enqueue("core.echo");
  await shows(cell(page, "standard", "Queued"), /^1$/);
  await press(page, "Resume north");
  await shows(cell(page, "standard", "Succeeded"), /^1$/);
  await shows(nodes, /north\s*Up\s*Drain/);
});

test("a plugin that failed to load is shown with its file, line and message", async () => {
  const node = await startNode({ files: { "plugins/crm.ts": '\n\nthrow new Error("CRM_URL is not set");\n' } });
  const page = await open(node);
  await page.getByRole("link", { name: "The plugin crm failed to load" }).click();
  await shows(region(page, "Plugin crm"), /plugins\/crm\.ts:3.*CRM_URL is not set/);
});

test("the page says that it is stale while the node is down, and catches up after its restart", async () => {
  const node = await startNode();
  const page = await open(node, { expected: /net::ERR_/ });
  await node.run("core.echo");
  await shows(cell(page, "standard", "Succeeded"), /^1$/);

  await node.stop("SIGKILL");
  await shows(page.getByRole("status"), "Stale");
  await shows(page.getByRole("alert"), "may be out of date");
  await shows(cell(page, "standard", "Succeeded"), /^1$/);
  await press(page, "Pause standard");
  await shows(region(page, "Queues"), "The node does not answer");

  const restarted = await startNode({ folder: node.folder, args: ["--port", new URL(node.url).port] });
  await restarted.run("core.echo");
  await shows(page.getByRole("status"), "Live");
  await shows(cell(page, "standard", "Succeeded"), /^2$/);
  await eventually(async () => expect(await page.getByText("may be out of date").count()).toBe(0));
});

test("a restart with another token leads back to the sign-in form", async () => {
  const node = await startNode();
  const page = await open(node, { expected: /net::ERR_|status of 401/ });
  await node.stop();
  const env = { MILLRACE_TOKEN: "another-token-of-a-good-length-0123456789" };
  await startNode({ folder: node.folder, args: ["--port", new URL(node.url).port], env });
  await shows(page.locator("main"), "Your session has ended");
});
