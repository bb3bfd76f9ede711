import { setTimeout } from "node:timers/promises";
import { parseJson, stringifyJson } from "@millrace/sdk/json";
import type { Answer, Question, Said } from "../../runner/messages.ts";
import type { NewLogLine } from "../../store/jobs/attempt-trail.ts";
import type { Ending } from "../../store/jobs/finish.ts";
import { StoreUnavailable } from "../../store/records.ts";
import { keyConflictFault } from "../jobs/admission.ts";
import type { Parts } from "../parts.ts";
import type { LocalPlugins } from "../plugins/local-plugins.ts";
import { pluginOf } from "../plugins/names.ts";
import { Refusal } from "../refusal.ts";
import { type HeldJob, type Result, throttledFor } from "../runners/held-job.ts";
import type { SecretAnswers, StoreQuestion } from "../secrets/answers.ts";
import { childRefused, type OutcomeParts, outcomeOf } from "./outcome.ts";
import { UsedGrants } from "./used-grants.ts";

const RETRY_EVERY = 250;

interface Ended {
  job: HeldJob;
  result: Result;
  endedAt: number;
}

/** Writes what becomes of this node's jobs, in batches, and sends it again for as long as the database is away. */
export class Recorder {
  readonly #parts: Parts & OutcomeParts;
  readonly #onLost: () => void;
  readonly #underWay = new Map<Promise<void>, Ended[]>();
  readonly #grants = new UsedGrants();
  #ended: Ended[] = [];
  #logs: NewLogLine[] = [];
  #running: HeldJob[] = [];
  #progress = new Map<HeldJob, string>();
  readonly #throttled = new Map<number, number>();
  #givenUp = false;

  /** `onLost` is called when outcomes could not be written at all, so that their jobs are still claimed. */
  constructor(parts: Parts & OutcomeParts, onLost: () => void) {
    this.#parts = parts;
    this.#onLost = onLost;
  }

  ended(job: HeldJob, result: Result, endedAt: number): void {
    this.#ended.push({ job, result, endedAt });
    if (job.paused) this.throttled(job, 1);
    // A job that was in a crash may have started unseen.
    if (job.startedAt !== undefined || !("error" in result)) this.#grants.used(job);
  }

  running(job: HeldJob): void {
    this.#running.push(job);
    this.#grants.used(job);
  }

  progressed(job: HeldJob, progress: string): void {
    this.#progress.set(job, progress);
  }

  /** Adds to the time that the job shows as throttled, once that is `behind` by so many milliseconds. */
  throttled(job: HeldJob, behind: number): void {
    const milliseconds = throttledFor(job, performance.now()) - (job.paused?.recorded ?? 0);
    if (!job.paused || milliseconds < behind) return;
    job.paused.recorded += milliseconds;
    this.#throttled.set(job.id, (this.#throttled.get(job.id) ?? 0) + milliseconds);
  }

  logged(line: Extract<Said, ["log" | "print", ...unknown[]]>): void {
    if (line[0] === "print") this.#parts.log[line[1]]({ text: line[2] }, "a job thread printed");
    else {
      const [, jobId, attempt, at, level, message, fields] = line;
      this.#logs.push({ jobId, attempt, at: this.#parts.clock.fromLocal(at), level, message, fields });
    }
  }

  asked(job: HeldJob, question: Question, secrets: SecretAnswers): Promise<Answer> {
    return this.#persist(() =>
      question.ask === "call"
        ? this.#askFeature(job, question)
        : secrets.answer(job, question, (plain) => this.#askStore(job, plain)),
    );
  }

  configOf(plugin: string, plugins: LocalPlugins): Promise<Answer> {
    return this.#persist(() => plugins.filledConfig(plugin));
  }

