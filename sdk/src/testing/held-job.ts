import { clearTimeout, setTimeout } from "node:timers";
import type { JobError, JobState } from "../api.ts";
import { runAttempt } from "../executor/attempt.ts";
import { describeError } from "../executor/describe-error.ts";
import type { Offers } from "../executor/offers.ts";
import { owner } from "../executor/owner.ts";
import type { Answer, JobSaid, Question, ThreadOutcome } from "../executor/protocol.ts";
import { type RetryPolicy, retryDelay } from "../executor/retry-delay.ts";
import type { Job } from "../job.ts";
import { parseJson } from "../json.ts";
import { lendClock } from "./job-clock.ts";
import { TestAttempt } from "./test-attempt.ts";
import type { Moment, TestJob, TestJobOptions } from "./test-job.ts";

/** Real milliseconds from the abort signal to where a node ends the thread. */
const GRACE = 1500;

/** What a job needs of its node. */
export interface Host {
  offers: Offers;
  extensions: string[];
  retry: RetryPolicy;
  timeout: number;
  surroundings: TestAttempt["surroundings"];
  now(): number;
  /** A question that is not about its steps. */
  answer(job: TestJob, question: Question): Promise<Answer>;
  /** Throws if one is refused. */
  adopt(children: string[]): TestJob[];
}

/** How an attempt ends that is not left to end by itself. */
type Stop = { kind: "cancelled" } | { kind: "failed"; error: JobError; injected?: true };

const INJECTED: Stop = { kind: "failed", error: { message: "the test cut this attempt off" }, injected: true };

interface Running {
  attempt: TestAttempt;
  startedAt: number;
  stop?: Stop;
  /** Goes on without the attempt's code. */
  abandon(): void;
}

/** Does for one job what a node and its store would: keeps what its attempts leave, and decides what follows each. */
export class HeldJob implements TestJob {
  readonly id: string;
  readonly activity: string;
  readonly input: unknown;
  readonly options: TestJobOptions;
  state: JobState;
  attempts = 0;
  runAt: Date;
  output: unknown;
  error: JobError | null = null;
  progress: unknown = null;
  readonly logs: TestJob["logs"][number][] = [];
  children: TestJob[] = [];
  mails: TestJob["mails"] = [];
  flows: TestJob["flows"] = [];
  work: ((job: Job) => unknown) | undefined;
  readonly #host: Host;
  readonly #steps = new Map<string, { value: string; added?: string }>();
  #injection: TestJobOptions["inject"];
  #failures = 0;
  #running: Running | undefined;
  #settling: Promise<void> | undefined;

  constructor(given: Pick<TestJob, "id" | "activity" | "input" | "options" | "runAt">, host: Host) {
    ({ id: this.id, activity: this.activity, input: this.input, options: this.options, runAt: this.runAt } = given);
    this.state = this.runAt.getTime() > host.now() ? "scheduled" : "queued";
    this.#injection = given.options.inject;
    this.#host = host;
  }

