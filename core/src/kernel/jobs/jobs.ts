import { setTimeout } from "node:timers/promises";
import type { Accepted, JobState } from "@millrace/sdk/api";
import type { Enqueued, NewJob } from "../../store/jobs/enqueue.ts";
import type { JobFilter } from "../../store/jobs/filter.ts";
import type { JobRecord } from "../../store/jobs/find.ts";
import type { KeyConflict } from "../../store/jobs/idempotency.ts";
import type { Acted, Selection } from "../../store/jobs/selection.ts";
import { stateOf } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";
import { type Caller, confinedTo } from "../caller.ts";
import type { Definitions } from "../definitions/definitions.ts";
import { oneAtATime } from "../one-at-a-time.ts";
import type { Parts } from "../parts.ts";
import type { Catalogue } from "../plugins/catalogue.ts";
import { OWN_PLUGIN, pluginOf } from "../plugins/names.ts";
import type { QueueSpec } from "../queues/spec.ts";
import { quote, Refusal } from "../refusal.ts";
import { noSuchId, unknownInFilter, wrongState } from "../usual-refusals.ts";
import { type Admission, keyConflictFault } from "./admission.ts";
import { EndWatch } from "./end-watch.ts";

/** Longer than it takes to stop any job. */
export const CANCEL_WAIT = 4000;

/** For an idempotency key that an open transaction holds. The waiting is done here, outside the shared commit. */
const BUSY_KEY = { tries: 8, pause: 125 };

export type BulkAction = "retry" | "cancel" | "remove";

/** What callers can do with jobs. A mistake of theirs is a Refusal. */
export class Jobs {
  readonly ends: EndWatch;
  /** For reads that can take tens of megabytes each, so that many callers at once cannot use up the heap. */
  readonly #inTurn = { job: oneAtATime(), page: oneAtATime() };
  readonly #parts: Parts;
  readonly #admission: Admission;
  readonly #catalogue: Catalogue;
  readonly #queues: Definitions<QueueSpec>;
  readonly #kinds: Definitions[];

  constructor(
    parts: Parts,
    admission: Admission,
    catalogue: Catalogue,
    queues: Definitions<QueueSpec>,
    kinds: Definitions[],
  ) {
    this.#kinds = kinds;
    this.#parts = parts;
    this.#admission = admission;
    this.#catalogue = catalogue;
    this.#queues = queues;
    this.ends = new EndWatch(parts);
  }

  /** Resolves once the job is on disk. */
  async enqueue(request: unknown, caller: Caller): Promise<Accepted> {
    const admitted = this.#admission.admit(request, caller);
    if (admitted.refersTo) await this.#admission.guard.checkSecretsExist(admitted);
    const answer = await this.#store([admitted]);
    if (!Array.isArray(answer)) throw Refusal.invalid(keyConflictFault(answer));
    const job = answer[0] as (typeof answer)[number];
    return { id: String(job.id), state: stateOf(job) };
  }

  /** All or none. */
  async enqueueAll(requests: unknown[], caller: Caller): Promise<string[]> {
    const jobs: NewJob[] = [];
    const found = new Set<string>();
    const admit = this.#admission.forBatch(caller);
    try {
      for (const request of requests) {
        const admitted = admit(request);
        if (admitted.refersTo) await this.#admission.guard.checkSecretsExist(admitted, found);
        jobs.push(admitted);
      }
    } catch (error) {
      throw error instanceof Refusal ? error.within(`jobs.${jobs.length}`) : error;
    }
    const answer = await this.#store(jobs);
    if (!Array.isArray(answer)) throw Refusal.invalid(keyConflictFault(answer)).within(`jobs.${answer.index}`);
    return answer.map(({ id }) => String(id));
  }

