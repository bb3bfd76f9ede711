/** A plugin whose jobs show, through files in the project, when and where they run; and the means to read those. */
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually } from "../../support/client.ts";

export const probePlugin = `
import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { threadId } from "node:worker_threads";

const where = () => ({ pid: process.pid, thread: process.pid + "/" + threadId });
async function hold({ gate }, job) {
  appendFileSync(gate + ".began", JSON.stringify({ id: job.id, ...where() }) + "\\n");
  while (!existsSync(gate)) await sleep(25, undefined, { signal: job.signal });
  return where();
}
export default {
  name: "probe",
  activities: {
    where: { run: where },
    hold: { run: hold },
    holdTogether: { jobsPerThread: 10, run: hold },
    holdApart: { ownRunner: true, run: hold },
    mark: { run: ({ file }, job) => appendFileSync(file, job.id + "\\n") },
    markOrHold: { run: (input, job) => (input.gate ? hold(input, job) : undefined) },
  },
};`;

export function textOf(node, file) {
  const path = join(node.folder, file);
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

export const linesOf = (node, file) => textOf(node, file).split("\n").slice(0, -1);

/** The starts of the jobs that wait at a gate, once there have been `count`: `{id, pid, thread}`. */
export const begun = (node, gate, count = 1) =>
  eventually(() => {
    const starts = linesOf(node, `${gate}.began`);
    expect(starts.length).toBeGreaterThanOrEqual(count);
    return starts.map((line) => JSON.parse(line));
  });

export const open = (node, gate) => writeFileSync(join(node.folder, gate), "");

export const times = (count, job) => Array.from({ length: count }, () => job);

export const enqueueAll = async (node, jobs) => (await node.post("/jobs/batch", { jobs })).ids;

export const ended = (node, id) => node.get(`/jobs/${id}?wait=50s`);

export async function expectUncharged(node, ids) {
  for (const id of ids) expect(await ended(node, id)).toMatchObject({ state: "succeeded", attempts: 1 });
}

export const outcomesOf = async (node, id) =>
  (await node.get(`/jobs/${id}/attempts`)).items.map(({ outcome }) => outcome).reverse();

export const logOf = async (node, id) => (await node.get(`/jobs/${id}/logs?order=oldest&limit=1000`)).items;

/** Gives whatever should not happen the time to: as long as the node takes over a job that sleeps. */
export const letTimePass = (node, ms = 200) => node.run("core.sleep", { ms });

/** A process that has ended and waits to be reaped is not alive. */
export function isAlive(pid) {
  try {
    return !execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).includes("Z");
  } catch (error) {
    if (error.status === 1) return false;
    throw error;
  }
}
