import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually } from "../../support/client.ts";

/** A project whose activities do as their input says. */
export const files = {
  "plugins/trial.ts": `
    import { existsSync } from "node:fs";
    import { setTimeout } from "node:timers/promises";
    import { defineActivity, definePlugin, PermanentError, Snooze, z } from "@millrace/sdk";

    const activity = (run, input = undefined) => defineActivity({ input, run });

    export default definePlugin({
      name: "trial",
      activities: {
        gate: activity(async ({ file }, job) => {
          while (!existsSync(file)) await setTimeout(10, null, { signal: job.signal });
        }),
        span: activity(async ({ ms = 3 }) => {
          const from = Date.now();
          await setTimeout(ms);
          return { from, to: Date.now() };
        }),
        flaky: activity(({ failures }, job) => {
          job.log.info("attempt " + job.attempt);
          if (job.attempt <= failures) throw new RangeError("failure " + job.attempt);
          return job.attempt;
        }),
        fail: activity(({ message = "no good" }) => {
          throw new PermanentError(message);
        }),
        snooze: activity(() => {
          throw new Snooze("1h");
        }),
        log: activity(({ lines, fields }, job) => {
          for (const line of lines) job.log.info(line, fields);
        }),
        logHugeInteger: activity((_input, job) => job.log.info("huge", { value: 10n ** 2000n })),
        typeOf: activity((value) => typeof value),
        divide: activity(
          ({ a, b }) => {
            if (b === 0) throw new PermanentError("division by zero");
            return a / b;
          },
          z.strictObject({ a: z.number(), b: z.number() }),
        ),
      },
    });`,
};

/** Defines a queue that no other test uses, and gives its name. */
export async function newQueue(node, spec = {}) {
  const name = `q-${randomUUID().slice(0, 8)}`;
  await node.put(`/queues/${name}`, spec);
  return name;
}

/** A job that runs until `open` is called. */
export async function gatedJob(node, options = {}) {
  const file = join(node.folder, randomUUID());
  return { id: await node.enqueue("trial.gate", { file }, options), open: () => writeFileSync(file, "") };
}

export const ended = (node, id) => node.get(`/jobs/${id}?wait=50s`);

export const enqueueAll = async (node, jobs) => (await node.post("/jobs/batch", { jobs })).ids;

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** The ids of `trial.span` jobs in the order in which they started, and the most that ran at once. */
export async function spansOf(node, ids) {
  const spans = await Promise.all(ids.map(async (id) => ({ id, ...(await ended(node, id)).output })));
  const atOnce = spans.map(({ from }) => spans.filter((other) => other.from <= from && from < other.to).length);
  return { order: spans.toSorted((a, b) => a.from - b.from).map(({ id }) => id), mostAtOnce: Math.max(...atOnce) };
}

/** A job's `why`, once it gives that reason. */
export const whyIs = (node, id, reason) =>
  eventually(async () => {
    const why = await node.get(`/jobs/${id}/why`);
    expect(why.reason, why.message).toBe(reason);
    return why;
  });

/** Every item of a list, page by page. `path` has a query already. */
export async function allPages(node, path, betweenPages = async () => {}) {
  const items = [];
  for (let page = await node.get(path); ; page = await node.get(`${path}&cursor=${page.next}`)) {
    items.push(...page.items);
    if (page.next === null) return items;
    await betweenPages();
  }
}

/** Checks that an answer is problem details with that status, and gives their sentence. */
export function refusal(answer, status, field = undefined) {
  expect(answer.status, answer.text.slice(0, 500)).toBe(status);
  expect(answer.headers.get("content-type")).toBe("application/problem+json");
  expect(answer.body).toMatchObject({ type: "about:blank", title: expect.any(String), status });
  if (field !== undefined) expect(answer.body.errors.map((error) => error.field)).toContain(field);
  return answer.body.detail;
}
