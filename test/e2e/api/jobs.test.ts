import { afterAll, describe, expect, test } from "vitest";
import { shareNode } from "../../support/node.ts";
import { allPages, ended, enqueueAll, files, gatedJob, newQueue, refusal, spansOf, times, whyIs } from "./trial.ts";

const node = await shareNode(afterAll, { files });
const post = (path, body = undefined) => node.request("POST", path, body);
const counts = async (queue) => (await node.get(`/queues/${queue}`)).status.counts;
const INSTANT = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/);

describe("enqueueing", () => {
  test("a job is accepted with 202, and its result can be read", async () => {
    const { status, body } = await post("/jobs", { activity: "core.echo", input: { a: 1 } });
    expect([status, body]).toEqual([202, { id: expect.any(String), state: "queued" }]);
    expect(await ended(node, body.id)).toMatchObject({
      ...{ id: body.id, activity: "core.echo", queue: "standard", state: "succeeded", attempts: 1, error: null },
      ...{ input: { a: 1 }, output: { a: 1 }, node: (await node.get("/nodes")).items[0].name },
      ...{ createdAt: INSTANT, runAt: INSTANT, startedAt: INSTANT, endedAt: INSTANT },
    });
  });

  test("wait answers 200 with a job that has ended, broken too, and 202 with one that has not", async () => {
    expect(await post("/jobs?wait=50s", { activity: "trial.fail", input: {} })).toMatchObject({
      status: 200,
      body: { state: "broken", error: { message: "no good" } },
    });
    expect(await post("/jobs?wait=20ms", { activity: "core.echo", delay: "1h" })).toMatchObject({
      status: 202,
      body: { state: "scheduled" },
    });
  });

  test("a whole body can be the input, with the options in the query", async () => {
    const job = await node.post("/activities/trial.divide/jobs?wait=50s&priority=-1&lockKey=a%20b", { a: 6, b: 3 });
    expect(job).toMatchObject({ output: 2, priority: -1, lockKey: "a b" });
  });

  test.each([
    [{ activity: "core.ecko" }, "activity", 'Did you mean "core.echo"?'],
    [{}, "activity", "is required"],
    [{ activity: "system.sweep" }, "activity", "is unknown"],
    [{ activity: "core.echo", prority: 1 }, "prority", 'Did you mean "priority"?'],
    [{ activity: "core.echo", priority: 3 }, "priority", "must be at most 2"],
    [{ activity: "core.echo", priority: "1" }, "priority", 'must be a number, not "1"'],
    [{ activity: "core.echo", priority: 0.5 }, "priority", "must be a whole number"],
    [{ activity: "core.echo", queue: "standrd" }, "queue", 'Did you mean "standard"?'],
    [{ activity: "core.echo", queue: "system" }, "queue", "built-in"],
    [{ activity: "core.echo", delay: 5 }, "delay", '"30s"'],
    [{ activity: "core.echo", delay: "36501d" }, "delay", "at most"],
    [{ activity: "core.echo", runAt: "2030-01-01T08:00:00" }, "runAt", "offset"],
    [{ activity: "core.echo", runAt: "2030-02-30T08:00:00Z" }, "runAt", "instant"],
    [{ activity: "core.echo", runAt: "9999-12-31T23:59:59-12:00" }, "runAt", "100 years"],
    [{ activity: "core.echo", delay: "1s", runAt: "2030-01-01T08:00:00Z" }, "runAt", "not both"],
    [{ activity: "core.echo", lockKey: "" }, "lockKey", "must not be empty"],
    [{ activity: "core.echo", lockKey: "k".repeat(257) }, "lockKey", "at most 256 characters"],
    [{ activity: "trial.divide", input: { a: 1 } }, "input.b", "is required"],
    [{ activity: "trial.divide", input: { a: 1, b: "2" } }, "input.b", "must be number"],
    [{ activity: "trial.divide", input: { a: 1, b: 2, c: 3 } }, "input.c", "is not a field"],
    ['{"activity": "core.echo", "__proto__": {"priority": 2}}', "__proto__", "is unknown"],
    [[], "", "an object is expected, not a list"],
  ])("%j is refused, naming %j", async (body, field, words) => {
    expect(refusal(await post("/jobs", body), 422, field)).toContain(words);
  });

  test("a batch is taken all or none, and a refusal names the job", async () => {
    const queue = await newQueue(node, { enabled: false });
    const job = (b) => ({ activity: "trial.divide", input: { a: 1, b }, queue });
    refusal(await post("/jobs/batch", { jobs: [job(1), job(2), job("x")] }), 422, "jobs.2.input.b");
    expect((await counts(queue)).queued).toBe(0);

    const { status, body } = await post("/jobs/batch", { jobs: [job(1), job(2)] });
    expect(status).toBe(202);
    expect(await Promise.all(body.ids.map(async (id) => (await node.get(`/jobs/${id}`)).input.b))).toEqual([1, 2]);
    expect(await enqueueAll(node, [])).toEqual([]);
  });

  test("a job of a batch takes no option from the one before it, and has its own checked", async () => {
    const job = { activity: "core.echo", delay: "1h" };
    const ids = await enqueueAll(node, [job, { ...job, priority: 1 }, { ...job, priority: 2 }, job]);
    expect(await Promise.all(ids.map(async (id) => (await node.get(`/jobs/${id}`)).priority))).toEqual([0, 1, 2, 0]);
    refusal(await post("/jobs/batch", { jobs: [job, { ...job, prority: 1 }] }), 422, "jobs.1.prority");
    refusal(await post("/jobs/batch", { jobs: [job, null] }), 422, "jobs.1");
    for (const id of ids) await node.post(`/jobs/${id}/cancel`);
  });
});