  async #store(jobs: NewJob[]): Promise<Enqueued[] | KeyConflict> {
    if (jobs[0]) this.#parts.events.emit("enqueuing", jobs[0]);
    for (let tries = 1; ; tries++) {
      const answer = await this.#parts.store.enqueue(jobs);
      if (Array.isArray(answer) || !answer.busy) return answer;
      if (tries === BUSY_KEY.tries) {
        const key = quote(jobs[answer.index]?.idempotency?.key as string);
        const message = `the idempotencyKey ${key} is in use by a transaction that has not ended. Try again when it has.`;
        throw new Refusal("conflict", message);
      }
      await setTimeout(BUSY_KEY.pause);
    }
  }

  async get(id: number, caller?: Caller): Promise<JobRecord> {
    const brief = await this.brief(id, caller);
    const job = brief.truncated ? await this.#inTurn.job(() => this.#parts.store.getJob(id)) : brief;
    if (!job) throw noSuchJob(id);
    return job;
  }

  /** Without a large input or output. To a caller who may see only its own jobs, another's does not exist. */
  async brief(id: number, caller?: Caller): Promise<JobRecord> {
    const job = await this.#parts.store.getBriefJob(id);
    const owner = caller && confinedTo(caller);
    if (!job || (owner !== undefined && job.owner !== owner)) throw noSuchJob(id);
    return job;
  }

  /** Newest first. */
  async list(caller: Caller, filter: JobFilter, limit: number, before?: number): Promise<JobRecord[]> {
    const owner = confinedTo(caller);
    if (owner === undefined) await this.checkNames(filter);
    return this.#inTurn.page(() => this.#parts.store.listJobs({ ...filter, owner }, limit, before));
  }

  logs(...args: Parameters<Store["listLogs"]>): ReturnType<Store["listLogs"]> {
    return this.#inTurn.page(() => this.#parts.store.listLogs(...args));
  }

  /** Waits for a running job to stop. If it succeeds first, that stands. */
  async cancel(id: number): Promise<JobRecord> {
    await this.#expect(
      id,
      this.#parts.store.cancel({ id }),
      "only one that is waiting, running or broken can be cancelled",
    );
    await this.ends.until(id, CANCEL_WAIT);
    return this.get(id);
  }

  async retry(
    id: number,
    { input, forgetSteps }: { input?: unknown; forgetSteps?: boolean },
    caller: Caller,
  ): Promise<JobRecord> {
    const job = await this.get(id);
    if (job.replacedBy !== null) {
      const mend = "A retry would do the work twice: retry or restart that job instead.";
      throw new Refusal("conflict", `job ${job.replacedBy} has taken the place of job ${id}. ${mend}`);
    }
    this.#checkQueueExists(job.queue);
    this.#admission.checkContextExists(job.context);
    const corrected = input === undefined ? undefined : this.#admission.admitCorrection(job, input, caller);
    const distrust = corrected !== undefined && caller.role !== "admin";
    const guarded =
      corrected === undefined ? {} : await this.#admission.guard.protectCorrection(job, corrected, caller);
    const retried = this.#parts.store.retry({ id }, { ...guarded, forgetSteps, distrust });
    await this.#expect(id, retried, "only one that is broken, cancelled or awaiting a retry can be retried");
    return this.get(id);
  }

  async remove(id: number): Promise<void> {
    await this.#expect(id, this.#parts.store.remove({ id }), "only one that has ended can be removed. Cancel it first");
  }

  /** Refuses a change to many jobs that names what is not there, or would retry jobs that could never run. */
  async checkBulk(action: BulkAction, filter: JobFilter & { state: JobState }): Promise<void> {
    await this.checkNames(filter);
    if (action !== "retry") return;
    const lanes = await this.#parts.store.countLanes({ ...filter, stages: [filter.state as "broken" | "cancelled"] });
    for (const { queue, context } of lanes) {
      this.#checkQueueExists(queue);
      this.#admission.checkContextExists(context);
    }
  }

  /** Acts on the jobs that match now, a batch to a commit, and counts them. */
  async actOnAll(action: BulkAction, filter: JobFilter & { state: JobState }): Promise<number> {
    const { store } = this.#parts;
    await this.checkBulk(action, filter);
    const upTo = await store.newestJobId();
    let count = 0;
    for (let after: number | undefined = 0; after !== undefined; ) {
      const selection: Selection = { filter, after, upTo };
      const acted: Acted = await store[action](selection);
      count += acted.count;
      after = acted.last;
    }
    return count;
  }

  /** A misspelt name would match nothing, and look like good news. One that is gone may still have jobs. */
  async checkNames(filter: JobFilter): Promise<void> {
    const { activity } = filter;
    for (const kind of this.#kinds) {
      const field = kind.kind.name;
      const name = filter[field as keyof JobFilter];
      if (name !== undefined && !kind.everDefined(name) && !kind.kind.knows?.(name))
        throw unknownInFilter(field, name, kind.names());
    }
    if (activity === undefined || pluginOf(activity) === OWN_PLUGIN) return;
    if ((await this.#parts.store.countLanes({ activity })).length === 0) this.#catalogue.checkActivity(activity);
  }

  #checkQueueExists(queue: string): void {
    if (!this.#queues.find(queue))
      throw new Refusal("conflict", `the queue "${queue}" has been deleted. Define it again to retry its jobs.`);
  }

  async #expect(id: number, acted: Promise<Acted>, rule: string): Promise<void> {
    if ((await acted).count === 0) throw wrongState("job", id, stateOf(await this.get(id)), rule);
  }
}

export const noSuchJob = (id: string | number): Refusal =>
  noSuchId("job", id, "it may have been removed, or have outlived its queue's `keep`");
