import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { newToken } from "../../support/visitor.ts";
import { echo, flowsOn, stepsPlugin, work } from "./steps-plugin.ts";

const FILED = `
kind: flow
name: outer
spec: {steps: {inner: {flow: inner}}}
---
kind: flow
name: inner
spec: {steps: {one: {activity: core.echo, input: 8202522731445525542}}}
`;
const node = await shareNode(afterAll, {
  files: { "plugins/steps.ts": stepsPlugin, "definitions/flows.yaml": FILED },
  env: { MILLRACE_SECRET_KEY: "k".repeat(32) },
});
const { define, start, ended, open, ran } = flowsOn(node);
const as = (role, grants = {}) => newToken(node, role, grants);
const numbers = ({ batchId, revisionId }) => [batchId, revisionId];
const daily = { parameters: { day: { type: "string", required: false } }, steps: { one: echo("=parameters.day") } };

async function refused(caller, method, path, body) {
  const { status, body: problem } = await caller.request(method, path, body);
  return `${status} ${problem.detail}`;
}
const refusedStart = (name, body, caller = node) => refused(caller, "POST", `/flows/${name}/runs`, body);

test("batches are numbered from 1 across flows, and revisions from 1 for each flow in a batch", async () => {
  const [a, b] = [await define(daily), await define(daily)];
  const monday = { input: { day: "20270104" }, batch: { key: "=day" } };
  const starts = [
    [a, { batch: "max" }, [1, 1]],
    [a, {}, [2, 1]],
    [b, { batch: "max" }, [2, 1]],
    [a, { batch: "max" }, [2, 2]],
    [a, monday, [3, 1]],
    [b, { batch: "new" }, [4, 1]],
    [a, { ...monday, batch: { key: "=parameters.day" } }, [3, 2]],
    [b, { batch: { key: 20270104 } }, [3, 1]],
    [a, { input: { day: "20270104T09" }, batch: { key: "=$substring(day, 0, 8)" } }, [3, 3]],
    [a, { batch: 1, revision: 7 }, [1, 7]],
    [a, { batch: 1, revision: 1 }, [1, 1]],
    [a, { batch: 1 }, [1, 8]],
  ];
  const ids = new Set();
  for (const [name, body, expected] of starts) {
    const started = await start(name, body);
    expect(numbers(started), JSON.stringify(body)).toEqual(expected);
    ids.add(started.id);
  }
  expect(ids.size).toBe(starts.length);
  expect(await refusedStart(a, { batch: 5 })).toMatch(/^422 batch: there is no batch/);
  expect(await refusedStart(a, { batch: { key: "=day" } })).toMatch(/^422 batch.key: has no value/);
  expect(await refusedStart(a, { batch: { key: "=$error('no')" } })).toMatch(/^422 batch.key: .*failed: no/);
  expect(numbers(await start(a))).toEqual([5, 1]);

  const [batch] = (await node.get("/batches?key=20270104")).items;
  expect(batch).toMatchObject({ id: 3, key: "20270104" });
  expect(batch.runs.map(({ flow, revisionId }) => `${flow} ${revisionId}`)).toEqual([
    `${a} 3`,
    `${b} 1`,
    `${a} 2`,
    `${a} 1`,
  ]);
  const page = await node.get(`/runs?flow=${a}&batch=3&limit=2`);
  expect((await node.get(`/runs?flow=${a}&batch=3&cursor=${page.next}`)).items.map(numbers)).toEqual([[3, 1]]);
  expect(await refused(node, "GET", "/runs?flow=outr")).toMatch(/^422 .*Did you mean "outer"/);
  expect((await node.get("/jobs?activity=system.batchKey")).items).toEqual([]);
});

test("a start is checked against the parameters and `confirm`, and a repeat under one key gives the first run", async () => {
  const name = await define({ ...daily, parameters: { day: { type: "string" } }, confirm: true, deadline: "2h" });
  expect(await refusedStart(name, {})).toBe("422 input.day: is required");
  expect(await refusedStart(name, { input: { day: 5 } })).toBe("422 input.day: must be a string, not a number");
  expect(await refusedStart(name, { input: { day: "", dya: 1 } })).toMatch(/^422 input.dya: is not a parameter/);
  expect(await refusedStart(name, { input: { day: "1" } })).toMatch(/^422 confirmed: must be true/);
  expect(await refusedStart("none", {})).toMatch(/^404/);

  const body = { input: { day: "1" }, confirmed: true, idempotencyKey: "once" };
  const [first, second] = await Promise.all([start(name, body), start(name, body)]);
  expect(second).toEqual(first);
  expect(await refusedStart(name, { ...body, input: { day: "2" } })).toMatch(/^422 idempotencyKey/);
  const sooner = await ended(await start(name, { ...body, idempotencyKey: undefined, deadline: "1h" }));
  expect(sooner.batchId).toBe(first.batchId + 1);
  const hoursOf = ({ deadlineAt, createdAt }) =>
    Math.round((Date.parse(deadlineAt) - Date.parse(createdAt)) / 3_600_000);
  expect([await ended(first), sooner].map(hoursOf)).toEqual([2, 1]);
  expect((await node.get(`/jobs/${sooner.id}`)).deadline).toBe(sooner.deadlineAt);
});