  async #askFeature(job: HeldJob, { name, body }: Extract<Question, { ask: "call" }>): Promise<Answer> {
    const answer = this.#parts.registry.calls.get(name);
    if (!answer) throw new Error(`this node has no feature that answers "${name}"`);
    return { value: stringifyJson((await answer(job, parseJson(body) as never)) ?? null) };
  }

  #askStore({ id, fence, activity }: HeldJob, question: StoreQuestion): Promise<string | undefined> {
    const { store } = this.#parts;
    const plugin = pluginOf(activity);
    const saved = (done: boolean): undefined => {
      if (!done) throw new Error(`job ${id} is no longer this node's, so nothing was saved`);
    };
    switch (question.ask) {
      case "input":
        return store.getInput(id);
      case "step":
        return store.getStep(id, question.name);
      case "save-step":
        return store.saveStep({ id, fence }, question.name, question.result).then(saved);
      case "state":
        return store.getPluginState(plugin, question.key);
      case "set-state":
        return store.setPluginState({ id, fence }, plugin, question.key, question.value).then(saved);
    }
  }

  /** The jobs whose outcomes are not yet in the database. */
  unrecordedIds(): number[] {
    return [this.#ended, ...this.#underWay.values()].flat().map(({ job }) => job.id);
  }

  /** Sends all that has been gathered; it shares one commit. Says whether there was anything. */
  flush(): boolean {
    const before = this.#underWay.size;
    const { store, clock } = this.#parts;
    const logs = this.#logs;
    const ended = this.#ended;
    const started = this.#running.map(({ id, fence, startedAt = 0 }) => ({
      id,
      fence,
      startedAt: clock.fromLocal(startedAt),
    }));
    const reports = [...this.#progress].map(([{ id, fence }, progress]) => ({ id, fence, progress }));
    this.#logs = [];
    this.#ended = [];
    this.#running = [];
    this.#progress.clear();

    // These two are not sent again after a failure, since they may have been committed.
    for (const uses of this.#grants.take(this.#parts.queues, clock)) this.#track(store.redateGrants(uses));
    if (this.#throttled.size > 0) this.#track(store.addThrottled([...this.#throttled]));
    this.#throttled.clear();
    if (logs.length > 0) this.#track(this.#persist(() => store.appendLogs(logs)));
    if (started.length > 0) this.#track(this.#persist(() => store.markRunning(started)));
    if (reports.length > 0) this.#track(this.#persist(() => store.saveProgress(reports)));
    if (ended.length > 0) this.#track(this.#finish(ended), ended);
    return this.#underWay.size > before;
  }

  /** Resolves once all is written. After `patience` milliseconds it stops waiting for a database that is away. */
  async close(patience: number): Promise<void> {
    const timer = globalThis.setTimeout(() => {
      this.#givenUp = true;
    }, patience);
    this.flush();
    while (this.#underWay.size > 0) await Promise.all(this.#underWay.keys());
    clearTimeout(timer);
  }

  #track(work: Promise<unknown>, ended: Ended[] = []): void {
    const tracked = work.then(
      () => void this.#underWay.delete(tracked),
      (err: unknown) => {
        this.#underWay.delete(tracked);
        this.#parts.log.error({ err }, "could not record what jobs did");
        if (ended.length > 0) this.#onLost();
      },
    );
    this.#underWay.set(tracked, ended);
  }

  async #persist<Answer>(call: () => Promise<Answer>): Promise<Answer> {
    for (;;) {
      try {
        return await call();
      } catch (error) {
        if (!(error instanceof StoreUnavailable) || this.#givenUp) throw error;
        await setTimeout(RETRY_EVERY);
      }
    }
  }

  async #finish(ended: Ended[]): Promise<void> {
    const endings = ended.map((each) => this.#endingOf(each));
    const refused = await this.#persist(() => this.#parts.store.finish(endings));
    const refusedIds = new Set(refused.map(({ id }) => id));
    this.#parts.events.emit(
      "attempts",
      refused.length === 0 ? endings : endings.filter(({ id }) => !refusedIds.has(id)),
    );
    const { tracer } = this.#parts.registry;
    if (tracer)
      for (const [at, { job }] of ended.entries())
        if (!refusedIds.has(job.id)) tracer.ended(job, endings[at] as Ending);
    if (refused.length === 0) return;
    // A child's key is held by an application's open transaction. The success stands, and is sent until that has ended.
    if (refused.some(({ conflict }) => conflict.busy)) {
      if (this.#givenUp) throw new Error("a child's idempotency key is held by a transaction that has not ended");
      await setTimeout(RETRY_EVERY);
    }
    await this.#finish(
      refused.map(({ id, conflict }) => ({
        ...(ended.find(({ job }) => job.id === id) as Ended),
        ...(!conflict.busy && { result: childRefused(conflict.index, Refusal.invalid(keyConflictFault(conflict))) }),
      })),
    );
  }

  #endingOf({ job, result, endedAt }: Ended): Ending {
    const { clock } = this.#parts;
    const { id, fence, queue, activity, context, priority, place, lockKey, terms } = job;
    const startedAt = job.startedAt === undefined ? null : clock.fromLocal(job.startedAt);
    return {
      id,
      fence,
      queue,
      activity,
      context,
      priority,
      place,
      lockKey,
      terms,
      startedAt,
      endedAt: clock.fromLocal(endedAt),
      outcome: outcomeOf(job, result, this.#parts),
    };
  }
}