describe("order", () => {
  test("a delayed job does not start before its time", async () => {
    const job = await node.run("core.echo", {}, { delay: "300ms" });
    expect(Date.parse(job.runAt) - Date.parse(job.createdAt)).toBe(300);
    expect(Date.parse(job.startedAt)).toBeGreaterThanOrEqual(Date.parse(job.runAt));
  });

  test("a job that is years ahead waits while a nearer one runs, and its time is given in UTC", async () => {
    const far = await node.enqueue("core.echo", {}, { runAt: "2099-06-01T12:00+02:00" });
    const pastTimers = await node.enqueue("core.echo", {}, { delay: "25d" });
    expect((await node.run("core.echo", {}, { delay: "50ms" })).state).toBe("succeeded");
    expect((await whyIs(node, far, "delayed")).message).toContain("2099-06-01T10:00:00.000Z");
    expect(await node.get(`/jobs/${pastTimers}`)).toMatchObject({ state: "scheduled", attempts: 0, startedAt: null });
  });

  test("a time that has passed means now", async () => {
    expect((await node.run("core.echo", {}, { runAt: "1969-01-01T00:00:00Z" })).state).toBe("succeeded");
  });

  test("higher priority runs first, then the oldest", async () => {
    const queue = await newQueue(node, { enabled: false, threads: { max: 1 } });
    const priorities = times(30, (index) => ((index * 7) % 5) - 2);
    const ids = await enqueueAll(
      node,
      priorities.map((priority) => ({ activity: "trial.span", input: {}, queue, priority })),
    );
    await node.post(`/queues/${queue}/resume`);
    const expected = [2, 1, 0, -1, -2].flatMap((level) => ids.filter((_id, index) => priorities[index] === level));
    expect((await spansOf(node, ids)).order).toEqual(expected);
  });
});