test("a file may name a flow before it defines it, and a flow that cannot work is refused", async () => {
  expect((await node.request("POST", "/flows/outer/runs?wait=50s")).text).toContain('{"one":8202522731445525542}');
  const save = (steps, name = "wrong") => refused(node, "PUT", `/flows/${name}`, { steps });
  expect(await save({ a: echo(1, { after: ["a"] }) })).toMatch(/^422 steps.a.after: makes a cycle/);
  expect(await save({ a: echo({ b: "=1 +" }) })).toMatch(/^422 steps.a.input.b: is not a valid expression/);
  expect(await save({ a: { activity: "core.ecko" } })).toMatch(/^422 steps.a.activity: .*Did you mean "core.echo"/);
  expect(await save({ a: { activity: "system.flow" } })).toMatch(/^422 steps.a.activity/);
  expect(await save({ a: { activity: "steps.work" } })).toMatch(/^422 steps.a.input.tag: is required/);
  expect(await save({ a: echo(1, { queue: "none" }) })).toMatch(/^422 steps.a.queue/);
  expect(await save({ a: { flow: "iner" } })).toMatch(/^422 steps.a.flow: .*Did you mean "inner"/);
  expect(await save({ a: { flow: "inner", input: { b: "=1" } } })).toMatch(/^422 steps.a.input.b: is not a parameter/);
  expect(await save({ a: { flow: "outer" } }, "inner")).toMatch(/^422 steps.a.flow: .*inner runs outer runs inner/);
  expect(await save({ "a.b": echo(1) })).toMatch(/^422 steps.a.b: must be 1 to 64 letters/);
  expect(await save({})).toBe("422 steps: must have a step");
  expect(await refused(node, "DELETE", "/flows/inner")).toMatch(/^409 the flow "outer" runs "inner"/);

  await node.put("/queues/brief", {});
  const name = await define({ steps: { a: echo(1, { queue: "brief" }) } });
  await node.request("DELETE", "/queues/brief");
  expect(await refusedStart(name, {})).toMatch(/^409 the flow .* can no longer run.*steps.a.queue/);
});

test("an activity starts a flow with its success, and not otherwise", async () => {
  const flow = await define({ ...daily, confirm: true });
  const starter = (more) => node.run("steps.start", { flow, input: { day: "tuesday" }, ...more });
  expect((await starter({ fails: true })).state).toBe("broken");
  expect((await starter({ input: { day: 1 } })).error.message).toMatch(/^job.startFlow was refused: input.day/);
  expect((await node.get(`/runs?flow=${flow}`)).items).toEqual([]);

  const parent = await starter({ options: { batch: { key: "=day" } } });
  const { items } = await node.get(`/runs?flow=${flow}`);
  expect(items).toMatchObject([{ batchKey: "tuesday", revisionId: 1 }]);
  expect((await ended(items[0])).steps.one.output).toBe("tuesday");
  expect((await node.get(`/jobs/${items[0].id}`)).parentId).toBe(parent.id);

  await starter({ options: { batch: 9999 } });
  const [lost] = (await node.get(`/jobs?flow=${flow}&limit=1`)).items;
  expect((await node.reach(lost.id, "broken")).error.message).toMatch(/^batch: there is no batch/);

  await node.put("/contexts/tenant", { plugins: ["steps", "core"] });
  const confined = (name) => node.run("steps.start", { flow: name }, { context: "tenant" });
  expect((await confined(flow)).error.message).toContain('stays in its context, "tenant"');
  expect((await confined(await define({ ...daily, context: "tenant" }))).state).toBe("succeeded");
});

