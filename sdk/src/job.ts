import type { Duration } from "./duration.ts";
import type { Mail } from "./mail.ts";

/** From -2 (lowest) to 2 (highest). */
export type Priority = -2 | -1 | 0 | 1 | 2;

/** The options of `POST /api/v1/jobs`. */
export interface EnqueueOptions {
  queue?: string;
  delay?: Duration;
  runAt?: Date | string;
  /** By when it should have succeeded: an instant, or a duration from when it is due. It only raises alerts. */
  deadline?: Date | string;
  priority?: Priority;
  idempotencyKey?: string;
  lockKey?: string;
  /** Only a job in `system` can name another than its own. */
  context?: string;
}

/** The options of `POST /api/v1/flows/{name}/runs`. */
export interface StartOptions {
  /** The default is `new`. A key is the text itself, or a parameter's name as in `=day`. */
  batch?: "new" | "max" | number | { key: string | number };
  revision?: "next" | number;
  deadline?: Duration;
  priority?: Priority;
}

/** Lines that are kept with the attempt. `console.log` and its siblings write here too. */
export type JobLog = Record<
  "debug" | "info" | "warn" | "error",
  (message: string, fields?: Record<string, unknown>) => void
>;

/** A small persistent store that all the jobs of one plugin share. A write is durable once it resolves. */
export interface PluginState {
  get<Value = unknown>(key: string): Promise<Value | undefined>;
  set(key: string, value: unknown): Promise<void>;
  delete(key: string): Promise<void>;
}

/** The moment at which a rule was due. Instants are ISO 8601, in UTC. */
export interface Occurrence {
  readonly dueAt: string;
  /** The local date of the rule's cycle, such as `2027-01-31`. */
  readonly cycleDate: string;
  /** The `dueAt` of the rule's last run that succeeded, so that a late run can cover all the days that it stands for. */
  readonly lastSuccessDueAt: string | null;
}

/** The run of a flow that a job descends from. */
export interface Run {
  readonly id: string;
  readonly batchId: number;
  readonly revisionId: number;
}

/** A place in a distributed trace, as the headers of W3C Trace Context spell it. */
export interface Trace {
  readonly traceparent: string;
  readonly tracestate?: string;
}

/** What an activity knows of the job that it runs, and can do for it. */
export interface Job {
  readonly id: string;
  readonly activity: string;
  readonly queue: string;
  /** The name of the context that says what it may use. */
  readonly context: string;
  /** This attempt's number, from 1. Interruptions and snoozes do not raise it. */
  readonly attempt: number;
  /** Set if a rule started the job, or the flow that it is a step of. */
  readonly occurrence?: Occurrence;
  /** Set for the steps of a flow, and for every job that descends from one. */
  readonly run?: Run;
  /** Set if the job is part of a trace. `fetch` and `enqueue` pass it on by themselves; this is for other protocols. */
  readonly trace?: Trace;
  /** Aborted on cancel, timeout and shutdown. A job that ignores it loses its thread 1.5 s later. */
  readonly signal: AbortSignal;
  readonly log: JobLog;
  readonly state: PluginState;

  /**
   * `fetch`, held to the hosts of the job's context: by default, the public ones. A refusal is a PermanentError. It is
   * aborted with the job as well as by a signal of its own; `signal: null` lets it go on.
   *
   * @example
   * const response = await job.fetch(url, { method: "POST", body });
   */
  fetch(input: string | URL | Request, init?: RequestInit): Promise<Response>;

  /**
   * Checks a path against the folders of the job's context, and gives the real, absolute path to use in its place. A
   * relative one starts at the project's folder. A refusal is a PermanentError.
   *
   * @example
   * await writeFile(job.path(`invoices/${name}`, { write: true }), text);
   */
  path(path: string, options?: { write?: boolean }): string;

  /**
   * For other protocols than HTTP: checks a host against those of the job's context, and gives the IP address to
   * connect to in its place. A refusal is a PermanentError.
   *
   * @example
   * const socket = tls.connect({ host: await job.address(host, port), port, servername: host });
   */
  address(host: string, port: number): Promise<string>;

  /**
   * Shows how far the job has come: any JSON value of up to 4 KB.
   *
   * @example
   * job.progress({ done: 40, total: 120 });
   */
  progress(value: unknown): void;

  /**
   * The present value of a secret that the job's context has. It is redacted from whatever the job logs, throws or returns.
   *
   * @example
   * const headers = { authorization: `Bearer ${await job.secret("shop-token")}` };
   */
  secret(name: string): Promise<string>;

  /**
   * Runs `work` and saves its result, so that a retry gets the result and does not repeat the work. The result
   * passes through JSON on the first run too, so every attempt sees the same value.
   *
   * @example
   * const number = await job.step("reserve", () => reserveNumber(job.signal));
   */
  step<Result>(name: string, work: () => Result | Promise<Result>): Promise<Result>;

  /**
   * Adds a job that is committed together with this job's success, and not otherwise. A continuous service may never
   * succeed, so its jobs, mails and runs are committed at once.
   *
   * @example
   * job.enqueue("shop.ship", { orderId }, { delay: "5m" });
   */
  enqueue(activity: string, input?: unknown, options?: EnqueueOptions): void;

  /**
   * Adds a mail to the outbox together with this job's success, and not otherwise. A faulty one throws a PermanentError.
   *
   * @example
   * job.mail({ to: customer.email, subject: `Invoice ${number}`, text, key: `invoice-${number}` });
   */
  mail(mail: Mail): void;

  /**
   * Starts a run of a flow together with this job's success, and not otherwise.
   *
   * @example
   * job.startFlow("nightly", { day }, { batch: { key: day } });
   */
  startFlow(flow: string, input?: Record<string, unknown>, options?: StartOptions): void;
}
