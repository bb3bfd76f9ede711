import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { definePlugin, defineSetup, PermanentError, RetryLater, Snooze, secret, z } from "../index.ts";
import { readWith, sendWith, TestInbox, TestNode } from "../testing.ts";

const now = "2030-01-01T00:00:00.000Z";
const nodeOf = (run, options = {}, more = {}) =>
  new TestNode(definePlugin({ name: "p", activities: { run: { run, ...more }, echo: { run: (input) => input } } }), {
    now,
    ...options,
  });
const untilAborted = (_input, job) => setTimeout(60_000, undefined, { signal: job.signal });

test("a job that keeps failing is retried on a queue's default delays, and then breaks", async () => {
  const times = [];
  const node = nodeOf(() => {
    times.push(new Date().toISOString().slice(11, 19));
    throw new Error("no");
  });
  const job = await node.run("p.run");
  await node.advance("59s");
  expect(job).toMatchObject({ state: "scheduled", attempts: 1, error: { message: "no" } });
  await node.drain();
  expect([job.state, times]).toEqual(["broken", ["00:00:00", "00:01:00", "00:03:00"]]);
  expect((await job.retry()).attempts).toBe(4);
});

test.each([
  [() => new PermanentError("never"), { state: "broken", attempts: 1 }],
  [() => new Snooze(new Date("2030-01-02")), { state: "scheduled", attempts: 0, runAt: new Date("2030-01-02") }],
  [() => new RetryLater("busy", 3_600_000), { attempts: 1, runAt: new Date("2030-01-01T01:00:00Z") }],
])("what a job throws has the effect that it has on a node (%#)", async (thrown, effect) => {
  expect(await nodeOf(() => Promise.reject(thrown())).run("p.run")).toMatchObject(effect);
});

test("only the job's own code gets the test's clock", async () => {
  const real = Date;
  const job = nodeOf(untilAborted).start("p.run");
  expect(Math.abs(Date.now() - performance.timeOrigin - performance.now())).toBeLessThan(60_000);
  await job.cancel();
  expect([job.state, Date]).toEqual(["cancelled", real]);
});

test("a job times out by the test's clock", async () => {
  const node = nodeOf(untilAborted, { timeout: "10s" });
  const job = node.start("p.run");
  await node.advance("9s");
  expect(job.state).toBe("running");
  await node.advance("1s");
  expect(job).toMatchObject({ state: "scheduled", error: { name: "TimeoutError" } });
});

test("a job that ignores its signal fails the test", async () => {
  const job = nodeOf(() => new Promise(() => {})).start("p.run");
  await expect(job.cancel()).rejects.toThrow("after job.signal was aborted");
});

function traced(trail) {
  return async (_input, job) => {
    trail.push("start");
    await job.step("a", () => trail.push("a"));
    trail.push("end");
    job.enqueue("p.echo", job.attempt);
  };
}

test.each([
  ["start", "start a end"],
  [{ afterStep: "a" }, "start a start end"],
  ["end", "start a end start end"],
])("a retry that is injected at %j repeats no saved step, and commits one child", async (retry, expected) => {
  const trail = [];
  const job = await nodeOf(traced(trail)).run("p.run", {}, { inject: { retry } });
  expect([trail.join(" "), job.children.map(({ input }) => input), job.steps]).toEqual([expected, [2], { a: 2 }]);
});

test.each([{ afterStep: "inner" }, { afterStep: "outer" }, "end"])(
  "what steps have enqueued is committed once, after a retry that is injected at %j",
  async (retry) => {
    const run = async (_input, job) => {
      const outer = job.step("outer", async () => {
        await job.step("inner", () => job.enqueue("p.echo", 2n ** 60n));
        job.enqueue("p.echo", "outer");
      });
      job.enqueue("p.echo", "beside");
      await outer;
    };
    const { children } = await nodeOf(run).run("p.run", {}, { inject: { retry } });
    expect(children.map(({ input }) => input).sort()).toEqual([2n ** 60n, "beside", "outer"]);
  },
);

test.each(["start", { afterStep: "a" }, "end"])("a cancel that is injected at %j commits nothing", async (cancel) => {
  const job = await nodeOf(traced([])).run("p.run", {}, { inject: { cancel } });
  expect(job).toMatchObject({ state: "cancelled", output: undefined, children: [] });
});

test("an injection after a step that never comes fails the test", async () => {
  const inject = { retry: { afterStep: "b" } };
  await expect(nodeOf(traced([])).run("p.run", {}, { inject })).rejects.toThrow("saved no such step");
});