describe("retries", () => {
  test("the delays grow by the factor, and every attempt is kept with its error, node, timing and log", async () => {
    const queue = await newQueue(node, { retry: { attempts: 4, initialDelay: "60ms", factor: 3 } });
    const job = await node.run("trial.flaky", { failures: 2 }, { queue });
    expect(job).toMatchObject({ state: "succeeded", attempts: 3, output: 3, error: null });

    const attempts = await allPages(node, `/jobs/${job.id}/attempts?limit=1`);
    const timing = { node: job.node, startedAt: INSTANT, endedAt: INSTANT };
    const error = (n) => ({ name: "RangeError", message: `failure ${n}`, stack: expect.stringContaining("trial.ts") });
    expect(attempts).toEqual([
      { number: 3, outcome: "succeeded", error: null, ...timing },
      { number: 2, outcome: "failed", error: error(2), ...timing },
      { number: 1, outcome: "failed", error: error(1), ...timing },
    ]);
    const waitBefore = (index) => Date.parse(attempts[index].startedAt) - Date.parse(attempts[index + 1].endedAt);
    expect(waitBefore(1)).toBeGreaterThanOrEqual(60);
    expect(waitBefore(0)).toBeGreaterThanOrEqual(180);
    const { items } = await node.get(`/jobs/${job.id}/logs?order=oldest`);
    expect(items).toMatchObject([1, 2, 3].map((n) => ({ attempt: n, level: "info", message: `attempt ${n}` })));
  });

  test("by default a job waits one minute, then two, and breaks at its third failure", async () => {
    const id = await node.enqueue("trial.flaky", { failures: 9 });
    for (const minutes of [1, 2]) {
      const { runAt } = await node.reach(id, "scheduled");
      const [last] = (await node.get(`/jobs/${id}/attempts`)).items;
      expect(Math.floor((Date.parse(runAt) - Date.parse(last.endedAt)) / 60_000)).toBe(minutes);
      const { message } = await whyIs(node, id, "retry-wait");
      expect(message).toBe(`Attempt ${minutes} failed, and the next is due at ${runAt}: failure ${minutes}`);
      await node.post(`/jobs/${id}/retry`);
    }
    expect(await ended(node, id)).toMatchObject({ state: "broken", attempts: 3, error: { message: "failure 3" } });
    expect((await whyIs(node, id, "broken")).message).toContain("after 3 attempts");
  });

  test("a broken job that is retried gets a full set of attempts", async () => {
    const queue = await newQueue(node, { retry: { attempts: 2, initialDelay: "0ms" } });
    const { id, state } = await node.run("trial.flaky", { failures: 3 }, { queue });
    expect(state).toBe("broken");
    await post(`/jobs/${id}/retry`);
    expect(await ended(node, id)).toMatchObject({ state: "succeeded", attempts: 4 });
  });

  test("a broken job is retried with corrected input, which is checked like any other", async () => {
    const { id } = await node.run("trial.divide", { a: 1, b: 0 });
    refusal(await post(`/jobs/${id}/retry`, { input: { a: 1 } }), 422, "input.b");
    expect(await node.get(`/jobs/${id}`)).toMatchObject({ state: "broken", input: { b: 0 } });
    await node.post(`/jobs/${id}/retry`, { input: { a: 1, b: 4 } });
    expect(await ended(node, id)).toMatchObject({ state: "succeeded", input: { b: 4 }, output: 0.25, attempts: 2 });
  });

  test("a snoozed job says so, and is not charged", async () => {
    const id = await node.enqueue("trial.snooze");
    await whyIs(node, id, "snoozed");
    expect(await node.get(`/jobs/${id}`)).toMatchObject({ state: "scheduled", attempts: 0 });
  });
});

