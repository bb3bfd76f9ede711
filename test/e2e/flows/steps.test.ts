import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { echo, flowsOn, statesOf, stepsPlugin, work } from "./steps-plugin.ts";

const node = await shareNode(afterAll, { files: { "plugins/steps.ts": stepsPlugin } });
const { define, start, ended, run, open, ran } = flowsOn(node);
const read = ({ id }) => node.get(`/runs/${id}`);
const untilStates = (started, states) =>
  eventually(async () => {
    const now = await read(started);
    expect(statesOf(now)).toMatchObject(states);
    return now;
  });

test("a forEach, a join and a sub-flow pass their values on, and the run's job has them all", async () => {
  await define(
    { parameters: { rows: { type: "integer" } }, steps: { print: echo("='rows: ' & parameters.rows") } },
    "reports",
  );
  const done = await run(
    {
      parameters: { files: { type: "array" }, day: { type: "string" }, region: { type: "string", default: "eu" } },
      steps: {
        load: echo(
          { file: "=item.name", at: "=index", region: "=parameters.region" },
          { forEach: "=parameters.files" },
        ),
        check: echo({ day: "=parameters.day", rows: "=$count(steps.load.output)", text: "==x" }, { after: ["load"] }),
        report: {
          flow: "reports",
          after: ["check"],
          when: "=steps.check.output.rows > 0",
          input: { rows: "=steps.check.output.rows" },
        },
      },
    },
    { input: { files: [{ name: "=1+1" }, { name: "b" }], day: "20270105" } },
  );
  const outputs = {
    load: [
      { file: "=1+1", at: 0, region: "eu" },
      { file: "b", at: 1, region: "eu" },
    ],
    check: { day: "20270105", rows: 2, text: "=x" },
    report: { print: "rows: 2" },
  };
  expect(done).toMatchObject({ state: "succeeded", version: 1, error: null, parameters: { region: "eu" } });
  expect(done.steps).toMatchObject({
    load: { output: outputs.load, forEach: true, counts: { total: 2, succeeded: 2, pending: 0 } },
    check: { output: outputs.check, after: ["load"], activity: "core.echo", counts: null },
    report: { output: outputs.report, flow: "reports" },
  });
  expect((await node.get(`/jobs/${done.id}`)).output).toEqual(outputs);
  expect((await node.get(`/jobs/${done.steps.check.jobId}`)).origin).toEqual({
    flow: done.flow,
    run: done.id,
    step: "check",
  });
  expect((await node.get(`/jobs?run=${done.id}`)).items).toHaveLength(6);
  expect((await node.get(`/runs/${done.id}/steps?of=${done.steps.report.jobId}`)).items).toMatchObject([
    { name: "print" },
  ]);
});

test("steps run side by side as far as `after` allows, and a run keeps the versions that it began with", async () => {
  await define({ steps: { inner: echo("old") } }, "kept");
  const name = await define({
    steps: {
      left: work("side-left", { gate: "left" }),
      right: work("side-right", { gate: "right" }),
      join: { flow: "kept", after: ["left", "right"] },
    },
  });
  const started = await start(name);
  await untilStates(started, { left: "running", right: "running", join: "pending" });
  await define({ steps: { inner: echo("new") } }, "kept");
  expect((await node.request("DELETE", `/flows/${name}`)).status).toBe(204);
  open("left");
  await untilStates(started, { left: "succeeded", join: "pending" });
  open("right");
  expect((await ended(started)).steps.join.output).toEqual({ inner: "old" });
});

test("a skipped step has the output null, and those after it go on", async () => {
  await define({ steps: { never: work("skip-inner") } }, "unneeded");
  const done = await run({
    steps: {
      none: echo([]),
      plain: work("skip-plain", {}, { after: ["none"], when: "=steps.none.output" }),
      each: work("skip-each", {}, { forEach: [1, 2], when: false }),
      inner: { flow: "unneeded", when: "=parameters.absent" },
      last: echo("=steps", { after: ["plain", "each", "inner"] }),
      aside: echo("not before last"),
    },
  });
  const skipped = { state: "skipped", output: null };
  expect(done).toMatchObject({ state: "succeeded", steps: { plain: skipped, each: skipped, inner: skipped } });
  expect(done.steps.last.output).toEqual({
    none: { state: "succeeded", output: [] },
    plain: skipped,
    each: skipped,
    inner: skipped,
  });
  expect(ran("skip-")).toEqual([]);
});

