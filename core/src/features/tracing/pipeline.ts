/** The official SDK, set up by its own variables. */
import { setTimeout } from "node:timers/promises";
import {
  type Context,
  DiagLogLevel,
  diag,
  type SpanContext,
  type SpanOptions,
  type SpanStatus,
} from "@opentelemetry/api";
import { setGlobalErrorHandler } from "@opentelemetry/core";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { AlwaysOnSampler, BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import type { Kernel } from "../../kernel/kernel.ts";
import type { Protocol } from "./variables.ts";

/** How long a stopping node waits for its collector. */
const LAST_EXPORT = 3000;
const COMPLAIN_EVERY = 60_000;

const EXPORTERS = {
  "http/protobuf": () => import("@opentelemetry/exporter-trace-otlp-proto"),
  "http/json": () => import("@opentelemetry/exporter-trace-otlp-http"),
  grpc: () => import("@opentelemetry/exporter-trace-otlp-grpc"),
};

export interface EndedSpan extends SpanOptions {
  name: string;
  ids: SpanContext;
  parent: Context;
  status: SpanStatus;
  endTime: Date;
}

/** A thread must know its span's id before the node knows when that begins, so a span is made in two steps. */
export interface Pipeline {
  /** Gives the ids of a span to come, and the sampler's decision. */
  reserve(name: string, parent: Context): SpanContext;
  record(span: EndedSpan): void;
  flush(): Promise<void>;
}

export async function openPipeline(protocol: Protocol, { identity, log }: Kernel): Promise<Pipeline> {
  let complainedAt = -Infinity;
  function complain(problem: string): void {
    if (performance.now() - complainedAt < COMPLAIN_EVERY) return;
    complainedAt = performance.now();
    log.warn(`OpenTelemetry: ${problem}`);
  }
  function notExported(problem: unknown): void {
    const { message, code } = Object(problem);
    complain(`spans were not exported: ${message || code || problem}`);
  }
  const ignore = (): void => {};
  diag.setLogger({ error: complain, warn: complain, info: ignore, debug: ignore, verbose: ignore }, DiagLogLevel.WARN);
  setGlobalErrorHandler(notExported);

  const { OTLPTraceExporter } = await EXPORTERS[protocol]();
  const own = { "service.name": "millrace", "service.version": identity.version, "service.instance.id": identity.name };
  let reserved: SpanContext;
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes(own))
      .merge(detectResources({ detectors: [envDetector] })),
    sampler: new AlwaysOnSampler(),
    idGenerator: { generateTraceId: () => reserved.traceId, generateSpanId: () => reserved.spanId },
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  const recording = provider.getTracer("millrace", identity.version);
  const sampling = new BasicTracerProvider().getTracer("millrace");

  return {
    reserve: (name, parent) => sampling.startSpan(name, {}, parent).spanContext(),
    record({ name, ids, parent, status, endTime, ...options }) {
      reserved = ids;
      recording.startSpan(name, options, parent).setStatus(status).end(endTime);
    },
    async flush() {
      const late = setTimeout(LAST_EXPORT, "the collector did not take them before the node stopped", { ref: false });
      const problem = await Promise.race([provider.shutdown().catch((error) => error), late]);
      if (problem) notExported(problem);
    },
  };
}
