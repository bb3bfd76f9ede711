import { join } from "node:path";
import { eventually } from "../support/client.ts";
import { createDatabase } from "../support/database.ts";
import { millrace } from "../support/runtime.ts";

export const files = {
  "plugins/kept.ts": `
    import { existsSync } from "node:fs";
    import { setTimeout } from "node:timers/promises";
    import { defineActivity, definePlugin, PermanentError } from "@millrace/sdk";

    const activity = (run) => defineActivity({ run });

    export default definePlugin({
      name: "kept",
      activities: {
        busy: activity(async (input, job) => {
          job.log.info(input.text, input);
          job.progress(input);
          await job.state.set(input.text, input);
          job.enqueue("core.echo", input);
          return input;
        }),
        recall: activity(({ text }, job) => job.state.get(text)),
        fail: activity(({ text, final }) => {
          throw final ? new PermanentError(text) : new Error(text);
        }),
        gate: activity(async ({ text }, job) => {
          const drawn = await job.step(text, () => crypto.randomUUID());
          job.log.info(drawn);
          while (!existsSync("open")) await setTimeout(10, null, { signal: job.signal });
          return drawn;
        }),
      },
    });`,
};

const TEXT = String.raw`"nul \u0000 lone \ud800 \udfff pair 😀 line \n \u2028 \\ \" '"`;
export const AWKWARD = `{"text":${TEXT},"big":8202522731445525542,"double":1e+300}`;

/** For MILLRACE_DATABASE. An empty one is the folder's libSQL file. */
export const newDatabase = async (kind) => (kind === "PostgreSQL" ? createDatabase() : "");

export const dumpOf = (node, args = [], options = {}) => millrace(["dump", ...args], { cwd: node.folder, ...options });

export const restoreInto = (folder, database, file, options = {}) =>
  millrace(["restore", file, folder], { env: { MILLRACE_DATABASE: database }, ...options });

export async function post(node, activity, input, options = "", query = "") {
  const answer = await node.request("POST", `/jobs${query}`, `{"activity":"${activity}","input":${input}${options}}`);
  if (answer.status >= 300) throw new Error(answer.text);
  return answer.body.id;
}

/** Leaves records of every kind, with one job running, and gives the ids that the tests ask for. */
export async function fill(node) {
  await node.put("/settings", { keepIdempotencyKeys: "40d" });
  await node.put("/queues/standard", { retry: { initialDelay: "1h" } });
  await node.put("/queues/held", { keep: "9d" });
  await node.post("/queues/held/pause");
  await node.put("/queues/gone", {});
  await node.request("DELETE", "/queues/gone");
  await node.post("/definitions/apply", { documents: [{ kind: "queue", name: "filed", spec: { timeout: "1h" } }] });

  const keyed = await post(node, "kept.busy", AWKWARD, `,"idempotencyKey":${TEXT}`, "?wait=50s");
  await node.reach(Number(keyed) + 1, "succeeded");
  await post(node, "core.echo", JSON.stringify("é".repeat(2_000_000)), "", "?wait=50s");
  await node.reach(await post(node, "kept.fail", AWKWARD), "scheduled");
  const holder = await post(node, "kept.fail", `{"text":${TEXT},"final":true}`, `,"lockKey":${TEXT}`, "?wait=50s");
  const line = [];
  for (const priority of [-2, 2, 0])
    line.push(await post(node, "core.echo", AWKWARD, `,"lockKey":${TEXT},"priority":${priority}`));
  await node.enqueue("core.echo", 1, { queue: "held" });
  await node.enqueue("core.echo", 2, { delay: "900d" });
  await node.post(`/jobs/${await node.enqueue("core.echo", 3, { delay: "1h" })}/cancel`);
  const running = await post(node, "kept.gate", AWKWARD);
  await node.reach(running, "running");
  const removed = (await node.run("core.echo", 4, { idempotencyKey: "removed" })).id;
  await node.request("DELETE", `/jobs/${removed}`);
  const drawn = await eventually(async () => (await node.get(`/jobs/${running}/logs`)).items[0].message);
  return { keyed, holder, line, running, drawn, removed };
}

/** All that the API shows, as text so that no digit is lost, but for one job. */
export async function everything(node, except) {
  const paths = ["/definitions", "/settings", ...["held", "gone", "filed"].map((name) => `/queues/${name}/versions`)];
  for (const { id } of (await node.get("/jobs")).items)
    if (id !== except) paths.push(...["", "/attempts", "/logs", "/why"].map((part) => `/jobs/${id}${part}`));
  const texts = await Promise.all(paths.map(async (path) => [path, (await node.request("GET", path)).text]));
  const counts = (await node.get("/queues")).items.map(({ name, status }) => [name, status.counts]);
  return Object.fromEntries([...texts, ...counts]);
}

export const dumpFile = (node) => join(node.folder, "all.dump");
