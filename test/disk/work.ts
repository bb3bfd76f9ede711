import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { refusal } from "../e2e/api/trial.ts";
import { eventually } from "../support/client.ts";

export const files = {
  "plugins/work.ts": `
    import { randomBytes } from "node:crypto";
    import { appendFileSync, existsSync } from "node:fs";
    import { setTimeout } from "node:timers/promises";
    import { definePlugin } from "@millrace/sdk";

    async function run({ folder }, job) {
      while (!existsSync(folder + "/go")) await setTimeout(10);
      job.log.info("nearly done");
      appendFileSync(folder + "/runs", job.id + "\\n");
      return randomBytes(3_000_000).toString("hex");
    }
    export default definePlugin({ name: "work", activities: { large: { run } } });`,
};

/** Starts a job with a large output. `finish` lets it end, and `runs` lists the jobs that have run to their end. */
export async function startLargeJob(node) {
  const id = await node.enqueue("work.large", { folder: node.folder });
  await node.reach(id, "running");
  const file = join(node.folder, "runs");
  const runs = () => (existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : []);
  async function finish() {
    writeFileSync(join(node.folder, "go"), "");
    await eventually(() => expect(runs()).toEqual([id]));
  }
  return { id, finish, runs };
}

/** Enqueues until a job is refused for lack of room, and gives the inputs of the accepted ones by id. */
export async function enqueueUntilRefused(node, options = {}) {
  const accepted = new Map();
  for (;;) {
    const input = randomBytes(50_000).toString("hex");
    const answer = await node.request("POST", "/jobs", { activity: "core.echo", input, ...options });
    if (answer.status !== 202) {
      expect(refusal(answer, 507)).toMatch(/disk.*Nothing was saved/);
      return accepted;
    }
    accepted.set(answer.body.id, input);
  }
}

export async function expectEchoed(node, accepted) {
  for (const [id, input] of accepted) {
    const { state, output, attempts } = await node.get(`/jobs/${id}?wait=50s`);
    expect([state, attempts, output === input]).toEqual(["succeeded", 1, true]);
  }
}

export async function expectReadable(node) {
  expect((await fetch(`${node.url}/healthz`)).status).toBe(200);
  expect((await node.get("/jobs")).items).not.toEqual([]);
  const metrics = await fetch(`${node.url}/metrics`, { headers: { authorization: `Bearer ${node.token}` } });
  expect(await metrics.text()).toContain("millrace_disk_full 1");
}

export const complaints = (node) =>
  node.printed.stdout.split("\n").filter((line) => /"level":"(warn|error)"/.test(line));
