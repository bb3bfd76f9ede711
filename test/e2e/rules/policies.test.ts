import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { newToken } from "../../support/visitor.ts";
import {
  addRule,
  echo,
  expectUnbroken,
  files,
  gate,
  historyOf,
  historyOnce,
  jobsOf,
  never,
  often,
  zoneAtNoon,
} from "./shift.ts";

const node = await shareNode(afterAll, { files, env: { MILLRACE_SECRET_KEY: "k".repeat(32) } });
const started = (history) => history.filter(({ outcome }) => outcome === "started");
const why = (name) => node.get(`/rules/${name}/why`);
const waitingFor = ({ path }) => ({ activity: "shift.wait", input: { until: path } });

test("a rule starts its task at each occurrence, with the occurrence at hand and in its input", async () => {
  const input = { day: "=cycleDate", since: "=lastSuccessDueAt", sign: "==x" };
  const schedule = { ...often, calls: 3 };
  const { status } = await addRule(node, "thrice", {
    schedule,
    overlap: "allow",
    task: { activity: "shift.tell", input },
  });
  const history = await historyOnce(node, "thrice", (all) =>
    expect(all.map(({ jobState }) => jobState)).toEqual(Array(3).fill("succeeded")),
  );
  expect(history[0].dueAt).toBe(status.validFrom);
  expectUnbroken(history, 200);

  const { dueAt, cycleDate, jobId } = history[0];
  expect(await node.get(`/jobs/${jobId}`)).toMatchObject({
    origin: { rule: "thrice" },
    output: { input: { day: dueAt.slice(0, 10), since: null, sign: "=x" }, occurrence: { dueAt, cycleDate } },
  });
  const last = history[2];
  expect((await node.get("/rules/thrice")).status).toMatchObject({
    nextRunAt: null,
    lastRun: { jobId: last.jobId, state: "succeeded" },
    lastSuccess: { dueAt: last.dueAt },
  });
  expect((await why("thrice")).reason).toBe("finished");
  const byHand = await node.reach((await node.post("/rules/thrice/run")).id, "succeeded");
  expect(byHand.output.input.since).toBe(last.dueAt);
});

test("overlap: queue holds one run until the last has ended, and the skips behind it share a row", async () => {
  const door = gate(node, "queue");
  await addRule(node, "queue", { schedule: often, task: waitingFor(door) });
  const [first, skips, ...others] = await historyOnce(node, "queue", (all) => expect(all[1].count).toBeGreaterThan(1));
  expect([skips, others]).toMatchObject([{ outcome: "skipped", reason: "overlap", jobId: null }, []]);
  expect(await why("queue")).toMatchObject({
    reason: "overlap",
    message: expect.stringContaining(`job ${first.jobId}`),
  });
  door.open();
  const [, held] = await historyOnce(node, "queue", (all) => expect(all[1].outcome).toBe("started"));
  expect([held.reason, Date.parse(held.dueAt) - Date.parse(first.dueAt)]).toEqual(["queued", 200]);
  await node.post("/rules/queue/disable");
  await historyOnce(node, "queue", (all) => expectUnbroken(all, 200));
});

test("overlap: skip also skips while the last run waits for a retry", async () => {
  await node.put("/queues/patient", { timeout: "1ms", retry: { initialDelay: "1h" } });
  await addRule(node, "skip", {
    schedule: often,
    overlap: "skip",
    task: { activity: "core.sleep", input: { ms: 60_000 }, queue: "patient" },
  });
  const [first] = await historyOnce(node, "skip", (all) => expect(all[0].jobState).toBe("scheduled"));
  const { count } = (await historyOnce(node, "skip", (all) => expect(all).toHaveLength(2)))[1];
  await historyOnce(node, "skip", (all) => expect(all[1].count).toBeGreaterThan(count));
  expect(await jobsOf(node, "skip")).toHaveLength(1);
  await node.post(`/jobs/${first.jobId}/cancel`);
  await historyOnce(node, "skip", (all) => expect(started(all).length).toBeGreaterThan(1));
});

