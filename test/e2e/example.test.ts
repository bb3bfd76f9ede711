import { execFile } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { startNode } from "../support/node.ts";
import { makeProject, writeFiles } from "../support/project.ts";
import { checkout } from "../support/runtime.ts";
import { runCycle } from "./services/project.ts";

const example = join(checkout, "examples/shop");

function copyExample() {
  const root = makeProject();
  const folder = join(root, "examples/shop");
  cpSync(example, folder, { recursive: true, filter: (path) => !["data", "exchange"].includes(basename(path)) });
  return { root, folder };
}

/** Runs the README's own line, with only the port changed. */
async function postOrder(root, url) {
  const readme = readFileSync(join(checkout, "README.md"), "utf8");
  const line = /^\s*(curl .*examples\/shop\/order\.json.*)$/m.exec(readme.replaceAll("\\\n", " "))?.[1];
  expect(line).toContain("http://127.0.0.1:7410/");
  const command = line.replace(":7410/", `:${new URL(url).port}/`);
  return JSON.parse((await promisify(execFile)("sh", ["-c", command], { cwd: root })).stdout);
}

test("the README's curl line gets the order's invoice, which survives kill -9", async () => {
  const { root, folder } = copyExample();
  const node = await startNode({ folder });
  const job = await postOrder(root, node.url);
  await node.stop("SIGKILL");

  expect(job).toMatchObject({ state: "succeeded", queue: "invoices", attempts: 1 });
  expect(job.output).toMatchObject({
    number: "INV-SO-10482",
    lines: [{ netCents: 14094 }, { netCents: 5625 }, { netCents: 14280 }, { netCents: 8999 }],
    // Rounded line by line, the 7% would come to 1381.
    vat: [
      { percent: 7, netCents: 19719, vatCents: 1380 },
      { percent: 19, netCents: 23279, vatCents: 4423 },
    ],
    netCents: 42998,
    vatCents: 5803,
    totalCents: 48801,
  });

  const restarted = await startNode({ folder });
  expect(await restarted.get(`/jobs/${job.id}`)).toEqual(job);
  expect((await restarted.get(`/jobs/${job.id}/logs`)).items).toMatchObject([{ message: "invoiced" }]);
  const label = ["Example Trading GmbH", "Beispielstraße 12", "20095 Hamburg", "DE"];
  await eventually(async () => {
    const { items } = await restarted.get("/jobs?activity=shop.ship");
    expect(items).toMatchObject([{ state: "succeeded", parentId: job.id, output: { pieces: 22, label } }]);
  });
});

test("the example refuses a price that is not in whole cents, and names the field", async () => {
  const node = await startNode({ folder: copyExample().folder });
  const order = JSON.parse(readFileSync(join(example, "order.json"), "utf8"));
  order.lines[1].unitCents = 18.75;
  const { status, body } = await node.request("POST", "/activities/shop.invoice/jobs", order);
  expect(status).toBe(422);
  expect(body.errors).toMatchObject([{ field: expect.stringMatching(/lines\W1\W+unitCents/) }]);
});

test("the example is at work by itself: the bakery's first order is converted, backed up, picked and loaded", async () => {
  const node = await startNode({ folder: copyExample().folder });
  const [{ jobId }] = await eventually(async () => {
    const { items } = await node.get("/backups?q=SO-20001&state=succeeded");
    expect(items).toHaveLength(1);
    return items;
  });
  await node.post("/services/bakery/stop");
  // Its next turn may be half a minute away.
  await node.post("/rules/van/disable");
  await eventually(async () => expect((await node.get("/runs")).items[0]).toMatchObject({ state: "succeeded" }));
  await node.post("/rules/van/run");

  await eventually(async () => {
    const { items } = await node.get("/jobs?queue=warehouse&flow=dispatch&state=succeeded");
    expect(items.map(({ output }) => output)).toContainEqual({ orderId: "SO-20001", branch: "Košice", pieces: 4 });
    expect(existsSync(join(node.folder, `exchange/out/orders-20001-${jobId}.json`))).toBe(false);
  });
  expect((await node.get("/job-counts")).counts.broken).toBe(0);
});

test("the example's bakery stops ordering while nothing is dispatched", async () => {
  const { folder } = copyExample();
  writeFiles(folder, Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`exchange/in/${n}.txt`, "left over"])));
  const node = await startNode({ folder });
  expect(await runCycle(node, "bakery")).toMatchObject({ state: "succeeded" });
  expect(readdirSync(join(folder, "exchange/in"))).toHaveLength(30);
  expect((await node.get("/backups")).items).toEqual([]);
});
