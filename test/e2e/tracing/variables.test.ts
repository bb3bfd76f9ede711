import { once } from "node:events";
import { createServer } from "node:http2";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { startNode } from "../../support/node.ts";
import { startPartner } from "../../support/partner.ts";
import { freePort } from "../../support/postgres-server.js";
import { startCollector } from "./collector.ts";
import { files, newTrace, postIn } from "./project.ts";

/** Only the stop can send its spans. */
const startPatient = (env) => startNode({ files, env: { OTEL_BSP_SCHEDULE_DELAY: "600000", ...env } });

async function runAndStop(node, trace) {
  const { output } = await postIn(trace, node, "/jobs?wait=50s", { activity: "t.trace" });
  expect((await node.stop()).code).toBe(0);
  return output;
}

const holdsTrace = (body, { traceId }) => body.includes(Buffer.from(traceId, "hex"));

test("with the SDK disabled, nothing is exported, and a trace is still passed on as it came", async () => {
  const [collector, partner, trace, own] = [await startCollector(), await startPartner(), newTrace(), newTrace()];
  const node = await startPatient({ OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_SDK_DISABLED: "true" });
  const call = (input) => ({ activity: "t.call", input: { url: partner.url, ...input }, context: "local" });
  await postIn(trace, node, "/jobs", call({ child: true }));
  await eventually(() => expect(partner.requests).toHaveLength(2));
  await postIn(trace, node, "/jobs?wait=50s", call({ headers: { traceparent: own.headers.traceparent } }));
  await node.post("/jobs?wait=50s", call());
  expect(partner.requests.map(({ headers: { traceparent, tracestate } }) => ({ traceparent, tracestate }))).toEqual([
    trace.headers,
    trace.headers,
    { traceparent: own.headers.traceparent },
    {},
  ]);

  await postIn(trace, node, "/flows/outer/runs?wait=50s");
  const { items } = await node.get("/jobs?activity=t.trace");
  expect(items.map(({ output }) => output)).toEqual(Array(4).fill(trace.headers));
  await node.stop();
  expect(collector.requests).toEqual([]);
});

test("a stopping node sends what is left, as protobuf, to the endpoint for traces, if the sampler took it", async () => {
  const collector = await startCollector();
  const node = await startPatient({
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${collector.url}/in`,
    OTEL_TRACES_SAMPLER: "parentbased_always_off",
  });
  const untraced = (await node.run("t.trace")).output.traceparent.split("-")[1];
  const trace = newTrace();
  await runAndStop(node, trace);
  expect(collector.requests).toMatchObject([{ url: "/in", headers: { "content-type": "application/x-protobuf" } }]);
  const [{ body }] = collector.requests;
  expect([holdsTrace(body, trace), holdsTrace(body, { traceId: untraced })]).toEqual([true, false]);
});

test("spans go by gRPC, and a collector that never answers does not keep the node from stopping", async () => {
  const calls = [];
  const server = createServer(async (request) => {
    calls.push({ path: request.url, body: await buffer(request).catch(() => undefined) });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const node = await startPatient({
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${server.address().port}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: "grpc",
    OTEL_EXPORTER_OTLP_TIMEOUT: "600000",
    OTEL_BSP_EXPORT_TIMEOUT: "600000",
    OTEL_BSP_SCHEDULE_DELAY: "20",
  });
  const trace = newTrace();
  await postIn(trace, node, "/jobs", { activity: "t.trace" });
  await eventually(() => expect(calls).toHaveLength(1));
  expect(calls[0].path).toBe("/opentelemetry.proto.collector.trace.v1.TraceService/Export");
  expect(holdsTrace(calls[0].body, trace)).toBe(true);
  await runAndStop(node, trace);
});

test("with nothing at the endpoint, jobs run and the node stops", async () => {
  const node = await startPatient({ OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${await freePort()}` });
  const trace = newTrace();
  expect((await runAndStop(node, trace)).traceparent).toContain(trace.traceId);
  expect(node.printed.stdout).toContain("spans were not exported");
});