test("overlap: allow runs them side by side, and replace ends the last before it starts the next", async () => {
  const door = gate(node, "both");
  await addRule(node, "allow", { schedule: { ...often, calls: 2 }, overlap: "allow", task: waitingFor(door) });
  await addRule(node, "replace", { schedule: { ...often, every: "1s" }, overlap: "replace", task: waitingFor(door) });
  await historyOnce(node, "allow", (all) =>
    expect(all.map(({ jobState }) => jobState)).toEqual(["running", "running"]),
  );
  await historyOnce(node, "replace", (all) => expect(started(all).length).toBeGreaterThan(1));
  const [first, second] = await jobsOf(node, "replace");
  expect(first.state).toBe("cancelled");
  expect(second.createdAt >= first.endedAt).toBe(true);
  door.open();
});

test("cycle: once runs once whatever the outcome, and until-success until a run succeeds", async () => {
  const door = gate(node, "cycle");
  const common = {
    schedule: { type: "daily", from: "00:00", to: "23:59", repeat: "200ms" },
    timeZone: zoneAtNoon(),
    // A run that was held behind a slow one would begin the row of skips, which then is not the last.
    overlap: "skip",
    task: { activity: "shift.need", input: { file: door.path } },
  };
  await addRule(node, "once", { ...common, cycle: "once" });
  await addRule(node, "until", { ...common, cycle: "until-success" });
  await historyOnce(node, "until", (all) =>
    expect(all.filter(({ jobState }) => jobState === "broken").length).toBeGreaterThan(1),
  );
  door.open();
  await historyOnce(node, "until", (all) =>
    expect(all.at(-1)).toMatchObject({ reason: "cycle-done", count: expect.toSatisfy((n) => n > 1) }),
  );
  expect((await jobsOf(node, "until")).map(({ state }) => state).join()).toMatch(/^(broken,)+succeeded$/);
  expect(await historyOf(node, "once")).toMatchObject([
    { jobState: "broken" },
    { outcome: "skipped", reason: "cycle-done" },
  ]);
  const { reason, nextRunAt } = await why("once");
  expect([reason, Date.parse(nextRunAt) - Date.now() > 3_600_000]).toEqual(["cycle-done", true]);
});

test("edits, however many, neither replay nor drop an occurrence", async () => {
  const spec = { schedule: { ...often, every: "100ms" }, overlap: "allow", task: echo };
  const { status } = await addRule(node, "edited", spec);
  let edits = 0;
  await eventually(async () => {
    await Promise.all([1, 2].map(() => node.put("/rules/edited", { ...spec, group: `edit ${edits++}` })));
    expect((await historyOf(node, "edited")).length).toBeGreaterThan(10);
  });
  const history = await historyOf(node, "edited");
  expect([history[0].dueAt, started(history).length]).toEqual([status.validFrom, history.length]);
  expectUnbroken(history, 100);
});

test("a disabled rule runs only by hand, and its time off is not overdue", async () => {
  const schedule = { type: "daily", from: "00:00", repeat: "100ms" };
  await addRule(node, "off", { schedule, enabled: false, overdue: "run-all", task: echo });
  await node.reach((await node.post("/rules/off/run")).id, "succeeded");
  await node.run("core.sleep", { ms: 300 });
  expect((await why("off")).reason).toBe("disabled");
  await node.post("/rules/off/enable");
  const [{ savedAt }] = (await node.get("/rules/off/versions")).items;
  const [byHand, first] = await historyOnce(node, "off", (all) => expect(all.length).toBeGreaterThan(1));
  expect([byHand.reason, first.dueAt >= savedAt]).toEqual(["manual", true]);
});

