import type { Lease } from "../cluster/lease.ts";
import { coalesce } from "../coalesce.ts";
import type { Definitions } from "../definitions/definitions.ts";
import { milliseconds } from "../duration.ts";
import type { Admission } from "../jobs/admission.ts";
import type { Parts } from "../parts.ts";
import type { LocalPlugins } from "../plugins/local-plugins.ts";
import { type QueueSpec, SYSTEM_QUEUE } from "../queues/spec.ts";
import { type HeldJob, resultOfStop, type StopCause } from "../runners/held-job.ts";
import { Pool } from "../runners/pool.ts";
import type { RunnerSetup } from "../runners/runner-process.ts";
import type { Thread } from "../runners/thread.ts";
import { Backlog } from "./backlog.ts";
import { BATCH_MILLISECONDS } from "./batch-size.ts";
import { Claims } from "./claims.ts";
import { type Dealt, deal } from "./deal.ts";
import { Recorder } from "./recorder.ts";
import { Scaler } from "./scaler.ts";

const TICK = { busy: 15, idle: 500 };
/** A batch that lasts this long holds a slow job, and the ones behind it should run elsewhere. */
const TAKE_BACK_AFTER = 4 * BATCH_MILLISECONDS;
/** Claimed jobs that no thread has taken for this long go back to the store. */
const HAND_BACK_AFTER = 100;
const SHOW_AS_RUNNING_AFTER = 50;

export interface DispatchSetup extends Parts {
  runners: RunnerSetup;
  plugins: LocalPlugins;
  queues: Definitions<QueueSpec>;
  admission: Admission;
  lease: Lease;
  maxThreads: number;
}

export interface Load {
  threads: number;
  /** Threads at work, by queue. */
  working: Record<string, number>;
}

/** Keeps jobs moving from the store to this node's threads and back. */
export class Dispatcher {
  readonly recorder: Recorder;
  readonly claims: Claims;
  readonly #setup: DispatchSetup;
  readonly #pool: Pool;
  readonly #scaler: Scaler;
  readonly #backlogs = new Map<string, Backlog>();
  #state: "new" | "working" | "closing" | "closed" = "new";
  #pumpAsked = false;
  #timer: NodeJS.Timeout | undefined;
  #tickingOften = false;
  #whenStill: (() => void) | undefined;

  constructor(setup: DispatchSetup) {
    const { events, lease, log } = setup;
    this.#setup = setup;
    this.recorder = new Recorder(setup, setup.queues, setup.admission, () => this.claims.doubt());
    this.claims = new Claims(setup, () => this.#heldIds());
    this.#pool = new Pool(setup.runners, setup.plugins, {
      ended: (job, result, endedAt) => {
        this.recorder.ended(job, result, endedAt);
        this.#backlogs.get(job.queue)?.stir();
      },
      returned: (jobs) => this.#returned(jobs),
      measured: (queue, jobs, milliseconds) => this.#backlogs.get(queue)?.measured(jobs, milliseconds),
      logged: (line) => this.recorder.logged(line),
      progressed: (job, progress) => this.recorder.progressed(job, progress),
      asked: (job, question) => this.recorder.asked(job, question),
      changed: () => this.#wake(),
      leaseLeft: () => lease.left(),
    });
    this.#scaler = new Scaler(this.#pool);