describe("acting on jobs", () => {
  test("an action that the state does not allow is a 409, and one on no job a 404", async () => {
    const { id } = await node.run("core.echo");
    await whyIs(node, id, "succeeded");
    expect(refusal(await post(`/jobs/${id}/retry`), 409)).toContain("is succeeded");
    refusal(await post(`/jobs/${id}/cancel`), 409);
    const delayed = await node.enqueue("core.echo", {}, { delay: "1h" });
    refusal(await post(`/jobs/${delayed}/retry`), 409);
    expect(refusal(await node.request("DELETE", `/jobs/${delayed}`), 409)).toContain("Cancel it first");

    expect((await node.request("DELETE", `/jobs/${id}`)).status).toBe(204);
    for (const path of ["", "?wait=50s", "/logs", "/attempts", "/why"])
      refusal(await node.request("GET", `/jobs/${id}${path}`), 404);
    for (const action of ["retry", "cancel"]) refusal(await post(`/jobs/${id}/${action}`), 404);
    refusal(await node.request("DELETE", `/jobs/${id}`), 404);
  });

  test("a waiting job is cancelled without running, and can be retried", async () => {
    const id = await node.enqueue("core.echo", "late", { delay: "1h" });
    const waiter = ended(node, id);
    expect(await node.post(`/jobs/${id}/cancel`)).toMatchObject({ state: "cancelled", attempts: 0, endedAt: INSTANT });
    expect((await waiter).state).toBe("cancelled");
    await whyIs(node, id, "cancelled");
    await node.post(`/jobs/${id}/retry`);
    expect((await ended(node, id)).output).toBe("late");
  });

  test("a running job shows in its list, its attempts, its why and its queue's status", async () => {
    const queue = await newQueue(node);
    const { id, open } = await gatedJob(node, { queue });
    expect(await node.reach(id, "running")).toMatchObject({ attempts: 1, startedAt: INSTANT, endedAt: null });
    await whyIs(node, id, "running");
    expect((await node.get(`/jobs/${id}/attempts`)).items).toMatchObject([{ number: 1, outcome: "running" }]);
    expect((await node.get(`/jobs?queue=${queue}&state=running`)).items).toMatchObject([{ id }]);
    expect((await node.get(`/jobs?queue=${queue}&state=queued`)).items).toEqual([]);
    expect((await node.get(`/queues/${queue}`)).status).toEqual({
      counts: { scheduled: 0, queued: 0, running: 1, succeeded: 0, broken: 0, cancelled: 0 },
      threads: 1,
    });
    open();
  });

  test("a retry or removal by filter touches only what matches, and each job once", async () => {
    const [queue, other] = [await newQueue(node), await newQueue(node)];
    const divide = { activity: "trial.divide", input: { a: 1, b: 0 } };
    const fail = { activity: "trial.fail", input: {}, queue };
    const ids = await enqueueAll(node, [fail, fail, { ...divide, queue }, { ...divide, queue: other }]);
    const attempts = () => Promise.all(ids.map(async (id) => (await ended(node, id)).attempts));
    await attempts();
    expect(await node.post("/jobs/retry", { state: "broken", queue, activity: "trial.fail" })).toEqual({ count: 2 });
    expect(await attempts()).toEqual([2, 2, 1, 1]);
    expect(await node.post("/jobs/remove", { state: "broken", queue })).toEqual({ count: 3 });
    expect([(await counts(queue)).broken, (await counts(other)).broken]).toEqual([0, 1]);
  });

  test("an action by filter goes through thousands of jobs", async () => {
    const queue = await newQueue(node, { enabled: false });
    await enqueueAll(
      node,
      times(2500, (index) => ({ activity: "core.echo", queue, priority: index % 3 })),
    );
    for (const [action, state] of [
      ["cancel", "queued"],
      ["retry", "cancelled"],
      ["cancel", "queued"],
      ["remove", "cancelled"],
    ]) {
      expect((await counts(queue))[state]).toBe(2500);
      expect(await node.post(`/jobs/${action}`, { state, queue })).toEqual({ count: 2500 });
    }
    expect((await node.get(`/jobs?queue=${queue}`)).items).toEqual([]);
  });

  test("a filter needs a state that fits, and names that exist", async () => {
    refusal(await post("/jobs/remove", {}), 422, "state");
    expect(refusal(await post("/jobs/remove", { state: "running" }), 422, "state")).toContain("succeeded, broken");
    refusal(await post("/jobs/retry", { state: "broken", queue: "standrd" }), 422, "queue");
    refusal(await node.request("GET", "/jobs?activity=core.ecko"), 422, "activity");
  });
});

describe("lists", () => {
  test("pages are newest first, with no gap or repeat while jobs arrive", async () => {
    const queue = await newQueue(node, { enabled: false });
    const job = (index) => ({
      activity: index % 2 ? "core.echo" : "trial.typeOf",
      queue,
      priority: (index % 5) - 2,
      delay: index % 3 ? undefined : "1h",
    });
    const ids = await enqueueAll(node, times(60, job));
    const listed = async (query, between = undefined) =>
      (await allPages(node, `/jobs?limit=7&${query}`, between)).map(({ id }) => id);
    const newestFirst = (which) => ids.filter((_id, index) => which(index)).reverse();

    expect((await node.get(`/jobs?queue=${queue}`)).items).toHaveLength(50);
    expect((await node.get(`/jobs?queue=${queue}&limit=60`)).next).toBeNull();
    expect(await listed(`queue=${queue}&state=scheduled`)).toEqual(newestFirst((index) => index % 3 === 0));
    expect(await listed(`queue=${queue}&activity=core.echo`)).toEqual(newestFirst((index) => index % 2));
    expect(await listed(`queue=${queue}&state=&activity=`)).toEqual(ids.toReversed());
    expect((await listed("")).slice(0, 60)).toEqual(ids.toReversed());
    expect(await listed(`queue=${queue}`, () => enqueueAll(node, [job(1)]))).toEqual(ids.toReversed());
  });

  test("a log is paged in either order, and can be followed from a line", async () => {
    const lines = times(25, String);
    const { id } = await node.run("trial.log", { lines });
    const messages = (items) => items.map(({ message }) => message);
    expect(messages(await allPages(node, `/jobs/${id}/logs?limit=4`))).toEqual(lines.toReversed());
    const oldest = await allPages(node, `/jobs/${id}/logs?limit=4&order=oldest`);
    expect(messages(oldest)).toEqual(lines);
    expect(messages((await node.get(`/jobs/${id}/logs?order=oldest&cursor=${oldest[22].id}`)).items)).toEqual([
      "23",
      "24",
    ]);
  });

  test.each([
    ["limit=1001", "limit"],
    ["limit=0", "limit"],
    ["limit=ten", "limit"],
    ["cursor=abc", "cursor"],
    ["state=done", "state"],
    ["state=broken&state=queued", "state"],
    ["status=broken", "status"],
  ])("the query %s is refused", async (query, field) => {
    refusal(await node.request("GET", `/jobs?${query}`), 422, field);
  });
});

