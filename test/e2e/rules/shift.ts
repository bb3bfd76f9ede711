import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { eventually } from "../../support/client.ts";
import { writeFiles } from "../../support/project.ts";

export const files = {
  "plugins/shift.ts": `
    import { existsSync } from "node:fs";
    import { setTimeout } from "node:timers/promises";
    import { defineActivity, defineExtension, definePlugin, PermanentError, secret, z } from "@millrace/sdk";

    export default definePlugin({
      name: "shift",
      activities: {
        tell: defineActivity({ run: (input, job) => ({ input, occurrence: job.occurrence }) }),
        count: defineActivity({ input: z.object({ n: z.number() }), run: ({ n }) => n }),
        signIn: defineActivity({ input: z.object({ password: secret() }), run: ({ password }) => password.length }),
        wait: defineActivity({
          async run({ until }, job) {
            while (!existsSync(until)) await setTimeout(10, null, { signal: job.signal });
          },
        }),
        need: defineActivity({
          run({ file }) {
            if (!existsSync(file)) throw new PermanentError("not there yet");
          },
        }),
      },
      extensions: {
        stamp: defineExtension({ before: ({ input }) => (input?.veto ? { veto: "not today" } : { input: { stamped: true } }) }),
      },
    });`,
};

export const often = { type: "continuous", every: "200ms" };
export const never = { schedule: { type: "daily", from: "08:00" }, validFrom: "2999-01-01" };
export const echo = { activity: "core.echo" };

/** A zone in which it is now about noon, so that no test meets the end of a day. */
export function zoneAtNoon() {
  const behind = new Date().getUTCHours() - 12;
  return `Etc/GMT${behind < 0 ? "" : "+"}${behind}`;
}

/** A file that jobs wait for. */
export function gate(node, name) {
  const path = join(node.folder, name);
  expect(existsSync(path)).toBe(false);
  return { path, open: () => writeFiles(node.folder, { [name]: "" }) };
}

/** Oldest first. */
export const historyOf = async (node, name) =>
  (await node.get(`/rules/${name}/occurrences?limit=1000`)).items.reverse();
export const jobsOf = async (node, name) => (await node.get(`/jobs?rule=${name}&limit=1000`)).items.reverse();

/** The history, once `check` passes on it. */
export const historyOnce = (node, name, check) =>
  eventually(async () => {
    const history = await historyOf(node, name);
    check(history);
    return history;
  });

/** Saves a rule on a shared node, and deletes it when the test ends. */
export function addRule(node, name, spec) {
  onTestFinished(() => node.request("DELETE", `/rules/${name}`));
  return node.put(`/rules/${name}`, spec);
}

/** Each moment from the first on, `every` milliseconds apart, is in the history exactly once. */
export function expectUnbroken(history, every) {
  const moments = history.flatMap(({ dueAt, count }) =>
    Array.from({ length: count }, (_, at) => Date.parse(dueAt) + at * every),
  );
  expect(moments.toSorted()).toEqual(moments.map((_, at) => Math.min(...moments) + at * every));
}
