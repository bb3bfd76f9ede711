import { randomUUID } from "node:crypto";
import { afterAll, describe, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { ended, enqueueAll, files, gatedJob, newQueue, refusal, spansOf, times, whyIs } from "./trial.ts";

const node = await shareNode(afterAll, { files });
const post = (path, body, key = undefined) =>
  node.request("POST", path, body, key === undefined ? {} : { "idempotency-key": key });

describe("idempotencyKey", () => {
  const echo = (input, idempotencyKey = undefined) => ({ activity: "core.echo", input, idempotencyKey });

  test("a repeat returns the first job, by field, header, quoted header or query", async () => {
    const key = randomUUID();
    const { id } = await node.run("core.echo", 1, { idempotencyKey: key });
    for (const repeat of [
      await post("/jobs", echo(1, key)),
      await post("/jobs", echo(1), key),
      await post("/jobs", echo(1), `"${key}"`),
      await post("/activities/core.echo/jobs", 1, key),
      await post(`/activities/core.echo/jobs?idempotencyKey=${key}`, 1),
    ]) {
      expect([repeat.status, repeat.body]).toEqual([202, { id, state: "succeeded" }]);
    }
    expect((await post("/jobs?wait=50s", echo(1, key))).body).toMatchObject({ id, output: 1, attempts: 1 });
  });

  test("repeats at the same moment make one job", async () => {
    const options = { queue: await newQueue(node, { enabled: false }), idempotencyKey: randomUUID() };
    const ids = await Promise.all(times(40, () => node.enqueue("core.echo", 1, options)));
    expect(new Set(ids).size).toBe(1);
    expect((await node.get(`/queues/${options.queue}`)).status.counts.queued).toBe(1);
  });

  test("of different inputs at the same moment, one wins", async () => {
    const key = randomUUID();
    const answers = await Promise.all(times(10, (index) => post("/jobs", echo(index, key))));
    expect(answers.map(({ status }) => status).sort()).toEqual([202, ...times(9, () => 422)]);
  });

  test("other input is a 422 that names the first job, even if only the last of 19 digits differs", async () => {
    const key = randomUUID();
    const { body } = await post("/activities/core.echo/jobs", "8202522731445525542", key);
    const answer = await post("/activities/core.echo/jobs", "8202522731445525543", key);
    expect(refusal(answer, 422, "idempotencyKey")).toContain(`job ${body.id}`);
  });

  test("the order of an input's fields does not make it another", async () => {
    const key = randomUUID();
    const first = await post("/jobs", echo({ a: 1, b: { c: 2, d: 3 } }, key));
    expect((await post("/jobs", echo({ b: { d: 3, c: 2 }, a: 1 }, key))).body.id).toBe(first.body.id);
  });

  test("a key belongs to its activity, not to its queue", async () => {
    const idempotencyKey = randomUUID();
    const id = await node.enqueue("core.echo", 1, { idempotencyKey });
    expect(await node.enqueue("trial.typeOf", 2, { idempotencyKey })).not.toBe(id);
    expect(await node.enqueue("core.echo", 1, { idempotencyKey, queue: await newQueue(node) })).toBe(id);
  });

  test("a header that differs from the field is refused", async () => {
    refusal(await post("/jobs", echo(1, "a"), "b"), 422, "idempotencyKey");
  });

  test("a batch finds repeats of earlier jobs and of its own, and a conflict refuses it whole", async () => {
    const [old, fresh, unused] = times(3, () => randomUUID());
    const { body } = await post("/jobs", echo(1, old));
    const ids = await enqueueAll(node, [echo(1, old), echo(2, fresh), echo(2, fresh)]);
    expect(ids).toEqual([body.id, ids[2], ids[1]]);
    refusal(await post("/jobs/batch", { jobs: [echo(1, unused), echo(9, old)] }), 422, "jobs.1.idempotencyKey");
    refusal(await post("/jobs/batch", { jobs: [echo(1, unused), echo(2, unused)] }), 422, "jobs.1.idempotencyKey");
    expect((await post("/jobs", echo(3, unused))).status).toBe(202);
  });

  test("a header makes a whole batch repeatable", async () => {
    const key = randomUUID();
    const send = async () => (await post("/jobs/batch", { jobs: [echo(1), echo(1)] }, key)).body.ids;
    const ids = await send();
    expect(ids[0]).not.toBe(ids[1]);
    expect(await send()).toEqual(ids);
    expect(refusal(await post("/jobs/batch", { jobs: ["abc"] }, key), 422, "jobs.0")).toContain(
      "an object is expected",
    );
  });

  test("a key outlives its job's keep", async () => {
    const options = { queue: await newQueue(node, { keep: "1ms" }), idempotencyKey: randomUUID() };
    const id = await node.enqueue("core.echo", 1, options);
    await eventually(async () => refusal(await node.request("GET", `/jobs/${id}`), 404));
    expect((await post("/jobs", { ...echo(1), ...options })).body).toEqual({ id, state: "succeeded" });
    refusal(await post("/jobs", { ...echo(2), ...options }), 422, "idempotencyKey");
  });

  test("a key is free again after the time in the settings, which is 30 days at first", async ({ onTestFinished }) => {
    expect((await node.get("/settings")).spec.keepIdempotencyKeys).toBe("30d");
    await node.put("/settings", { keepIdempotencyKeys: "1s" });
    onTestFinished(() => node.put("/settings", {}));
    const idempotencyKey = randomUUID();
    const first = await node.run("core.echo", 1, { idempotencyKey });
    const second = await eventually(() => node.run("core.echo", 2, { idempotencyKey }));
    expect(Date.parse(second.createdAt) - Date.parse(first.createdAt)).toBeGreaterThanOrEqual(1000);
    expect(second.output).toBe(2);
  });
});

describe.concurrent("lockKey", () => {
  const span = (options) => ({ activity: "trial.span", input: {}, ...options });

  /** A job that fails in a queue with that spec, and one behind it on the same key. */
  async function failingHolder(spec) {
    const lockKey = randomUUID();
    const [holder, next] = await enqueueAll(node, [
      { activity: "trial.flaky", input: { failures: 1 }, lockKey, queue: await newQueue(node, spec) },
      span({ lockKey }),
    ]);
    await node.reach(holder, spec.retry?.attempts === 1 ? "broken" : "scheduled");
    return { holder, next, lockKey };
  }

  test("the jobs of a key run one at a time as they were enqueued, whatever their queue and priority", async () => {
    const queues = ["standard", await newQueue(node), await newQueue(node)];
    const keys = times(3, () => randomUUID());
    const ids = await enqueueAll(
      node,
      times(45, (n) => span({ lockKey: keys[n % 3], queue: queues[(n >> 1) % 3], priority: (n % 5) - 2 })),
    );
    for (const key of [0, 1, 2]) {
      const line = ids.filter((_id, n) => n % 3 === key);
      expect(await spansOf(node, line)).toEqual({ order: line, mostAtOnce: 1 });
    }
  });

  test("why names the holder, and other keys go on", async () => {
    const lockKey = randomUUID();
    const holder = await gatedJob(node, { lockKey });
    const [next] = await enqueueAll(node, [span({ lockKey, priority: 2 })]);
    await node.reach(holder.id, "running");
    expect((await node.run("core.echo", 1, { lockKey: randomUUID() })).state).toBe("succeeded");
    expect(await node.get(`/jobs/${next}/why`)).toEqual({
      reason: "locked",
      holder: holder.id,
      message: `The lock key "${lockKey}" is held by job ${holder.id} (trial.gate), which is running.`,
    });
    holder.open();
    expect((await ended(node, next)).state).toBe("succeeded");
  });

  test("a delayed job holds nothing until it is due, and then joins the end of the line", async () => {
    const lockKey = randomUUID();
    await node.enqueue("core.echo", 1, { lockKey, delay: "1h" });
    const holder = await gatedJob(node, { lockKey });
    const [delayed, before] = await enqueueAll(node, [span({ lockKey, delay: "50ms" }), span({ lockKey })]);
    await whyIs(node, delayed, "locked");
    const [after] = await enqueueAll(node, [span({ lockKey })]);
    holder.open();
    expect((await spansOf(node, [delayed, before, after])).order).toEqual([before, delayed, after]);
  });

  test.each([
    ["retrying", {}, "waiting to run again"],
    ["broken", { retry: { attempts: 1 } }, "Retry, cancel or remove"],
  ])("a %s job holds its key, and goes first when it is retried", async (_state, spec, words) => {
    const { holder, next } = await failingHolder(spec);
    expect(await node.get(`/jobs/${next}/why`)).toMatchObject({ holder, message: expect.stringContaining(words) });
    await node.post(`/jobs/${holder}/retry`);
    const { startedAt } = await ended(node, next);
    const first = await node.get(`/jobs/${holder}`);
    expect(first.state).toBe("succeeded");
    expect(Date.parse(startedAt)).toBeGreaterThanOrEqual(Date.parse(first.endedAt));
  });

  test.each([
    ["retrying", { holdLockKey: { retrying: false } }],
    ["broken", { retry: { attempts: 1 }, holdLockKey: { broken: false } }],
  ])("a queue can let a %s job give up its key, and it then waits its turn", async (_state, spec) => {
    const { holder, next, lockKey } = await failingHolder(spec);
    expect((await ended(node, next)).state).toBe("succeeded");
    const newHolder = await gatedJob(node, { lockKey });
    await node.post(`/jobs/${holder}/retry`);
    expect((await node.get(`/jobs/${holder}/why`)).holder).toBe(newHolder.id);
    newHolder.open();
    expect((await ended(node, holder)).state).toBe("succeeded");
  });

  test.each([
    ["cancelling a retrying", {}, (id) => node.post(`/jobs/${id}/cancel`)],
    ["cancelling a broken", { retry: { attempts: 1 } }, (id) => node.post(`/jobs/${id}/cancel`)],
    ["removing a broken", { retry: { attempts: 1 } }, (id) => node.request("DELETE", `/jobs/${id}`)],
  ])("%s holder passes the key on", async (_what, spec, act) => {
    const { holder, next } = await failingHolder(spec);
    await act(holder);
    expect((await ended(node, next)).state).toBe("succeeded");
  });

  test("cancelling a job in the line does not free the key, and cancelling the running holder does", async () => {
    const lockKey = randomUUID();
    const holder = await gatedJob(node, { lockKey });
    const [second, third] = await enqueueAll(node, [span({ lockKey }), span({ lockKey })]);
    await node.reach(holder.id, "running");
    await node.post(`/jobs/${second}/cancel`);
    expect((await node.get(`/jobs/${third}/why`)).holder).toBe(holder.id);
    await node.post(`/jobs/${holder.id}/cancel`);
    expect((await ended(node, third)).state).toBe("succeeded");
  });
});
