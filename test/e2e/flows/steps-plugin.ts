import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** `steps.work` notes each of its runs in a file, waits for a gate if it has one, and fails until it is mended. */
export const stepsPlugin = `
import { appendFileSync, existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { defineActivity, defineExtension, definePlugin, PermanentError, secret, z } from "@millrace/sdk";

const note = (job, line) => appendFileSync(job.path("noted", { write: true }), line + "\\n");

export default definePlugin({
  name: "steps",
  activities: {
    work: defineActivity({
      input: z.object({ tag: z.string(), value: z.unknown().optional(), gate: z.string().optional(), mend: z.string().optional() }),
      async run({ tag, value, gate, mend }, job) {
        note(job, tag);
        while (gate && !existsSync(job.path(gate))) await setTimeout(10, undefined, { signal: job.signal });
        if (mend && !existsSync(job.path(mend))) throw new PermanentError(tag + " is not mended");
        return value;
      },
    }),
    sees: defineActivity({
      run({ children = 0 }, job) {
        if (children > 0) job.enqueue("steps.sees", { children: children - 1 });
        return { run: job.run, occurrence: job.occurrence, queue: job.queue, context: job.context };
      },
    }),
    fail: defineActivity({ run() { throw new Error("it always fails"); } }),
    large: defineActivity({ run: ({ megabytes }) => "x".repeat(megabytes * 2 ** 20) }),
    root: defineActivity({ privileged: true, run: (input) => input }),
    spawnRoot: defineActivity({ run: (input, job) => job.enqueue("steps.root", input) }),
    login: defineActivity({ input: z.object({ password: secret(), user: z.string() }), run: ({ password }) => password.length }),
    start: defineActivity({
      run({ flow, input, options, fails }, job) {
        job.startFlow(flow, input, options);
        if (fails) throw new PermanentError("it fails after all");
      },
    }),
  },
  extensions: {
    noting: defineExtension({ before: ({ job }) => note(job, "around " + job.activity) }),
  },
});
`;

export const work = (tag, input = {}, step = {}) => ({ activity: "steps.work", input: { tag, ...input }, ...step });
export const echo = (input, step = {}) => ({ activity: "core.echo", input, ...step });

export const statesOf = (run) => Object.fromEntries(Object.values(run.steps).map(({ name, state }) => [name, state]));

/** Short forms for a node, or a cluster's folder, that has the plugin. */
export function flowsOn(node, folder = node.folder) {
  let defined = 0;
  const define = async (spec, name = `flow-${++defined}`) => (await node.put(`/flows/${name}`, spec)).name;
  const start = (name, body = {}) => node.post(`/flows/${name}/runs`, body);
  const ended = ({ id }) => node.get(`/runs/${id}?wait=50s`);
  const noted = join(folder, "noted");
  return {
    define,
    start,
    ended,
    /** Defines a flow, starts it, and gives the run once it has ended. */
    run: async (spec, body = {}) => ended(await start(await define(spec), body)),
    open: (file) => writeFileSync(join(folder, file), ""),
    /** The tags with this beginning that have run, in their order. */
    ran: (prefix) =>
      (existsSync(noted) ? readFileSync(noted, "utf8").split("\n") : []).filter((tag) => tag.startsWith(prefix)),
  };
}
