import { afterAll, expect, test } from "vitest";
import { shareNode } from "../../support/node.ts";
import { logOf } from "../runner/probe.ts";

const hooks = `
import { definePlugin } from "@millrace/sdk";

const tracing = (name) => ({
  before: ({ job }) => job.log.info(name + " before"),
  async wrap({ job }, next) {
    job.log.info(name + " in");
    return { [name]: await next() };
  },
  after: ({ job }) => job.log.info(name + " after"),
});
export default definePlugin({
  name: "hooks",
  activities: { fail: { run() { throw new Error("failed"); } } },
  extensions: {
    a: tracing("a"),
    b: tracing("b"),
    everywhere: { allJobs: true, before({ job, input }) { if (input.trace) job.log.info("everywhere"); } },
    double: { before: ({ input }) => ({ input: { ms: input.ms * 2 } }) },
    negate: { wrap: ({ input }, next) => next({ ms: -input.ms }) },
    veto: { before: () => ({ veto: "closed on Sundays" }) },
    rescue: { wrap: (_attempt, next) => next().catch((error) => "rescued from " + error.message) },
    watch: { after: ({ job }, { kind, output, error }) => job.log.info(kind, { output, error: error?.message }) },
    clumsy: { after() { throw new Error("dropped it"); } },
    sloppy: { before: () => "anything", wrap: (_attempt, next) => next() },
  },
});`;
const node = await shareNode(afterAll, { files: { "plugins/hooks.ts": hooks } });

async function runWith(names, activity, input = {}) {
  const queue = names.join("-");
  await node.put(`/queues/${queue}`, { extensions: names.map((name) => `hooks.${name}`), retry: { attempts: 1 } });
  const job = await node.run(activity, input, { queue });
  return { ...job, log: await logOf(node, job.id) };
}

test("extensions for all jobs are outermost, then the queue's in their order", async () => {
  const { output, log } = await runWith(["b", "a"], "core.echo", { trace: true });
  expect(output).toEqual({ b: { a: { trace: true } } });
  expect(log.map(({ message }) => message).join()).toBe("everywhere,b before,b in,a before,a in,a after,b after");
});

test("an extension for all jobs runs once, whether or not the queue lists it", async () => {
  expect(await logOf(node, (await node.run("core.echo", { trace: true })).id)).toHaveLength(1);
  expect((await runWith(["everywhere"], "core.echo", { trace: true })).log).toHaveLength(1);
});

test("an extension changes the input for the attempt, and not the stored one", async () => {
  expect(await runWith(["double"], "core.sleep", { ms: 2 })).toMatchObject({ input: { ms: 2 }, output: { ms: 4 } });
});

test("the activity's schema checks the input that the extensions leave", async () => {
  expect((await runWith(["double", "negate"], "core.sleep", { ms: 2 })).error.message).toMatch(/^input\.ms/);
});

test("a veto breaks the job before the inner extensions, and the outer ones see it", async () => {
  const { state, error, log } = await runWith(["watch", "veto", "a"], "core.echo");
  expect([state, error.message]).toEqual(["broken", "vetoed by hooks.veto: closed on Sundays"]);
  expect(log).toMatchObject([{ message: "failed", fields: { error: error.message } }]);
});

test("wrap can turn a failure into a success, and after sees the final outcome", async () => {
  const { output, log } = await runWith(["rescue", "watch"], "hooks.fail");
  expect(output).toBe("rescued from failed");
  expect(log).toMatchObject([{ message: "succeeded", fields: { output } }]);
});

test("an error in after is logged, and changes nothing", async () => {
  const { state, log } = await runWith(["clumsy"], "core.echo");
  expect(state).toBe("succeeded");
  expect(log).toMatchObject([{ level: "error", fields: { error: { message: "dropped it" } } }]);
});

test("a value from before that is no verdict is passed over", async () => {
  expect(await runWith(["sloppy"], "core.echo", { a: 1 })).toMatchObject({ state: "succeeded", output: { a: 1 } });
});
