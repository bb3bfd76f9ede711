import { stringifyJson } from "@millrace/sdk/json";
import type { Claim } from "../../store/jobs/claim.ts";
import { isAt } from "../cluster/places.ts";
import { coalesce } from "../coalesce.ts";
import type { Definitions } from "../definitions/definitions.ts";
import { milliseconds } from "../duration.ts";
import type { Parts } from "../parts.ts";
import { SYSTEM_QUEUE } from "../queues/names.ts";
import type { QueueSpec } from "../queues/spec.ts";
import type { HeldJob, Result } from "../runners/held-job.ts";
import type { Dispatcher } from "./dispatcher.ts";

/** The product's own work. It runs in the node, may use the store, and must return soon after the signal. */
export type BuiltInActivity = (signal: AbortSignal, job: HeldJob) => Promise<unknown>;

/** Runs the jobs of the `system` queue, one at a time. The answer stops it. */
export function startBuiltIns(
  { store, events, log }: Parts,
  queues: Definitions<QueueSpec>,
  dispatcher: Dispatcher,
  activities: ReadonlyMap<string, BuiltInActivity>,
  node: { name: string; types: string[] },
): () => Promise<void> {
  const { claims, recorder } = dispatcher;
  const stopping = new AbortController();
  let current: HeldJob | undefined;
  claims.addHolder(() => (current ? [current.id] : []));

  async function run(job: HeldJob, spec: QueueSpec): Promise<Result> {
    // A timer cannot be set past 24 days.
    const signal = AbortSignal.any([
      stopping.signal,
      AbortSignal.timeout(Math.min(milliseconds(spec.timeout), 2 ** 31 - 1)),
    ]);
    try {
      const output = await (activities.get(job.activity) as BuiltInActivity)(signal, job);
      return { kind: "succeeded", output: stringifyJson(output), children: [] };
    } catch (error) {
      const { name, message, stack } = error as Error;
      return { kind: "failed", error: { name, message, stack }, final: false };
    }
  }

  const work = coalesce(log, "run a built-in activity", async () => {
    while (!stopping.signal.aborted) {
      const { spec } = queues.get(SYSTEM_QUEUE);
      const ready = await store.countLanes({ queue: SYSTEM_QUEUE, stages: ["ready"] });
      const places = ready.map(({ place }) => place).filter((place) => isAt(node, place, spec.nodeType));
      if (places.length === 0 || !dispatcher.runs(spec) || !claims.allowed) return;
      const request = { activities: [...activities.keys()], places, limit: 1 };
      const job = await new Promise<HeldJob | undefined>((resolve) =>
        claims.claim(SYSTEM_QUEUE, spec, request, (claim?: Claim) => {
          current = claim?.jobs[0];
          resolve(current);
        }),
      );
      if (!job) return;
      job.startedAt = Date.now();
      recorder.running(job);
      recorder.flush();
      recorder.ended(job, await run(job, spec), Date.now());
      recorder.flush();
      current = undefined;
    }
  });

  events.on("jobs", ({ queue, stage }) => queue === SYSTEM_QUEUE && stage === "ready" && void work());
  dispatcher.onSystemJobs = work;
  return () => {
    stopping.abort();
    return work();
  };
}
