import type { Redactor } from "@millrace/sdk/executor/redaction/redactor";
import { retryDelay } from "@millrace/sdk/executor/retry-delay";
import { parseJson } from "@millrace/sdk/json";
import type { Ending, Success } from "../../store/jobs/finish.ts";
import type { Definitions } from "../definitions/definitions.ts";
import { LONGEST_WAIT } from "../duration.ts";
import type { Admission } from "../jobs/admission.ts";
import { inherit, termsOf } from "../jobs/terms.ts";
import { inTrace, traceOf } from "../jobs/trace.ts";
import { DEFAULT_QUEUE_SPEC, type QueueSpec } from "../queues/spec.ts";
import { Refusal } from "../refusal.ts";
import type { Registry } from "../registry.ts";
import type { HeldJob, Result } from "../runners/held-job.ts";
import { redactorsFor } from "../secrets/input-guard.ts";

export interface OutcomeParts {
  queues: Definitions<QueueSpec>;
  admission: Admission;
  registry: Registry;
}

/** What the store is to record of an attempt's result. */
export function outcomeOf(job: HeldJob, result: Result, parts: OutcomeParts): Ending["outcome"] {
  switch (result.kind) {
    case "succeeded":
      return successOf(job, result, parts);
    case "failed": {
      const { retry, holdLockKey } = parts.queues.find(job.queue)?.spec ?? DEFAULT_QUEUE_SPEC;
      const policy = { ...retry, ...termsOf(job).retry };
      const retryIn = result.final ? null : retryDelay(policy, job.failures + 1, result.retryAfter);
      const holdKey = { ...holdLockKey, ...termsOf(job).holdLockKey }[retryIn === null ? "broken" : "retrying"];
      return { kind: "failed", error: result.error, retryIn, holdKey, suspicion: result.suspicion };
    }
    case "snoozed":
      return { kind: "snoozed", runIn: Math.min(result.milliseconds, LONGEST_WAIT) };
    case "interrupted":
    case "cancelled":
      return result;
  }
}

/** A success whose children or effects are refused is a failure. */
function successOf(
  job: HeldJob,
  result: Extract<Result, { kind: "succeeded" }>,
  parts: OutcomeParts,
): Ending["outcome"] {
  const success: Success = { kind: "succeeded", output: result.output };
  if (result.waits) success.waits = true;
  if (result.children.length === 0 && !result.effects) return success;
  const redactors = result.secrets && redactorsFor(result.secrets);
  for (const [index, request] of result.children.entries()) {
    try {
      const child = { ...parts.admission.admit(parseJson(request), job, redactors), parentId: job.id };
      inherit(child, termsOf(job));
      inTrace(child, traceOf(job));
      success.children ??= [];
      success.children.push(child);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return outcomeOf(job, childRefused(index, error, redactors?.inData), parts);
    }
  }
  for (const [name, values] of Object.entries(result.effects ?? {})) {
    const check = parts.registry.effects.get(name) ?? ((_job, value) => value);
    try {
      success.effects = { ...success.effects, [name]: values.map((json) => check(job, parseJson(json) as never)) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return outcomeOf(job, refused(`job.${name}`, error, redactors?.inData), parts);
    }
  }
  return success;
}

function refused(what: string, { message }: Refusal, redactor?: Redactor): Result {
  return {
    kind: "failed",
    final: true,
    error: { message: `${what} was refused: ${redactor?.text(message) ?? message}` },
  };
}

export const childRefused = (index: number, refusal: Refusal, redactor?: Redactor): Result =>
  refused(`call ${index + 1} of job.enqueue`, refusal, redactor);
