import type { JobError } from "@millrace/sdk/api";
import type {
  Answer,
  Culprit,
  JobOrder,
  Question,
  Reach,
  Said,
  ThrottleMode,
  ToThread,
} from "../../runner/messages.ts";
import { resultOfEnd, type ThreadEnd } from "./blame.ts";
import { type HeldJob, type Result, resultOfStop, type StopCause } from "./held-job.ts";
import type { RunnerProcess } from "./runner-process.ts";
import { judgeFault, type Logged } from "./stray-fault.ts";

/** From the abort signal to the end of the thread. With the runner's own patience, a job is gone within 2 s. */
const GRACE = 1500;
/** A thread that starts none of its jobs for this long is stuck in something that an earlier job left behind. */
const DEAF_AFTER = 10_000;
export const TEAR_DOWN_WITHIN = 3000;

export interface ThreadListener {
  ended(job: HeldJob, result: Result, endedAt: number): void;
  /** These never started. */
  returned(jobs: HeldJob[]): void;
  /** A batch has run to its end: this many jobs in this many milliseconds. */
  measured(last: HeldJob, jobs: number, milliseconds: number): void;
  logged(line: Logged): void;
  progressed(job: HeldJob, progress: string): void;
  asked(job: HeldJob, question: Question): Promise<Answer>;
  configOf(plugin: string): Promise<Answer>;
  reachOf(context: string): Reach;
  /** The job is about to go to its thread. */
  sending?(job: HeldJob): void;
}

export interface Assignment {
  queue: string;
  extensions: string[];
  throttle: ThrottleMode;
  /** Set when the jobs run side by side: more of this activity may join, up to `room` in all. */
  sharing?: { activity: string; room: number };
}

/** The node's view of one job thread: what it holds, and what becomes of those jobs whatever happens to it. */
export class Thread {
  readonly id: number;
  readonly jobs = new Map<number, HeldJob>();
  /** The plugins whose configuration it has asked for. */
  readonly setUp = new Set<string>();
  state: "starting" | "serving" | "retiring" | "ending" = "starting";
  assignment: Assignment | undefined;
  /** When it last got jobs or became free, by the monotonic clock. */
  since = performance.now();
  jobsEver = 0;
  endAskedAt: number | undefined;
  readonly #runner: RunnerProcess;
  readonly #listener: ThreadListener;
  #batch: { startedAt?: number; done: number; takenBack: boolean } = { done: 0, takenBack: false };
  /** The thread's end has a known cause, so nobody else is to blame for it. */
  #explained = false;
  #tearingDown: NodeJS.Timeout | undefined;
  /** What its clock last said, and when the node heard that, by the monotonic one. */
  #time = { at: 0, seen: 0 };

  constructor(id: number, runner: RunnerProcess, listener: ThreadListener) {
    this.id = id;
    this.#runner = runner;
    this.#listener = listener;
  }

  /** That of its runner. */
  get pid(): number | undefined {
    return this.#runner.pid;
  }

  get free(): boolean {
    return this.state === "serving" && this.jobs.size === 0;
  }

  /** A thread that is still starting keeps the jobs until it is ready. */
  run(jobs: HeldJob[], assignment: Assignment): void {
    for (const job of jobs) this.jobs.set(job.id, job);
    this.jobsEver += jobs.length;
    this.assignment = assignment;
    if (this.state !== "starting") this.#send(jobs);
  }

