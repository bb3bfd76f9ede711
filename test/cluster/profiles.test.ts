import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shows } from "../e2e/services/project.ts";
import { eventually } from "../support/client.ts";
import { download, hook } from "../support/hooks.ts";
import { makeCluster } from "./cluster.ts";

/** Its poll stays between accepting a file and deleting it until the gate opens, which is where a death hurts most. */
const slowFolder = `
  import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
  import { setTimeout } from "node:timers/promises";
  import { definePlugin } from "@millrace/sdk";

  async function poll(_options, inbox) {
    for (const name of readdirSync("in").filter((name) => name !== ".keep").sort()) {
      await inbox.accept({ id: name, name, body: readFileSync("in/" + name) });
      while (!existsSync("gate-all")) await setTimeout(50, null, { signal: inbox.signal });
      rmSync("in/" + name);
    }
  }
  export default definePlugin({ name: "slow", channels: { folder: { receiver: { interval: "200ms", poll } } } });`;

const converting = { parse: { format: "csv" }, format: { format: "ndjson" } };

test.concurrent("a large input that one node takes is converted by another, and found on both", async ({
  onTestFinished,
}) => {
  const cluster = await makeCluster(onTestFinished);
  const [front, back] = [
    await cluster.start("front", { types: "front" }),
    await cluster.start("back", { types: "background" }),
  ];
  const receive = { channel: "http" };
  await front.put("/profiles/large", { receive, ...converting, backup: { index: true } });
  const rows = Array.from({ length: 3000 }, (_, n) => ({ no: `PO-${n}`, text: "ü".repeat(500) }));
  const input = `no,text\n${rows.map(({ no, text }) => `${no},${text}\n`).join("")}`;
  const result = rows.map((row) => `${JSON.stringify(row)}\n`).join("");

  const answer = await hook(front, "large?wait=50s", input);
  expect([answer.status, answer.text === result]).toEqual([200, true]);
  const id = answer.headers.get("millrace-job");
  expect(await front.get(`/jobs/${id}`)).toMatchObject({ node: "back", attempts: 1 });
  for (const node of [front, back])
    await eventually(async () => expect((await node.get("/backups?q=po-2999")).items).toMatchObject([{ jobId: id }]));

  await front.stop("SIGKILL");
  expect((await download(back, id)).text === input).toBe(true);
  const restart = await back.reach((await back.post(`/jobs/${id}/restart`)).id, "succeeded");
  expect((await download(back, restart.id, "result")).text === result).toBe(true);
});

test.concurrent("a polling channel goes on when its node dies, and each file is delivered once", async ({
  onTestFinished,
}) => {
  const cluster = await makeCluster(onTestFinished, { files: { "in/.keep": "", "plugins/slow.ts": slowFolder } });
  const nodes = { a: await cluster.start("a"), b: await cluster.start("b") };
  const drop = (name) => writeFileSync(join(cluster.folder, "in", name), `no\n${name}\n`);
  const out = join(cluster.folder, "out");
  const deliver = [{ channel: "folder", directory: "out", name: "{jobId}" }];
  const delivered = () =>
    (existsSync(out) ? readdirSync(out) : [])
      .filter((name) => !name.startsWith("."))
      .map((name) => JSON.parse(readFileSync(join(out, name), "utf8")).no);
  drop("first");
  await nodes.a.put("/profiles/polled", { receive: { channel: "slow.folder" }, ...converting, deliver });

  await eventually(() => expect(delivered()).toEqual(["first"]), 60_000);
  const { node: host } = await shows(nodes.a, "Import.polled", { state: "running" });
  const other = nodes[host === "a" ? "b" : "a"];
  await nodes[host].stop("SIGKILL");
  await shows(other, "Import.polled", { state: "running", node: other.name }, 60_000);
  drop("second");
  cluster.openGate();

  await eventually(() => expect(delivered().sort()).toEqual(["first", "second"]), 60_000);
  expect((await other.get("/backups")).items.map(({ name }) => name)).toEqual(["second", "first"]);
  await eventually(() => expect(readdirSync(join(cluster.folder, "in"))).toEqual([".keep"]));
});