describe("values", () => {
  const TEXT = 'nul \0, lone \ud800 and \udfff, 😀, "quoted" \\u0000, \u2028, \'; --';

  test("awkward text is unchanged in input, output, errors, logs and keys", async () => {
    const input = { [TEXT]: [TEXT] };
    const options = { lockKey: TEXT, idempotencyKey: TEXT };
    const job = await node.run("core.echo", input, options);
    expect([job.input, job.output, job.lockKey]).toEqual([input, input, TEXT]);
    expect(await node.enqueue("core.echo", input, options)).toBe(job.id);

    const { id, error } = await node.run("trial.fail", { message: TEXT });
    expect(error.message).toBe(TEXT);
    expect((await node.get(`/jobs/${id}/attempts`)).items[0].error.message).toBe(TEXT);
    expect((await node.get(`/jobs/${id}/why`)).message).toContain(TEXT);

    const logged = await node.run("trial.log", { lines: [TEXT], fields: input });
    expect((await node.get(`/jobs/${logged.id}/logs`)).items).toMatchObject([{ message: TEXT, fields: input }]);
  });

  test("keys that differ only after a NUL, or in a lone surrogate, are different keys", async () => {
    const keys = ["k\0a", "k\0b", "k\ud800", "k\ud801", "k\ufffd"];
    const jobs = await Promise.all(
      keys.map((key) => node.run("trial.fail", {}, { lockKey: key, idempotencyKey: key })),
    );
    expect(jobs.map(({ lockKey, state }) => [lockKey, state])).toEqual(keys.map((key) => [key, "broken"]));
  });

  test.each([
    '{"id":8202522731445525542,"below":[-9007199254740993],"text":"8202522731445525542"}',
    '{"__proto__":{"admin":true},"constructor":{"prototype":1},"toJSON":1}',
    '{"__proto__":{"id":8202522731445525542}}',
    '{"doubles":[1e+21,1e+300,5e-324,0.1]}',
  ])("%s comes back as it was sent", async (json) => {
    const { text } = await post("/activities/core.echo/jobs?wait=50s", json);
    expect(text).toContain(`"input":${json},"output":${json}`);
    expect((await node.request("GET", "/jobs?limit=1")).text).toContain(`"input":${json},"output":${json}`);
    const { body } = await post("/activities/trial.log/jobs?wait=50s", `{"lines":["a"],"fields":${json}}`);
    expect((await node.request("GET", `/jobs/${body.id}/logs`)).text).toContain(`"fields":${json}`);
  });

  test("an integer past 2^53 is a bigint inside an activity", async () => {
    const typeOf = async (json) => (await node.post("/activities/trial.typeOf/jobs?wait=50s", json)).output;
    expect([await typeOf("8202522731445525542"), await typeOf("9007199254740991")]).toEqual(["bigint", "number"]);
  });

  test.each([null, false, 0, ""])("the input %j is not taken for none", async (input) => {
    expect(await node.run("core.echo", input)).toMatchObject({ input, output: input });
  });

  test("a logged integer that is too long for JSON leaves the log readable", async () => {
    const { id } = await node.run("trial.logHugeInteger");
    expect((await node.get(`/jobs/${id}/logs`)).items).toMatchObject([{ message: "huge" }]);
  });

  test("an input of 9 MB reaches the activity and comes back, and a list leaves it out", async () => {
    const input = "aé😀".repeat(1_300_000);
    const job = await node.run("core.echo", input);
    expect(job.output === input).toBe(true);
    expect((await node.get("/jobs?limit=1")).items).toMatchObject([
      { id: job.id, input: null, output: null, truncated: true },
    ]);
  });
});
