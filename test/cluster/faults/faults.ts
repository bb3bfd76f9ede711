import { execFileSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { expect } from "vitest";
import { eventually } from "../../support/client.ts";
import { freeze } from "../cluster.ts";

const runnersOf = ({ pid }) =>
  execFileSync("ps", ["-A", "-o", "ppid=,pid="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([parent]) => parent === pid)
    .map(([, child]) => child);

/** What can befall a node, or the database. Each resolves once the part that failed is running again. */
export function faultsOf({ cluster, server, restart, random, frozenRunners, cleanUp }) {
  /** So that no fault is wasted on an idle node, each strikes while its victim runs a slow job. */
  async function busy(node) {
    const task = { activity: "lab.task", input: { ms: 1500 }, queue: `only-${node.name}`, priority: 2 };
    for (let seen = ""; seen !== "running"; ) {
      const { id } = await eventually(() => node.post("/jobs", task), 120_000);
      seen = await eventually(async () => {
        const { state } = await node.get(`/jobs/${id}`);
        expect(state).not.toBe("queued");
        return state;
      }, 120_000);
    }
  }

  /** Until the others have declared the node dead, and taken its jobs away. */
  const lost = ({ name }) =>
    eventually(async () => {
      await setTimeout(250);
      const rows = await cluster.sql("select state from millrace.nodes where name = $1", [name]);
      expect(rows).toEqual([{ state: "dead" }]);
    }, 120_000);

  async function frozen(node, withRunners, until) {
    await busy(node);
    const runners = withRunners ? runnersOf(node) : [];
    for (const pid of runners) frozenRunners.add(pid);
    const thaw = freeze(cleanUp, node.pid, ...runners);
    await until(node);
    thaw();
  }

  async function stopped(node, signal, until = undefined) {
    await busy(node);
    await node.stop(signal);
    await until?.(node);
    await restart(node);
  }

  async function databaseStopped(node, signal) {
    await busy(node);
    await server.stop(signal);
    await setTimeout(random(3000));
    await server.start();
  }

  return {
    "freeze past the lease": (node) => frozen(node, false, lost),
    "freeze with the runner": (node) => frozen(node, true, lost),
    "short freeze": (node) => frozen(node, random(2) === 0, () => setTimeout(random(6000))),
    "kill until found dead": (node) => stopped(node, "SIGKILL", lost),
    "kill and start at once": (node) => stopped(node, "SIGKILL"),
    restart: (node) => stopped(node, "SIGTERM"),
    "database restart": (node) => databaseStopped(node, "SIGINT"),
    "database crash": (node) => databaseStopped(node, "SIGQUIT"),
  };
}