test("a forEach takes nothing for no items and a lone value for one, and hands on large items and long numbers", async () => {
  const large = "é".repeat(5000);
  const name = await define({
    parameters: { list: {} },
    steps: {
      nothing: echo("=item", { forEach: "=parameters.list[none]" }),
      lone: echo("=item", { forEach: "=parameters.list[1]" }),
      all: echo({ item: "=item" }, { forEach: "=parameters.list" }),
      literal: echo("=item", { forEach: ["=1 + 1", "==", null] }),
    },
  });
  const body = `{"input": {"list": ["${large}", "b", 0, "\\u0000\\ud800", 8202522731445525542]}}`;
  const { body: done, text } = await node.request("POST", `/flows/${name}/runs?wait=50s`, body);
  expect(done.steps).toMatchObject({
    nothing: { output: [] },
    lone: { output: ["b"] },
    literal: { output: [2, "=", null] },
  });
  expect(done.steps.all.output.slice(0, 4)).toEqual([large, "b", 0, "\0\ud800"].map((item) => ({ item })));
  expect(text).toContain('{"item":8202522731445525542}');
});

test("`concurrency` holds items back, and the output keeps their order whichever ends first", async () => {
  const each = work(
    "='turn-' & item",
    { gate: "='gate-' & item", value: "=item" },
    { forEach: ["a", "b", "c"], concurrency: 2 },
  );
  const started = await start(await define({ steps: { each } }));
  await eventually(() => expect(ran("turn-")).toHaveLength(2));
  expect((await read(started)).steps.each.counts).toMatchObject({ total: 3, active: 2, pending: 1 });
  for (const gate of ["gate-c", "gate-b"]) open(gate);
  await eventually(async () => expect((await read(started)).steps.each.counts.succeeded).toBe(2));
  open("gate-a");
  expect((await ended(started)).steps.each.output).toEqual(["a", "b", "c"]);
});

test("a broken step holds only what depends on it, and resume repeats nothing that succeeded, at any depth", async () => {
  const inner = {
    first: work("='deep-first-' & parameters.n"),
    second: work("='deep-second-' & parameters.n", { mend: "=parameters.n = 2 ? 'deep'" }, { after: ["first"] }),
  };
  await define({ parameters: { n: {} }, steps: inner }, "deep");
  const broken = await run({
    steps: {
      each: { flow: "deep", forEach: [1, 2, 3], input: { n: "=item" } },
      held: work("deep-held", {}, { after: ["each"] }),
      free: work("deep-free"),
    },
  });
  expect(statesOf(broken)).toEqual({ each: "broken", held: "pending", free: "succeeded" });
  expect(broken.error.message).toBe(
    'the step "each" broke: item 1 broke: the step "second" broke: deep-second-2 is not mended',
  );
  const items = await node.get(`/runs/${broken.id}/steps?of=${broken.steps.each.jobId}&state=broken`);
  expect(items.items).toMatchObject([{ index: 1, item: 2, state: "broken", counts: { succeeded: 1, broken: 1 } }]);
  expect((await node.get(`/flows/${broken.flow}`)).status).toMatchObject({
    running: 0,
    broken: 1,
    lastRun: { id: broken.id },
  });

  open("deep");
  const before = ran("deep-").length;
  expect((await node.post(`/runs/${broken.id}/resume`)).state).not.toBe("broken");
  expect(await ended(broken)).toMatchObject({ state: "succeeded", error: null, revisionId: 1 });
  expect(ran("deep-").slice(before)).toEqual(["deep-second-2", "deep-held"]);
  for (const action of ["resume", "cancel"])
    expect((await node.request("POST", `/runs/${broken.id}/${action}`)).status).toBe(409);
});