  get steps(): Record<string, unknown> {
    return Object.fromEntries(
      [...this.#steps].map(([name, { value: json }]) => [name, json === "" ? undefined : parseJson(json)]),
    );
  }

  /** When time alone will next change it. */
  get dueAt(): number {
    if (this.#running) return this.#running.stop ? Infinity : this.#running.startedAt + this.#host.timeout;
    const waits = this.state === "scheduled" || this.state === "queued";
    return waits && this.#host.offers.activities.has(this.activity) ? this.runAt.getTime() : Infinity;
  }

  /** Does what is due: times its attempt out, or starts one. */
  proceed(): Promise<this> {
    const error = { name: "TimeoutError", message: `timed out after ${this.#host.timeout} ms` };
    if (this.#running) return this.#stop({ kind: "failed", error }, "the job timed out");
    this.#settling = this.#attempt();
    // It is thrown by `settled`, which a test that only starts the job may call late.
    this.#settling.catch(() => {});
    return this.settled();
  }

  async cancel(): Promise<this> {
    if (this.#running) return this.#stop({ kind: "cancelled" }, "the job was cancelled");
    if (this.state !== "succeeded") this.state = "cancelled";
    return this;
  }

  async retry(): Promise<this> {
    if (this.state === "running" || this.state === "succeeded")
      throw new Error(`job ${this.id} is ${this.state}, and cannot be retried. Use \`inject: { retry }\` for that.`);
    if (this.state !== "scheduled") this.#failures = 0;
    return this.proceed();
  }

  async settled(): Promise<this> {
    await this.#settling;
    return this;
  }

  async #stop(stop: Stop, reason: string): Promise<this> {
    const running = this.#running as Running;
    running.stop ??= stop;
    running.attempt.abort(reason);
    return this.settled();
  }

  async #attempt(): Promise<void> {
    const { offers, extensions, surroundings, now } = this.#host;
    const { queue = "standard", context = "system", extensions: own, occurrence, run } = this.options;
    const attempt = new TestAttempt(
      [Number(this.id), this.activity, this.attempts + 1, 1, null],
      queue,
      { extensions: own, occurrence, run },
      { say: (said) => this.#hear(said), ask: (_id, question) => this.#answer(question) },
    );
    Object.assign(attempt, { context, surroundings, work: this.work });
    const running: Running = { attempt, startedAt: now(), abandon() {} };
    const abandoned = new Promise<undefined>((resolve) => {
      running.abandon = () => resolve(undefined);
    });
    this.#running = running;
    this.state = "running";

    let grace: NodeJS.Timeout | undefined;
    attempt.signal.addEventListener("abort", () => {
      grace = setTimeout(running.abandon, GRACE);
    });
    const giveClockBack = lendClock(attempt, now);
    this.#reach("start");
    const ran = running.stop === INJECTED ? undefined : owner.run(attempt, runAttempt, attempt, offers, extensions);
    const outcome = await Promise.race([ran, abandoned]);
    if (outcome) this.#reach("end");
    attempt.close();
    giveClockBack();
    clearTimeout(grace);
    this.#running = undefined;

    const missed = this.#injection;
    this.#injection = undefined;
    this.#record(running.stop ?? (outcome as ThreadOutcome), attempt);
    if (running.stop === INJECTED) return this.#attempt();
    if (!outcome)
      throw new Error(
        `${this.activity} went on for ${GRACE} ms after job.signal was aborted. A node would end its thread.`,
      );
    if (missed && this.state === ("succeeded" as JobState))
      throw new Error(`${JSON.stringify(missed)} was not injected, since ${this.activity} saved no such step`);
  }

  /** Injects what the test has asked for at this moment. */
  #reach(moment: Moment): void {
    const [[what, when] = []] = Object.entries(this.#injection ?? {});
    if (!this.#running || JSON.stringify(when) !== JSON.stringify(moment)) return;
    this.#injection = undefined;
    this.#running.stop = what === "retry" ? INJECTED : { kind: "cancelled" };
    if (what === "retry") this.#running.abandon();
    else this.#running.attempt.abort("the job was cancelled");
  }

  #record(ending: ThreadOutcome | Stop, attempt: TestAttempt): void {
    if (ending.kind !== "snoozed") this.attempts++;
    switch (ending.kind) {
      case "succeeded":
        try {
          this.children = this.#host.adopt(ending.children);
        } catch (error) {
          this.#fail(describeError(error, "job.enqueue was refused: "), null);
          break;
        }
        this.state = "succeeded";
        this.output = parseJson(ending.output);
        this.error = null;
        this.mails = attempt.mails;
        this.flows = (ending.effects?.startFlow ?? []).map((json) => parseJson(json) as TestJob["flows"][number]);
        break;
      case "failed": {
        const { final, retryAfter, injected } = { final: false, retryAfter: 0, injected: false, ...ending };
        this.#fail(
          ending.error,
          injected ? 0 : final ? null : retryDelay(this.#host.retry, ++this.#failures, retryAfter),
        );
        break;
      }
      case "snoozed":
        this.#schedule(ending.milliseconds);
        break;
      case "cancelled":
        this.state = "cancelled";
    }
  }

  #fail(error: JobError, retryIn: number | null): void {
    this.error = error;
    if (retryIn === null) this.state = "broken";
    else this.#schedule(retryIn);
  }

  #schedule(milliseconds: number): void {
    this.state = "scheduled";
    this.runAt = new Date(this.#host.now() + milliseconds);
  }

  #hear(said: JobSaid): void {
    if (said[0] === "progress") this.progress = parseJson(said[2]);
    else {
      const [, , attempt, , level, message, fields] = said;
      const at = new Date(this.#host.now()).toISOString();
      this.logs.push({ attempt, at, level, message, ...(fields !== null && { fields: parseJson(fields) }) });
    }
  }

  async #answer(question: Question): Promise<Answer> {
    if (question.ask === "step") return this.#steps.get(question.name) ?? {};
    if (question.ask !== "save-step") return this.#host.answer(this, question);
    this.#steps.set(question.name, { value: question.result, added: question.added });
    this.#reach({ afterStep: question.name });
    // No code runs after a crash, not even a `finally`.
    return this.#running?.stop === INJECTED ? new Promise(() => {}) : {};
  }
}