test("state, logs, progress, mail, flows and children are there to look at", async () => {
  const node = nodeOf(
    async (_input, job) => {
      await job.state.set("count", (await job.state.get("count")) + 1);
      job.log.info("counted", { big: 2n ** 60n });
      for (const done of [1, 2]) job.progress({ done });
      job.mail({ to: "ann@example.com", subject: "Hi" });
      job.startFlow("nightly", { day: 1 });
      job.enqueue("p.echo", "later", { delay: "5m" });
      job.enqueue("elsewhere.work");
    },
    { state: { count: 1 } },
  );
  const job = await node.run("p.run");
  expect(node.state()).toEqual({ count: 2 });
  expect(job).toMatchObject({
    logs: [{ attempt: 1, at: now, level: "info", message: "counted", fields: { big: 2n ** 60n } }],
    progress: { done: 2 },
    mails: [{ subject: "Hi" }],
    flows: [{ flow: "nightly", input: { day: 1 } }],
    children: [{ state: "scheduled" }, { state: "queued" }],
  });
  await node.drain();
  expect(job.children).toMatchObject([{ output: "later" }, { state: "queued" }]);
});

test.each([
  [(job) => job.mail({ to: "nobody", subject: "Hi" }), "job.mail was refused"],
  [(job) => job.enqueue("p.ecko"), 'there is no activity "p.ecko"'],
  [(job) => job.progress("x".repeat(5000)), "the progress cannot be stored"],
])("what a node would refuse breaks the job (%#)", async (act, message) => {
  const job = await nodeOf((_input, job) => act(job)).run("p.run");
  expect([job.state, job.error.message]).toEqual(["broken", expect.stringContaining(message)]);
});

test("secrets reach the job, and are redacted from its output and its log", async () => {
  const run = async ({ pin, key }, job) => {
    job.log.info(`${pin} ${key} ${await job.secret("other")}`);
    return [pin, key.length];
  };
  const node = nodeOf(
    run,
    { secrets: { key: "opensesame", other: "swordfish" } },
    { input: z.object({ pin: secret(), key: secret() }) },
  );
  const { output, logs } = await node.run("p.run", { pin: "9z9z", key: { secret: "key" } });
  expect([output, logs[0].message]).toEqual([["[redacted]", 10], "[redacted] [redacted] [redacted]"]);
});

test("a plugin that a node would not load is refused", () => {
  expect(() => new TestNode({ name: "p", activites: {} })).toThrow(/would not load.*activites/);
});

const events = [];
const setup = defineSetup({
  config: z.object({ word: z.string() }),
  setUp: ({ word }) => events.push(`up ${word}`) && word.toUpperCase(),
  tearDown: (value) => events.push(`down ${value}`),
});
const configured = definePlugin({
  name: "p",
  setup,
  activities: { run: { run: () => setTimeout(5).then(() => setup.value) } },
  formats: {
    word: {
      reader: {
        async *read() {
          yield [{ line: 1, value: setup.value }];
        },
      },
    },
  },
  channels: {
    word: {
      receiver: { interval: "1s", poll: (_options, inbox) => inbox.accept({ body: Buffer.from(setup.value) }) },
      sender: { open: (_options, { fetch }) => ({ send: async () => (await fetch(`stub:${setup.value}`)).text() }) },
    },
  },
});

test("two nodes run one plugin at once, each with its own set-up, and tear it down", async () => {
  const nodes = ["a", "b"].map((word) => new TestNode(configured, { config: { word } }));
  const jobs = await Promise.all([...nodes, ...nodes].map((node) => node.run("p.run")));
  for (const node of nodes) await node.close();
  expect(jobs.map(({ output }) => output)).toEqual(["A", "B", "A", "B"]);
  expect(events).toEqual(["up a", "up b", "down A", "down B"]);
});

test("a format and both ends of a channel each set their plugin up", async () => {
  const nodeWith = (word) => new TestNode(configured, { config: { word }, fetch: async (url) => new Response(url) });
  expect(await readWith(nodeWith("c").format("p.word"), "")).toEqual([{ line: 1, value: "C" }]);
  const inbox = new TestInbox();
  await inbox.run(nodeWith("d").channel("p.word"));
  expect(String(inbox.messages[0].body)).toBe("D");
  const node = nodeWith("e");
  expect(await node.within(() => sendWith(node.channel("p.word"), "text"))).toBe("stub:E");
});

test("a configuration that does not fit fails the job with the field", async () => {
  const { error } = await new TestNode(configured).run("p.run");
  expect(error.message).toMatch(/^the plugin "p" could not be set up: config\.word: /);
});
