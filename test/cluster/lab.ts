/** A plugin whose jobs write what they do to `trace.jsonl` in the project, one append a line, and the reading of it. */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually } from "../support/client.ts";

export const labPlugin = (moreActivities = "") => `
  import { appendFileSync, existsSync } from "node:fs";
  import { setTimeout } from "node:timers/promises";
  import { defineActivity, definePlugin } from "@millrace/sdk";

  const node = process.env.LAB_NODE;
  const trace = (event, job, more) =>
    appendFileSync("trace.jsonl", JSON.stringify({ event, id: job.id, node, runner: process.pid, ...more }) + "\\n");

  export default definePlugin({
    name: "lab",
    activities: {
      work: defineActivity({
        async run({ ms = 0 }, job) {
          trace("start", job, { at: Date.now() });
          await setTimeout(ms);
          trace("end", job);
          return { node };
        },
      }),
      hold: defineActivity({
        async run({ child }, job) {
          trace("start", job);
          while (!existsSync("gate-" + node) && !existsSync("gate-all")) {
            await setTimeout(100, undefined, { signal: job.signal });
            trace("tick", job);
          }
          if (child) job.enqueue("core.echo", { from: node });
          trace("end", job);
          return { node };
        },
      }),
      ${moreActivities}
    },
  });`;

export function labIn(folder) {
  const file = join(folder, "trace.jsonl");
  const lines = () => (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : []);
  /** In the order in which they were written, whichever node wrote them. */
  const trace = (like = {}) =>
    lines()
      .map((line) => JSON.parse(line))
      .filter((line) => Object.entries(like).every(([key, value]) => line[key] === value));
  return {
    trace,
    /** The first such line, once there is one. */
    traced: (like) =>
      eventually(() => {
        const [line] = trace(like);
        expect(line, JSON.stringify(like)).toBeDefined();
        return line;
      }, 60_000),
    /** Lets the `lab.hold` jobs of one node end, or those of all. */
    openGate: (node = "all") => writeFileSync(join(folder, `gate-${node}`), ""),
  };
}