test("a rule starts a flow, whose steps see the occurrence, and the rule's run lasts as long as the flow's", async () => {
  const flow = await define({
    parameters: { day: { type: "string" } },
    confirm: true,
    steps: { sees: { activity: "steps.sees", input: {} }, held: work("ruled", { gate: "ruled", value: "=cycleDate" }) },
  });
  const task = { flow, input: { day: "=cycleDate" }, batch: { key: "='rule-' & day" } };
  const rule = { schedule: { type: "cron", expression: "0 0 1 1 *" }, extensions: ["steps.noting"], task };
  expect(await refused(node, "PUT", "/rules/nightly", { ...rule, task: { flow } })).toBe(
    "422 task.input.day: is required",
  );
  await node.put("/rules/nightly", rule);
  expect(await refused(node, "DELETE", `/flows/${flow}`)).toMatch(/^409 the rule "nightly" runs/);

  await node.post("/rules/nightly/run");
  await eventually(() => expect(ran("ruled")).toHaveLength(1));
  const [job] = (await node.get("/jobs?rule=nightly")).items;
  expect(job.state).toBe("running");
  open("ruled");
  const done = await ended(job);
  const { cycleDate } = done.steps.sees.output.occurrence;
  expect(done).toMatchObject({
    rule: "nightly",
    batchKey: `rule-${cycleDate}`,
    steps: { held: { output: cycleDate } },
  });
  expect(ran("around")).toEqual(["around system.flow"]);

  await node.put("/rules/nightly", { ...rule, task: { flow, input: { day: "=1" } } });
  await node.post("/rules/nightly/run");
  await eventually(async () => {
    const [broken] = (await node.get("/jobs?rule=nightly&state=broken")).items;
    expect(broken.error.message).toBe("input.day: must be a string, not a number");
  });
});

test("a trigger starts the flows that it was granted and sees its own runs, and a viewer sees no data", async () => {
  const name = await define(daily);
  const [trigger, viewer] = [await as("trigger", { activities: [`flow:${name}`] }), await as("viewer")];
  const own = await trigger.post(`/flows/${name}/runs?wait=50s`, { input: { day: "private" }, batch: { key: "=day" } });
  expect(own.steps.one.output).toBe("private");
  expect(await refusedStart("outer", {}, trigger)).toMatch(/^403 .*"flow:outer"/);
  const other = await start(name);
  for (const path of ["", "/steps"]) expect(await refused(trigger, "GET", `/runs/${other.id}${path}`)).toMatch(/^404/);
  expect(await refusedStart(name, { batch: { key: "=$pad('', 1e9)" } }, trigger)).toMatch(/^403 batch.key/);

  for (const path of [`/runs/${own.id}`, `/runs/${own.id}/steps`, "/runs", "/batches", "/flows"])
    expect(JSON.stringify(await viewer.get(path)), path).not.toMatch(/private|=parameters/);
  expect(await viewer.get(`/runs/${own.id}`)).toMatchObject({ withheld: true, steps: { one: { state: "succeeded" } } });
});

test("one who is no admin cannot get data into a privileged activity, by a start or by a retry", async () => {
  const operator = await as("operator");
  const parameters = { text: { default: "the admin's" } };
  const root = (input, more = {}) => ({ activity: "steps.root", input, ...more });
  const direct = await define({ parameters, steps: { root: root("=parameters.text") } });
  const nested = await define({ parameters, steps: { inner: { flow: direct, input: "=parameters" } } });
  const mine = { input: { text: "mine" } };
  for (const name of [direct, nested])
    expect(await refusedStart(name, mine, operator)).toMatch(/^403 input: .*steps.root, which is privileged/);
  const throughJob = await operator.run("steps.start", { flow: direct, ...mine });
  expect(throughJob.error.message).toContain("which is privileged");
  expect((await operator.post(`/flows/${direct}/runs?wait=50s`)).steps.root.output).toBe("the admin's");

  const indirect = await define({
    parameters,
    steps: { fixed: root("fixed"), spawns: { activity: "steps.spawnRoot", input: "=parameters.text" } },
  });
  const { steps } = await operator.post(`/flows/${indirect}/runs?wait=50s`, mine);
  expect(steps).toMatchObject({
    fixed: { output: "fixed" },
    spawns: { error: { message: expect.stringContaining("is privileged") } },
  });

  const later = { first: work("first", { mend: "never" }), root: root("=steps.first.output", { after: ["first"] }) };
  const broken = await ended(await start(await define({ steps: later })));
  await operator.post(`/jobs/${broken.steps.first.jobId}/retry`, { input: { tag: "first", value: "mine" } });
  const barred = (await ended(broken)).steps.root;
  expect(barred.error.message).toContain("holds data that is not an admin's");
  await node.post(`/jobs/${barred.jobId}/retry`, { input: "checked" });
  expect((await ended(broken)).state).toBe("succeeded");
});

test("a step gets the secrets that its definition names or holds, and none that a parameter names", async () => {
  await node.put("/secrets/bank", { value: "twelve-chars" });
  const login = (password) => ({ activity: "steps.login", input: { password, user: "=$string(run.batchId)" } });
  const name = await define({
    parameters: { password: {} },
    steps: { named: login({ secret: "bank" }), typed: login("typed-into-it"), given: login("=parameters.password") },
  });
  const { steps } = await ended(await start(name, { input: { password: { secret: "bank" } } }));
  expect(steps).toMatchObject({ named: { output: 12 }, typed: { output: 13 }, given: { state: "broken" } });
  for (const path of [`/flows/${name}`, `/jobs/${steps.typed.jobId}`])
    expect((await node.request("GET", path)).text).not.toContain("typed-into-it");
});