    const recount = coalesce(log, "count the waiting jobs", () => this.#recount());
    const heedStops = coalesce(log, "read the requests to cancel", () => this.#heedStopRequests());
    const reconfigure = (): void => {
      this.#configure();
      void recount();
    };
    events.on("jobs", ({ queue, activity, stage, count }) => {
      const backlog = this.#backlogs.get(queue);
      if (!backlog?.activities.length) return;
      backlog.stir(stage === "ready" && backlog.activities.includes(activity) ? count : 0);
      this.#wake();
    });
    events.on("definition-live", ({ kind }) => kind === "queue" && reconfigure());
    events.on("plugins-changed", reconfigure);
    events.on("stop-requested", heedStops);
    events.on("poll", () => {
      void recount();
      void heedStops();
    });
    events.on("lease", ({ held }) => {
      if (held) this.#pool.extendLease();
      else void this.#pool.killAll("lease");
      this.#wake();
    });
  }

  async start(): Promise<void> {
    this.#state = "working";
    this.#configure();
    await this.#recount();
    this.#tick();
  }

  load(): Load {
    const threads = this.#pool.threads();
    const working: Record<string, number> = Object.create(null);
    for (const { jobs, assignment } of threads) {
      if (jobs.size > 0 && assignment) working[assignment.queue] = (working[assignment.queue] ?? 0) + 1;
    }
    return { threads: threads.filter(({ state }) => state !== "ending").length, working };
  }

  /** Claims no more, lets running jobs finish until `graceOver`, then stops the rest and hands them back uncharged. */
  async stop(graceOver: Promise<unknown>): Promise<void> {
    this.#state = "closing";
    this.#configure();
    const still = new Promise<void>((resolve) => {
      this.#whenStill = resolve;
    });
    await Promise.race([still, graceOver]);
    this.#stopJobs(() => true, { cause: "shutdown" });
    await still;
    this.#state = "closed";
    clearTimeout(this.#timer);
    await this.#pool.killAll("asked");
  }

  /** Brings each queue's backlog in line with its definition and with the plugins. */
  #configure(): void {
    const { queues, plugins } = this.#setup;
    for (const { name, spec } of queues.all()) {
      if (name !== SYSTEM_QUEUE && !this.#backlogs.has(name)) this.#backlogs.set(name, new Backlog(name, spec));
    }
    for (const backlog of this.#backlogs.values()) {
      const spec = queues.find(backlog.queue)?.spec;
      if (spec && spec !== backlog.spec) backlog.forgetWait();
      backlog.spec = spec ?? backlog.spec;
      const runs =
        this.#state === "working" && spec?.enabled && spec.extensions.every((name) => plugins.extensions.has(name));
      backlog.activities = runs ? [...plugins.activities.keys()] : [];
    }
    for (const thread of this.#pool.threads()) if (!this.#backlogOf(thread)?.activities.length) thread.takeBack();
    for (const backlog of this.#backlogs.values()) this.#dropUnrunnable(backlog);
    this.#wake();
  }

  #backlogOf({ assignment }: Thread): Backlog | undefined {
    return assignment && this.#backlogs.get(assignment.queue);
  }

  async #recount(): Promise<void> {
    const lanes = await this.#setup.store.countLanes({ stages: ["ready"] });
    const ready = new Map<Backlog, number>();
    for (const { queue, activity, jobs } of lanes) {
      const backlog = this.#backlogs.get(queue);
      if (backlog?.activities.includes(activity)) ready.set(backlog, (ready.get(backlog) ?? 0) + jobs);
    }
    for (const [backlog, jobs] of ready) backlog.stir(Math.max(0, jobs - backlog.inStore));
    this.#wake();
  }

  async #heedStopRequests(): Promise<void> {
    if (this.#heldIds().length === 0 && !this.claims.underWay) return;
    const ids = new Set(await this.#setup.store.stopRequests(this.#setup.lease.id));
    if (ids.size > 0) this.#stopJobs(({ id }) => ids.has(id), { cause: "cancel" });
  }

  #stopJobs(which: (job: HeldJob) => boolean, stop: StopCause): void {
    for (const thread of this.#pool.threads())
      for (const job of [...thread.jobs.values()].filter(which)) thread.stop(job, stop);
    for (const backlog of this.#backlogs.values()) {
      for (const job of backlog.inHand.filter(which)) job.stop = stop;
      this.#dropUnrunnable(backlog);
    }
    this.#wake();
  }

  #returned(jobs: HeldJob[]): void {
    const backlog = this.#backlogs.get((jobs[0] as HeldJob).queue) as Backlog;
    backlog.add(performance.now(), jobs);
    this.#dropUnrunnable(backlog);
  }

  #dropUnrunnable(backlog: Backlog): void {
    const { activities } = this.#setup.plugins;
    this.#handBack(
      backlog,
      (job) => job.stop !== undefined || backlog.activities.length === 0 || !activities.has(job.activity),
    );
  }

