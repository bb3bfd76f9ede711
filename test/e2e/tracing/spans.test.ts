import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { feed, newProfile } from "../../support/hooks.ts";
import { shareNode } from "../../support/node.ts";
import { startPartner } from "../../support/partner.ts";
import { startCollector } from "./collector.ts";
import { files, newTrace, postIn } from "./project.ts";

const collector = await startCollector(afterAll);
const node = await shareNode(afterAll, {
  files,
  env: {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_EXPORTER_OTLP_HEADERS: "x-api-key=open%20sesame",
    OTEL_SERVICE_NAME: "back-office",
    OTEL_BSP_SCHEDULE_DELAY: "20",
  },
});

const spansOf = ({ traceId }, count) =>
  eventually(() => {
    const spans = collector.spans.filter((span) => span.traceId === traceId);
    expect(spans).toHaveLength(count);
    return spans;
  });
const spanOfJob = (id) =>
  eventually(() => collector.spans.find((span) => span.attributes["millrace.job.id"] === id) ?? expect.fail("no span"));
const headerOf = ({ traceId, spanId }) => `00-${traceId}-${spanId}-01`;

/** Each span as the path to it from the caller's. */
async function treeOf(trace, count) {
  const spans = await spansOf(trace, count);
  function pathOf({ name, attributes, parentSpanId }) {
    const own = attributes["millrace.step"] ?? name;
    return parentSpanId === trace.spanId
      ? own
      : `${pathOf(spans.find(({ spanId }) => spanId === parentSpanId))}/${own}`;
  }
  return spans.map(pathOf).sort();
}

test("a traceparent reaches the job's span, its child's, and the requests of both", async () => {
  const [trace, partner] = [newTrace(), await startPartner()];
  const input = { url: partner.url, headers: { "x-own": "kept" }, child: true };
  const job = await postIn(trace, node, "/jobs?wait=50s", { activity: "t.call", input, context: "local" });
  const [parent, child] = await spansOf(trace, 2);

  expect(parent).toMatchObject({
    name: "t.call",
    parentSpanId: trace.spanId,
    traceState: "shop=7",
    startTimeUnixNano: `${Date.parse(job.startedAt)}000000`,
    endTimeUnixNano: `${Date.parse(job.endedAt)}000000`,
    attributes: { "millrace.job.id": job.id, "millrace.job.outcome": "succeeded", "millrace.queue": "standard" },
    resource: { "service.name": "back-office" },
  });
  expect(child.parentSpanId).toBe(parent.spanId);
  expect(partner.requests.map(({ headers }) => headers)).toMatchObject([
    { traceparent: headerOf(parent), tracestate: "shop=7", "x-own": "kept" },
    { traceparent: headerOf(child), tracestate: "shop=7" },
  ]);
  expect(collector.requests[0]).toMatchObject({ url: "/v1/traces", headers: { "x-api-key": "open sesame" } });
});

test("each job of a batch, and one whose input is the body, is a child of the caller's span", async () => {
  const trace = newTrace();
  await postIn(trace, node, "/jobs/batch", { jobs: [{ activity: "t.trace" }, { activity: "t.trace" }] });
  await postIn(trace, node, "/activities/t.trace/jobs");
  expect(await treeOf(trace, 3)).toEqual(["t.trace", "t.trace", "t.trace"]);
});

test("the spans of a run nest as its steps, items and sub-flows do", async () => {
  const trace = newTrace();
  await postIn(trace, node, "/flows/outer/runs");
  expect(await treeOf(trace, 7)).toEqual(
    ["", "/each", "/each/each", "/each/each", "/first", "/sub", "/sub/leaf"].map((path) => `system.flow${path}`),
  );
});

test("a run that a job starts, or a rule that is run by hand, stays in the trace", async () => {
  const trace = newTrace();
  await node.put("/rules/by-hand", { schedule: { type: "once", at: "2090-01-01T00:00" }, task: { flow: "inner" } });
  await postIn(trace, node, "/jobs", { activity: "t.start", input: { flow: "inner" } });
  await postIn(trace, node, "/rules/by-hand/run");
  expect(await treeOf(trace, 5)).toEqual([
    "system.flow",
    "system.flow/leaf",
    "t.start",
    "t.start/system.flow",
    "t.start/system.flow/leaf",
  ]);
});

test("a hook's trace reaches the delivery by the http channel, and a restart is in the trace of its own request", async () => {
  const [trace, later, partner] = [newTrace(), newTrace(), await startPartner()];
  const profile = await newProfile(node, { deliver: [{ channel: "http", url: partner.url }] });
  const job = await feed(node, profile, "an order", { headers: trace.headers });
  await postIn(later, node, `/jobs/${job.id}/restart`);
  const [[first], [again]] = [await spansOf(trace, 1), await spansOf(later, 1)];
  expect(first).toMatchObject({ parentSpanId: trace.spanId, attributes: { "millrace.profile": profile } });
  expect(partner.requests.map(({ headers }) => headers.traceparent)).toEqual([headerOf(first), headerOf(again)]);
});

test("each failed attempt has a span, which holds nothing of the input, the log or the error's words", async () => {
  const trace = newTrace();
  const card = "card-4111";
  await postIn(trace, node, "/jobs", { activity: "t.fail", queue: "eager", input: { card }, lockKey: card });
  const failed = (attempt, outcome, type) => ({
    status: { code: 2 },
    attributes: { "millrace.job.attempt": attempt, "millrace.job.outcome": outcome, "error.type": type },
  });
  expect(await spansOf(trace, 2)).toMatchObject([failed(1, "failed", "_OTHER"), failed(2, "broken", "PermanentError")]);
  expect(collector.requests.map(({ body }) => body).join()).not.toContain(card);
});

test("an attempt whose thread had to be ended has its span too", async () => {
  const trace = newTrace();
  await postIn(trace, node, "/jobs", { activity: "t.spin", queue: "hasty" });
  expect(await spansOf(trace, 1)).toMatchObject([{ attributes: { "error.type": "TimeoutError" } }]);
});

test("a trace that is not sampled is passed on without spans, and a malformed header starts a new one", async () => {
  const unsampled = newTrace("00");
  const { output } = await postIn(unsampled, node, "/jobs?wait=50s", { activity: "t.trace" });
  expect(output.traceparent).toMatch(new RegExp(`^00-${unsampled.traceId}-\\w{16}-00$`));

  const job = await postIn({ headers: { traceparent: "00-oops" } }, node, "/jobs?wait=50s", { activity: "t.trace" });
  const span = await spanOfJob(job.id);
  expect(span.parentSpanId).toBeUndefined();
  expect(job.output).toEqual({ traceparent: headerOf(span) });
  await spansOf(unsampled, 0);
});

test("jobs run while the collector fails, and spans flow again once it is back", async () => {
  collector.down = true;
  expect((await node.run("t.trace")).state).toBe("succeeded");
  await eventually(() => expect(node.printed.stdout).toContain("spans were not exported"));
  collector.down = false;
  await spanOfJob((await node.run("t.trace")).id);
});