  #ready(): void {
    if (this.state !== "starting") return;
    this.state = "serving";
    this.since = performance.now();
    if (this.jobs.size > 0) this.#send([...this.jobs.values()]);
  }

  /** Asks for the jobs that have not started. */
  takeBack(): void {
    if (this.state === "starting") this.tookBack(this.jobs.size);
    else if (this.jobs.size > 1 && !this.assignment?.sharing && !this.#batch.takenBack) {
      this.#batch.takenBack = true;
      this.#runner.send({ type: "take-back", thread: this.id });
    }
  }

  tookBack(count: number): void {
    if (count === 0) return;
    const returned = [...this.jobs.values()].slice(-count);
    for (const { id } of returned) this.jobs.delete(id);
    this.#listener.returned(returned);
    this.#afterRemoval();
  }

  stop(job: HeldJob, stop: StopCause): void {
    job.stop ??= stop;
    this.takeBack();
    if (job.startedAt === undefined || job.aborted) return;
    job.aborted = { at: Date.now(), seen: performance.now() };
    this.#tell({ type: "abort", id: job.id, reason: ABORT_REASONS[job.stop.cause] });
    this.retire();
  }

  /** Gives a job its abort signal, and all the time that it wants. */
  abort(job: HeldJob, reason: string): void {
    if (this.state !== "starting") this.#tell({ type: "abort", id: job.id, reason });
    else if (this.jobs.delete(job.id)) this.#listener.returned([job]);
  }

  /** Takes no more jobs, and ends once it has none. */
  retire(): void {
    if (this.state === "ending") return;
    this.takeBack();
    this.state = "retiring";
    this.#afterRemoval();
  }

  /** Ends it once it has torn its plugins down. */
  #leave(): void {
    if (this.state === "ending") return;
    if (this.setUp.size === 0) this.end();
    else {
      this.state = "ending";
      this.#tell({ type: "tear-down" });
      this.#tearingDown = setTimeout(() => {
        const plugins = [...this.setUp].join(", ");
        this.#listener.logged([
          "print",
          "error",
          `the tear-down of ${plugins} was cut off after ${TEAR_DOWN_WITHIN} ms`,
        ]);
        this.end();
      }, TEAR_DOWN_WITHIN);
    }
  }

  end(): void {
    if (this.state === "ending" && !this.#tearingDown) return;
    clearTimeout(this.#tearingDown);
    this.#tearingDown = undefined;
    this.state = "ending";
    this.endAskedAt = performance.now();
    this.#runner.send({ type: "end-thread", thread: this.id });
  }

  /** The jobs that are known to have started. */
  *started(): Generator<HeldJob & { startedAt: number; seenStarting: number }> {
    for (const job of this.jobs.values()) {
      if (job.startedAt === undefined) return;
      yield job as HeldJob & { startedAt: number; seenStarting: number };
    }
  }

  /** Ends the thread if it is past its grace, or deaf. */
  enforce(now: number): void {
    const started = [...this.started()];
    const deaf =
      this.state !== "starting" && this.jobs.size > 0 && started.length === 0 && now - this.since > DEAF_AFTER;
    if (deaf || started.some(({ aborted }) => aborted && now - aborted.seen >= GRACE)) this.end();
  }

  hear(said: Said): void {
    switch (said[0]) {
      case "ready":
        this.#ready();
        break;
      case "time":
        this.#time = { at: said[1], seen: performance.now() };
        break;
      case "start":
        this.#started(said[1]);
        break;
      case "done":
        this.#finished(said[1], { kind: "succeeded", output: said[2], children: [] });
        break;
      case "end":
        this.#finished(said[1], said[2]);
        break;
      case "heard-abort":
        Object.assign(this.jobs.get(said[1])?.aborted ?? {}, { heard: true });
        break;
      case "log":
      case "print":
        this.#listener.logged(said);
        break;
      case "progress": {
        const job = this.jobs.get(said[1]);
        if (job) this.#listener.progressed(job, said[2]);
        break;
      }
      case "pause": {
        const job = this.jobs.get(said[1]);
        if (job)
          job.paused = { recorded: 0, ...job.paused, total: said[2], since: said[3] ? performance.now() : undefined };
        break;
      }
      case "ask":
        this.#answer(said[2], this.#listener.asked(this.jobs.get(said[1]) as HeldJob, said[3]));
        break;
      case "ask-config":
        this.setUp.add(said[2]);
        this.#answer(said[1], this.#listener.configOf(said[2]));
        break;
      case "torn-down":
        this.end();
        break;
      case "receives":
        Object.assign(this.jobs.get(said[1]) ?? {}, { receivesBy: said[2] });
        break;
      case "uncaught":
      case "exit":
        this.#faulted(said[0], said[1], said[2]);
    }
  }

  /** The thread is really gone. */
  gone(how: ThreadEnd): void {
    const end: ThreadEnd = how.of === "thread" && this.#explained ? { of: "asked" } : how;
    const started = [...this.started()];
    const blockedForAll = started.length > 1 && started.some(({ aborted }) => aborted && !aborted.heard);
    const scene = { jobsEver: this.jobsEver, blockedForAll };
    const neverSent = this.state === "starting";
    this.state = "ending";
    clearTimeout(this.#tearingDown);
    this.#tearingDown = undefined;
    const returned: HeldJob[] = [];
    for (const job of this.jobs.values()) {
      // What a thread wrote in its last moments dies with a runner, so there any job that was sent may have started.
      const mayHaveRun = job.startedAt !== undefined || (end.of === "runner" && !neverSent);
      if (mayHaveRun) this.#listener.ended(job, resultOfEnd(job, end, scene), Date.now());
      else returned.push(job);
    }
    this.jobs.clear();
    if (returned.length > 0) this.#listener.returned(returned);
  }

  #send(jobs: HeldJob[]): void {
    const { queue, extensions, throttle, sharing } = this.assignment as Assignment;
    const contexts: string[] = [];
    const orders = jobs.map((job): JobOrder => {
      this.#listener.sending?.(job);
      const { id, activity, context, attempts, fence, input, priority, terms, cargo, span } = job;
      if (!contexts.includes(context)) contexts.push(context);
      const order: JobOrder = [
        id,
        activity,
        attempts + 1,
        fence > 1 ? 1 : 0,
        input,
        contexts.indexOf(context),
        priority,
      ];
      if (terms) order[7] = terms;
      if (cargo) order[8] = cargo;
      if (span) order[9] = span;
      return order;
    });
    const reaches = contexts.map((context) => this.#listener.reachOf(context));
    this.since = performance.now();
    this.#batch = { done: 0, takenBack: false };
    this.#tell({
      type: "run",
      batch: { queue, extensions, throttle, reaches, jobs: orders, together: sharing !== undefined },
    });
  }

  #tell(message: ToThread): void {
    this.#runner.send({ type: "tell", thread: this.id, message });
  }

  #started(id: number): void {
    const { at, seen } = this.#time;
    const job = this.jobs.get(id) as HeldJob;
    job.startedAt = at;
    job.seenStarting = seen;
    this.#batch.startedAt ??= at;
    if (job.stop) this.stop(job, job.stop);
  }

  #finished(id: number, outcome: Result): void {
    const { at } = this.#time;
    const job = this.jobs.get(id) as HeldJob;
    // What a job returns after its abort signal may be half of the work.
    if (job.stop && job.aborted && at >= job.aborted.at) job.verdict ??= resultOfStop(job.stop);
    if (job.verdict && (!this.assignment?.sharing || this.jobs.size === 1)) this.#leave();
    if (job.verdict && this.state === "ending") return;

    this.jobs.delete(id);
    this.#listener.ended(job, job.verdict ?? outcome, at);
    this.#batch.done++;
    if (this.jobs.size === 0 && !this.assignment?.sharing)
      this.#listener.measured(job, this.#batch.done, at - (this.#batch.startedAt ?? at));
    this.#afterRemoval();
  }

  #afterRemoval(): void {
    if (this.jobs.size > 0) return;
    this.since = performance.now();
    if (this.state === "retiring") this.#leave();
  }

  #answer(call: number, answering: Promise<Answer>): void {
    answering.then(
      (answer) => {
        const full = answer.secrets && !this.#runner.output.gave(this.id, answer.secrets);
        this.#tell({ type: "answer", call, ...answer });
        if (full) this.retire();
      },
      (error: Error) => this.#tell({ type: "answer", call, error: error.message }),
    );
  }

  #faulted(kind: "uncaught" | "exit", culprit: Culprit, error: JobError): void {
    const started = [...this.started()];
    const line = judgeFault(culprit, error, started, this.jobsEver);
    if (line) this.#listener.logged(line);
    this.#explained ||= kind === "exit";
    if (kind === "exit" || started.some(({ verdict }) => verdict)) this.end();
    else if (!culprit || "id" in culprit) this.retire();
  }
}

const ABORT_REASONS: Record<StopCause["cause"], string> = {
  cancel: "the job was cancelled",
  timeout: "the job timed out",
  shutdown: "the node is stopping",
};
