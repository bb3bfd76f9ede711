/** The node makes the spans, so an attempt that times out or loses its thread has one too. */
import type { Trace } from "@millrace/sdk";
import {
  type Attributes,
  type Context,
  defaultTextMapGetter,
  defaultTextMapSetter,
  ROOT_CONTEXT,
  type SpanContext,
  SpanKind,
  SpanStatusCode,
  TraceFlags,
  trace,
} from "@opentelemetry/api";
import { W3CTraceContextPropagator } from "@opentelemetry/core";
import { termsOf } from "../../kernel/jobs/terms.ts";
import type { Tracer } from "../../kernel/jobs/trace.ts";
import type { HeldJob } from "../../kernel/runners/held-job.ts";
import type { Ending } from "../../store/jobs/finish.ts";
import type { Pipeline } from "./pipeline.ts";

const propagator = new W3CTraceContextPropagator();

const contextOf = (headers: Trace | undefined): Context =>
  headers ? propagator.extract(ROOT_CONTEXT, headers, defaultTextMapGetter) : ROOT_CONTEXT;

export class AttemptSpans implements Tracer {
  readonly #pipeline: Pipeline;

  constructor(pipeline: Pipeline) {
    this.#pipeline = pipeline;
  }

  begin(job: HeldJob): Trace {
    const ids = this.#pipeline.reserve(job.activity, contextOf(termsOf(job).trace));
    const headers = { traceparent: "" };
    propagator.inject(trace.setSpanContext(ROOT_CONTEXT, ids), headers, defaultTextMapSetter);
    return headers;
  }

  ended(job: HeldJob, { startedAt, endedAt, outcome }: Ending): void {
    if (!job.span || (startedAt === null && outcome.kind !== "failed")) return;
    const ids = trace.getSpanContext(contextOf(job.span)) as SpanContext;
    if (!(ids.traceFlags & TraceFlags.SAMPLED)) return;
    this.#pipeline.record({
      name: job.activity,
      ids,
      parent: contextOf(termsOf(job).trace),
      kind: SpanKind.CONSUMER,
      attributes: attributesOf(job, outcome),
      status: { code: outcome.kind === "failed" ? SpanStatusCode.ERROR : SpanStatusCode.UNSET },
      startTime: new Date(startedAt ?? endedAt),
      endTime: new Date(endedAt),
    });
  }
}

/** Numbers, and names from code and definitions. An error's message may quote users' data, and so may an odd name. */
function attributesOf(job: HeldJob, outcome: Ending["outcome"]): Attributes {
  const attributes: Attributes = {
    "millrace.job.id": String(job.id),
    "millrace.job.attempt": job.attempts + 1,
    "millrace.job.outcome": outcome.kind === "succeeded" && outcome.waits ? "waiting" : outcome.kind,
    "millrace.queue": job.queue,
  };
  for (const [kind, name] of Object.entries(termsOf(job).origin ?? {})) attributes[`millrace.${kind}`] = name;
  if (outcome.kind !== "failed") return attributes;
  const { name = "" } = outcome.error;
  if (outcome.retryIn === null) attributes["millrace.job.outcome"] = "broken";
  return { ...attributes, "error.type": /^[A-Za-z]{0,60}(?:Error|Exception)$/.test(name) ? name : "_OTHER" };
}