  #handBack(backlog: Backlog, which: (job: HeldJob) => boolean): void {
    if (!backlog.inHand.some(which)) return;
    for (const job of backlog.inHand.filter(which))
      this.recorder.ended(job, job.stop ? resultOfStop(job.stop) : { kind: "interrupted" }, Date.now());
    backlog.inHand = backlog.inHand.filter((job) => !which(job));
  }

  #heldIds(): number[] {
    const inHand = [...this.#backlogs.values()].flatMap(({ inHand }) => inHand.map(({ id }) => id));
    return [
      ...inHand,
      ...this.#pool.threads().flatMap(({ jobs }) => [...jobs.keys()]),
      ...this.recorder.unrecordedIds(),
    ];
  }

  #wake(): void {
    if (this.#pumpAsked) return;
    this.#pumpAsked = true;
    queueMicrotask(() => {
      this.#pumpAsked = false;
      if (this.#state === "new" || this.#state === "closed") return;
      this.#pump(performance.now());
      if (!this.#tickingOften && this.#hasWork()) this.#tickIn(true);
    });
  }

  #pump(now: number): Pick<Dealt, "wanted" | "owed"> {
    // Outcomes go first, so that the claims in the same commit find the room that they leave.
    this.recorder.flush();
    const { plugins, maxThreads, lease } = this.#setup;
    if (this.#state === "closing" && !this.claims.underWay && this.#pool.threads().every(({ jobs }) => jobs.size === 0))
      this.#whenStill?.();
    if (lease.left() <= 0) return { wanted: 0, owed: 0 };

    const dealt = deal({
      now,
      pool: this.#pool,
      backlogs: this.#backlogs.values(),
      activities: plugins.activities,
      maxThreads,
    });
    if (dealt.served) this.#scaler.progressed();
    if (this.claims.allowed) {
      for (const { backlog, limit, whileAmong } of dealt.orders) {
        backlog.beginClaim();
        this.claims.claim(
          backlog.queue,
          backlog.spec,
          { activities: backlog.activities, limit, whileAmong },
          (claim) => {
            backlog.endClaim(performance.now(), claim, whileAmong !== undefined);
            this.#dropUnrunnable(backlog);
            this.#wake();
          },
        );
      }
    }
    return dealt;
  }

  #hasWork(): boolean {
    for (const backlog of this.#backlogs.values()) if (backlog.inHand.length > 0 || backlog.waitsForTime) return true;
    return this.#pool.threads().some(({ free }) => !free);
  }

  #tickIn(often: boolean): void {
    clearTimeout(this.#timer);
    this.#tickingOften = often;
    this.#timer = setTimeout(() => this.#tick(), often ? TICK.busy : TICK.idle);
  }

  #tick(): void {
    const now = performance.now();
    const { maxThreads, lease } = this.#setup;
    for (const thread of this.#pool.threads()) this.#supervise(thread, now);
    this.#pool.enforceLoadLimit(now);
    for (const backlog of this.#backlogs.values())
      if (now - backlog.inHandSince > HAND_BACK_AFTER) this.#handBack(backlog, () => true);

    const { wanted, owed } = this.#pump(now);
    if (this.#state === "working" && lease.left() > 0) {
      const kept = [...this.#backlogs.values()].reduce(
        (sum, { activities, spec }) => sum + (activities.length > 0 ? spec.threads.min : 0),
        0,
      );
      // One thread stays even so, or the first job after a pause would wait for the plugins to load.
      this.#scaler.look(now, { min: Math.min(Math.max(1, kept), maxThreads), max: maxThreads, wanted, owed });
    }
    this.#tickIn(this.#hasWork());
  }

  #supervise(thread: Thread, now: number): void {
    const backlog = this.#backlogOf(thread);
    if (!backlog || thread.jobs.size === 0 || thread.state === "starting") return;
    if (now - thread.since > TAKE_BACK_AFTER) thread.takeBack();
    for (const job of thread.started()) {
      const age = now - job.seenStarting;
      if (age >= SHOW_AS_RUNNING_AFTER && !job.shownAsRunning) {
        job.shownAsRunning = true;
        this.recorder.running(job);
        if (!thread.assignment?.sharing) backlog.measured(1, age);
      }
      if (!job.stop && age >= milliseconds(backlog.spec.timeout))
        thread.stop(job, { cause: "timeout", after: backlog.spec.timeout });
    }
    thread.enforce(now);
  }
}
