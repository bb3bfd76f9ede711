import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually } from "../../support/client.ts";
import { makeProject } from "../../support/project.ts";
import { isAlive } from "../runner/probe.ts";

const plugin = `
import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { defineService } from "@millrace/sdk";

export default {
  name: "duty",
  activities: {
    stay: {
      async run(input, job) {
        job.progress("on duty " + (input?.as ?? ""));
        while (!job.signal.aborted) await sleep(25);
        return "relieved";
      },
    },
    fail: {
      run({ unless }) {
        if (!existsSync(unless)) throw new Error("no luck");
      },
    },
    spin: {
      run(_input, job) {
        job.progress("spinning");
        while (true);
      },
    },
    doze: {
      async run({ until }, job) {
        while (!job.signal.aborted) {
          if (existsSync(until)) job.progress("awake");
          await sleep(25);
        }
      },
    },
    crash: { run: () => process.kill(process.pid, "SIGKILL") },
  },
  services: { sentry: defineService({ activity: "stay", title: { en: "Sentry", cs: "Stráž" }, killAfter: "5s" }) },
};`;

const scripts = {
  "say.sh": 'printf "%s\\n" "$@"; echo "token=$MILLRACE_TOKEN sid=$MILLRACE_SERVICE" >&2',
  "family.sh": 'sleep 1000 & echo "$$ $!"; wait',
  "stubborn.sh": "trap '' TERM; sleep 1000 & echo \"$$ $!\"; wait",
  "linger.sh": 'echo "$$"; echo ::done; exec sleep 1000',
  "orphan.sh": 'sleep 1000 & echo "$!"; exit 3',
  "flood.sh": "yes flood | head -n 400000; echo last",
};

export function servicesProject(cleanUp, files = {}) {
  const programs = Object.entries(scripts).map(([name, text]) => [`services/${name}`, `#!/bin/sh\n${text}\n`]);
  const folder = makeProject({ "plugins/duty.ts": plugin, ...Object.fromEntries(programs), ...files }, cleanUp);
  for (const [path] of programs) chmodSync(join(folder, path), 0o755);
  return folder;
}

export const statusOf = async (node, sid) => (await node.get(`/services/${sid}`)).status;

/** The service's status, once it matches. */
export const shows = (node, sid, wanted, timeout = undefined) =>
  eventually(async () => {
    const status = await statusOf(node, sid);
    expect(status, sid).toMatchObject(typeof wanted === "string" ? { state: wanted } : wanted);
    return status;
  }, timeout);

export const act = async (node, sid, action) => (await node.post(`/services/${sid}/${action}`)).status;

export const cyclesOf = async (node, sid) => (await node.get(`/jobs?service=${sid}`)).items;

export const linesOf = async (node, sid) =>
  (await node.get(`/services/${sid}/logs?order=oldest`)).items.map(({ message }) => message);

/** Runs a cycle now, and gives its job once it has ended. */
export async function runCycle(node, sid) {
  const [last] = await cyclesOf(node, sid);
  await act(node, sid, "run");
  return eventually(async () => {
    const [job] = await cyclesOf(node, sid);
    expect(job.id).not.toBe(last?.id);
    expect(job.endedAt).not.toBeNull();
    return job;
  });
}

/** The pids that family.sh and stubborn.sh print: their own, and their child's. */
export async function familyOf(node, sid, more = {}) {
  const { text } = await shows(node, sid, {
    text: expect.stringMatching(/^\d+ \d+$/),
    pid: expect.any(Number),
    ...more,
  });
  return text.split(" ").map(Number);
}

export const gone = (pids) => eventually(() => expect(pids.filter(isAlive)).toEqual([]));
