import type { JobError, StartedRun } from "@millrace/sdk/api";
import { parseJson } from "@millrace/sdk/json";
import { type Caller, FLOW_GRANT, mayStart } from "../../kernel/caller.ts";
import { currentSettings } from "../../kernel/definitions/settings.ts";
import { milliseconds } from "../../kernel/duration.ts";
import { fingerprint } from "../../kernel/fingerprint.ts";
import { keyConflictFault } from "../../kernel/jobs/admission.ts";
import { checkSlots } from "../../kernel/jobs/tasks.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { parseOrRefuse, quote, Refusal } from "../../kernel/refusal.ts";
import type { Enqueued } from "../../store/jobs/enqueue.ts";
import { scopeOfKey } from "./batch-key.ts";
import type { Flows } from "./kind.ts";
import type { FlowStore } from "./operations.ts";
import type { Parameters } from "./parameters.ts";
import { type FlowSpec, StartRequest } from "./spec.ts";
import { batchOfKey, notPlain, plainBatch, type Starts } from "./starts.ts";
import { BATCH_KEY, type BatchChoice, NO_SUCH_BATCH } from "./terms.ts";

const KEY = { timeout: "5s", wait: 20_000 };

export interface FlowParts {
  kernel: Kernel;
  store: FlowStore;
  flows: Flows;
  starts: Starts;
}

/** Resolves once the run is on disk, with its numbers. */
export async function startByCaller(
  parts: FlowParts,
  name: string,
  body: unknown,
  caller: Caller,
): Promise<StartedRun> {
  const { kernel, store, flows, starts } = parts;
  if (!mayStart(caller, FLOW_GRANT + name)) {
    const grant = quote(FLOW_GRANT + name);
    throw new Refusal(
      "forbidden",
      `"${caller.name}" may not start this flow. An admin can add ${grant} to its activities.`,
    );
  }
  const flow = flows.get(name);
  const { confirmed, idempotencyKey, ...task } = parseOrRefuse(StartRequest, body);
  const parameters = starts.parameters(flow, task.input);
  const trusted = starts.trust(flow, task.input, caller.role === "admin");
  if (flow.spec.confirm && !confirmed)
    throw Refusal.invalid({ field: "confirmed", message: `must be true: the flow "${name}" asks for confirmation` });

  let batch = plainBatch(task.batch, parameters);
  if (batch === undefined && caller.role !== "admin") throw notPlain(`"${caller.name}" is no admin, and`);
  batch ??= await computedBatch(kernel, flow.spec, (task.batch as { key: string }).key, parameters);

  const job = { ...starts.jobOf(flow, task, { trace: caller.trace }), trusted, owner: caller.id ?? undefined };
  if (idempotencyKey !== undefined) {
    const lasts = milliseconds(currentSettings(kernel.settings).keepIdempotencyKeys);
    job.idempotency = { key: `${name} ${idempotencyKey}`, inputHash: fingerprint(task), lasts };
  }
  const answer = await store.startRun(job, starts.opening(flow, task, parameters, batch));
  if ("id" in answer) return answer;
  if ("index" in answer) throw Refusal.invalid(keyConflictFault(answer));
  if (answer.refused === "no-batch") throw Refusal.invalid({ field: "batch", message: NO_SUCH_BATCH });
  throw new Refusal(
    "conflict",
    "the idempotencyKey was used for a run that has ended and is no longer kept. Use a new key.",
  );
}

/** No expression runs in the node, so a job works the key out while the caller waits. */
async function computedBatch(
  { tasks, store, jobs }: Kernel,
  { queue, context }: FlowSpec,
  key: string,
  parameters: Parameters,
): Promise<BatchChoice> {
  checkSlots([[[], key]], "batch.key");
  const input = { key, scope: scopeOfKey(parameters) };
  const terms = { timeout: KEY.timeout, retry: { attempts: 1 } };
  const added = await store.enqueue([tasks.jobOf({ activity: BATCH_KEY, input, priority: 2, queue, context }, terms)]);
  const [{ id }] = added as [Enqueued];
  await jobs.ends.until(id, KEY.wait);
  const job = await jobs.get(id);
  await Promise.all([store.cancel({ id }), store.remove({ id })]);
  if (job.stage === "succeeded") return batchOfKey(parseJson(job.output ?? "null"));
  if (job.error) throw Refusal.invalid({ field: "batch.key", message: (JSON.parse(job.error) as JobError).message });
  const message = `batch.key: a job must work this expression out, and the queue "${job.queue}" did not run it in time. Send the key itself.`;
  throw new Refusal("conflict", message);
}