test("a run by hand must be confirmed if the rule says so, and only an admin may change its input", async () => {
  await addRule(node, "careful", { ...never, confirm: true, task: { activity: "shift.count", input: { n: 1 } } });
  const operator = await newToken(node, "operator");
  const run = (by, body) => by.request("POST", "/rules/careful/run", body);
  expect(await run(operator)).toMatchObject({ status: 422, body: { errors: [{ field: "confirmed" }] } });
  expect((await run(operator, { confirmed: true, input: { n: { secret: "any" } } })).status).toBe(403);
  expect(await run(node, { confirmed: true, input: { n: "two" } })).toMatchObject({
    status: 422,
    text: expect.stringContaining("input.n"),
  });
  expect(await jobsOf(node, "careful")).toEqual([]);
  expect((await node.reach((await run(operator, { confirmed: true })).body.id, "succeeded")).output).toBe(1);
  expect((await node.reach((await run(node, { confirmed: true, input: { n: 2 } })).body.id, "succeeded")).output).toBe(
    2,
  );
});

test("a secret typed into a task's input is kept out of the rule, and viewers see no input", async () => {
  const { spec } = await addRule(node, "secret", {
    ...never,
    task: { activity: "shift.signIn", input: { password: "open sesame" } },
  });
  expect(spec.task.input.password).toEqual({ secret: expect.any(String) });
  expect((await node.reach((await node.post("/rules/secret/run")).id, "succeeded")).output).toBe(11);
  const viewer = await newToken(node, "viewer");
  expect((await viewer.get("/rules/secret")).spec.task).toEqual({ activity: "shift.signIn" });
  expect((await viewer.get("/rules")).items[0].spec.task).toEqual({ activity: "shift.signIn" });
});

test("a rule's extension can change the input, or veto the start", async () => {
  await addRule(node, "extended", { ...never, extensions: ["shift.stamp"], task: echo });
  expect((await node.reach((await node.post("/rules/extended/run")).id, "succeeded")).output).toEqual({
    stamped: true,
  });
  const vetoed = await node.post("/rules/extended/run", { input: { veto: true } });
  expect((await node.reach(vetoed.id, "broken")).error.message).toContain("not today");
});

test("a rule whose task can no longer run says so at each occurrence, and stops no other", async () => {
  await node.put("/queues/doomed", {});
  await addRule(node, "bad", { schedule: often, enabled: false, task: { ...echo, queue: "doomed" } });
  await node.request("DELETE", "/queues/doomed");
  await node.post("/rules/bad/enable");
  await addRule(node, "good", { schedule: often, task: echo });
  await historyOnce(node, "good", (all) => expect(started(all).length).toBeGreaterThan(1));
  const cause = expect.stringContaining('"doomed" is unknown');
  expect(await historyOf(node, "bad")).toMatchObject([{ outcome: "skipped", reason: "error", message: cause }]);
  expect((await node.get("/rules/bad")).status.error).toEqual(cause);
  await node.put("/queues/doomed", {});
  await historyOnce(node, "bad", (all) => expect(all[1].outcome).toBe("started"));
});

test("a calendar holds its rules back, and an edit of it replans them without replaying the day", async () => {
  const timeZone = zoneAtNoon();
  const today = new Date().toLocaleDateString("sv", { timeZone });
  await node.put("/calendars/closed", { dates: [today] });
  const schedule = { type: "cron", expression: "* * * * * *" };
  await addRule(node, "planned", { schedule, timeZone, calendars: ["closed"], overdue: "run-all", task: echo });
  expect(await why("planned")).toMatchObject({ reason: "calendar", message: expect.stringContaining(today) });
  await node.run("core.sleep", { ms: 1100 });
  expect(await node.request("DELETE", "/calendars/closed")).toMatchObject({
    status: 409,
    text: expect.stringContaining("planned"),
  });
  await node.put("/calendars/closed", {});
  const [{ savedAt }] = (await node.get("/calendars/closed/versions")).items;
  const [first] = await historyOnce(node, "planned", (all) => expect(all).not.toEqual([]));
  expect(first.dueAt >= savedAt).toBe(true);
});

test("a rule that is deleted and defined again starts afresh", async () => {
  const spec = { schedule: { ...often, calls: 1 }, cycle: "once", task: echo };
  await addRule(node, "again", spec);
  await historyOnce(node, "again", (all) => expect(all[0].jobState).toBe("succeeded"));
  await node.request("DELETE", "/rules/again");
  await node.put("/rules/again", spec);
  await historyOnce(node, "again", (all) => expect(started(all)).toHaveLength(2));
});