test("retrying a step's job moves the run on from that step, and retrying the run's job from all", async () => {
  const broken = await run({
    steps: {
      a: work("jobs-a", { mend: "never" }),
      b: work("jobs-b", { mend: "jobs-b" }),
      afterA: echo("=steps.a.output", { after: ["a"] }),
    },
  });
  await node.post(`/jobs/${broken.steps.a.jobId}/retry`, { input: { tag: "jobs-a", value: "corrected" } });
  const still = await ended(broken);
  expect(still).toMatchObject({ state: "broken", steps: { afterA: { output: "corrected" }, b: { state: "broken" } } });
  expect(ran("jobs-b")).toHaveLength(1);
  open("jobs-b");
  await node.post(`/jobs/${broken.id}/retry`);
  expect((await ended(broken)).state).toBe("succeeded");
  expect(ran("jobs-a")).toHaveLength(2);
});

test("cancel stops the whole tree, and a cancelled run can be resumed", async () => {
  await define(
    { steps: { each: work("stop-item", { gate: "stop" }, { forEach: [1, 2, 3], concurrency: 2 }) } },
    "stoppable",
  );
  const started = await start(
    await define({
      steps: {
        done: work("stop-done"),
        bad: work("stop-bad", { mend: "stop" }),
        inner: { flow: "stoppable" },
        last: echo(1, { after: ["inner"] }),
      },
    }),
  );
  await untilStates(started, { done: "succeeded", bad: "broken" });
  await eventually(() => expect(ran("stop-item")).toHaveLength(2));
  const cancelled = await node.post(`/runs/${started.id}/cancel`);
  expect(cancelled.state).toBe("cancelled");
  expect(statesOf(cancelled)).toEqual({ done: "succeeded", bad: "cancelled", inner: "cancelled", last: "cancelled" });
  await eventually(async () => {
    const { items } = await node.get(`/jobs?run=${started.id}`);
    expect(items.map(({ state }) => state).sort()).toEqual([...Array(5).fill("cancelled"), "succeeded"]);
  });

  open("stop");
  await node.post(`/runs/${started.id}/resume`);
  expect((await ended(started)).state).toBe("succeeded");
  expect(ran("stop-done")).toHaveLength(1);
});

test("a step has its own queue, retries and timeout, and every descendant sees the run", async () => {
  await node.put("/queues/aside", { extensions: ["steps.noting"] });
  await define({ steps: { sees: { activity: "steps.sees", input: { children: 2 }, queue: "aside" } } }, "seeing");
  const done = await run({
    steps: {
      inner: { flow: "seeing" },
      skipped: echo(1, { queue: "aside", when: false }),
      fails: { activity: "steps.fail", retry: { attempts: 2, initialDelay: "1ms" } },
      slow: work("slow", { gate: "never" }, { timeout: "50ms", retry: { attempts: 1 } }),
      wrong: echo({ sum: "=1 + parameters" }),
    },
  });
  expect((await node.get(`/jobs/${done.steps.fails.jobId}`)).attempts).toBe(2);
  expect(done.steps.slow.error.message).toMatch(/timed out.*50ms/);
  expect(done.steps.wrong.error.message).toMatch(/^input\.sum: the expression "=1 \+ parameters" failed/);
  const { id, batchId, revisionId } = done;
  await eventually(async () => {
    const { items } = await node.get(`/jobs?run=${id}&activity=steps.sees&state=succeeded`);
    expect(items.map(({ output }) => output.run)).toEqual(Array(3).fill({ id, batchId, revisionId }));
  });
  expect(done.steps.inner.output.sees.queue).toBe("aside");
  expect(ran("around")).toEqual(["around steps.sees"]);
});

test("outputs too large to gather break only the step that reads them, and too many items break their own", async () => {
  const done = await run({
    steps: {
      large: { activity: "steps.large", forEach: [6, 6], input: { megabytes: "=item" } },
      blind: echo(1, { after: ["large"] }),
      reads: echo("=$count(steps.large.output)", { after: ["large"] }),
      many: echo(1, { forEach: "=[0..100000]" }),
    },
  });
  expect(done.steps).toMatchObject({
    large: { state: "succeeded", output: null, truncated: true },
    blind: { output: 1 },
  });
  expect(done.steps.reads.error.message).toContain('the output of the step "large" was too large');
  expect(done.steps.many.error.message).toContain("may have 100000 items, not 100001");
  const { items } = await node.get(`/runs/${done.id}/steps?of=${done.steps.large.jobId}`);
  expect(items.map(({ output, truncated }) => [output?.length, truncated])).toEqual([
    [6 * 2 ** 20, undefined],
    [undefined, true],
  ]);
});
