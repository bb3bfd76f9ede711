import type { NewJob } from "../../store/jobs/enqueue.ts";
import { ANY_PLACE, SYSTEM_CONTEXT, startOf } from "../../store/records.ts";
import type { Lease } from "../cluster/lease.ts";
import type { Load } from "../cluster/nodes.ts";
import { coalesce } from "../coalesce.ts";
import type { Hold } from "../hold.ts";
import type { Admission } from "../jobs/admission.ts";
import type { Parts } from "../parts.ts";
import { SYSTEM_QUEUE } from "../queues/names.ts";
import type { QueueSpec } from "../queues/spec.ts";
import type { Registry } from "../registry.ts";
import type { HeldJob, StopCause } from "../runners/held-job.ts";
import { Pool } from "../runners/pool.ts";
import type { RunnerSetup } from "../runners/runner-process.ts";
import type { Thread } from "../runners/thread.ts";
import type { SecretAnswers } from "../secrets/answers.ts";
import { Backlogs, type BacklogsSetup } from "./backlogs.ts";
import { BATCH_MILLISECONDS } from "./batch-size.ts";
import { Claims } from "./claims.ts";
import { type Dealt, deal, type Order } from "./deal.ts";
import { Recorder } from "./recorder.ts";
import { Scaler } from "./scaler.ts";
import { supervise } from "./supervise.ts";

const TICK = { busy: 25, idle: 500 };
/** Claimed jobs go back to the store once no thread has taken any for this long, or too few to get through them soon. */
const HAND_BACK_AFTER = 3 * BATCH_MILLISECONDS;
const DECIDE_WHAT_RUNS = ["queue", "context", "plugin"];

type State = "new" | "working" | "draining" | "closing" | "closed";

export interface DispatchSetup extends Parts, BacklogsSetup {
  runners: RunnerSetup;
  admission: Admission;
  secretAnswers: SecretAnswers;
  lease: Lease;
  hold: Hold;
  registry: Registry;
}

/** Keeps jobs moving from the store to this node's threads and back. */
export class Dispatcher {
  readonly recorder: Recorder;
  readonly claims: Claims;
  /** Called when a count has found some ready, which spares an idle node a second count. */
  onSystemJobs: (() => unknown) | undefined;
  readonly #setup: DispatchSetup;
  readonly #pool: Pool;
  readonly #scaler: Scaler;
  readonly #backlogs: Backlogs;
  readonly #recount: () => Promise<void>;
  #state: State = "new";
  /** The lease ran out, so whatever was claimed before may be another node's by now. */
  #lapsed = false;
  #pumpAsked = false;
  #flushedAt = 0;
  #timer: NodeJS.Timeout | undefined;
  #tickingOften = false;
  #whenStill: (() => void) | undefined;

  constructor(setup: DispatchSetup) {
    const { store, lease, log } = setup;
    this.#setup = setup;
    this.recorder = new Recorder(setup, () => this.claims.doubt());
    this.claims = new Claims(setup, () => this.#heldIds());
    this.#backlogs = new Backlogs(setup, this.recorder);
    this.#pool = new Pool(setup.runners, setup.plugins, {
      ended: (job, result, endedAt) => {
        this.recorder.ended(job, result, endedAt);
        this.#backlogs.of(job.queue)?.stir();
      },
      returned: (jobs) => this.#backlogs.returned(jobs),
      measured: ({ queue, activity }, jobs, milliseconds) =>
        this.#backlogs.of(queue)?.measured(activity, jobs, milliseconds),
      logged: (line) => this.recorder.logged(line),
      progressed: (job, progress) => this.recorder.progressed(job, progress),
      asked: (job, question) => this.recorder.asked(job, question, setup.secretAnswers),
      configOf: (plugin) => this.recorder.configOf(plugin, setup.plugins),
      reachOf: (context) => setup.contexts.reachOf(context),
      sending(job) {
        if (setup.registry.tracer) job.span = setup.registry.tracer.begin(job);
      },
      changed: () => this.#wake(),
      leaseLeft: () => lease.left(),
      pace: () => setup.pacing.pace,
    });
    this.#scaler = new Scaler(this.#pool);
    this.#recount = coalesce(log, "count the waiting jobs", async () => {
      const ready = await store.countLanes({ stages: ["ready"] });
      this.#backlogs.counted(ready);
      if (ready.some(({ queue }) => queue === SYSTEM_QUEUE)) this.onSystemJobs?.();
      this.#wake();
    });
    this.#subscribe();
  }

  /** It has started, and is neither draining nor stopping. */
  get working(): boolean {
    return this.#state === "working";
  }

  /** Whether the node takes new jobs of such a queue just now, if it is at their place. */
  runs({ enabled }: QueueSpec): boolean {
    return this.working && enabled && !this.#setup.hold.held;
  }

  start(): void {
    this.#enter("working");
    this.#tick();
  }

  load(): Load {
    const { hold } = this.#setup;
    const threads = this.#pool.threads();
    const working: Record<string, number> = Object.create(null);
    for (const { jobs, assignment } of threads) {
      if (jobs.size > 0 && assignment) working[assignment.queue] = (working[assignment.queue] ?? 0) + 1;
    }
    const still = this.#state === "draining" && this.claims.holdsNothing;
    return {
      threads: threads.filter(({ state }) => state !== "ending").length,
      working,
      still,
      stillFor: hold.held && this.claims.holdsNothing ? hold.mark : undefined,
      throttled: this.#setup.pacing.pace !== null,
    };
  }

  /** The CPU time of all its runners so far, in milliseconds. */
  get runnersCpu(): number {
    return this.#pool.usage().cpuMs;
  }

  /** Claims no more, lets running jobs finish until `graceOver`, then stops the rest and hands them back uncharged. */
  async stop(graceOver: Promise<unknown>): Promise<void> {
    const still = new Promise<void>((resolve) => {
      this.#whenStill = resolve;
    });
    this.#enter("closing");
    await Promise.race([still, graceOver]);
    this.#stopJobs(() => true, { cause: "shutdown" });
    await still;
    this.#state = "closed";
    clearTimeout(this.#timer);
    await this.#pool.close();
  }

  #subscribe(): void {
    const { store, events, lease, log } = this.#setup;
    const heedStopRequests = coalesce(log, "read the requests to cancel", async () => {
      if (this.claims.holdsNothing) return;
      const ids = new Set(await store.stopRequests(lease.id));
      if (ids.size > 0) this.#stopJobs(({ id }) => ids.has(id), { cause: "cancel" });
    });
    events.on("jobs", (notice) => {
      const backlog = this.#backlogs.of(notice.queue);
      if (!backlog?.activities.length) return;
      backlog.stir(notice.stage === "ready" && backlog.canRun(notice) ? notice.count - (notice.taken ?? 0) : 0);
      this.#wake();
    });
    events.on("enqueuing", (job) => this.#expect(job));
    events.on("definition-live", ({ kind }) => DECIDE_WHAT_RUNS.includes(kind) && this.#enter(this.#state));
    events.on("plugins-changed", () => this.#enter(this.#state));
    events.on("plugins-outdated", (outdated) => {
      for (const thread of this.#pool.outdated(outdated)) thread.retire();
      this.#wake();
    });
    events.on("hold", () => this.#enter(this.#state));
    events.on("pace", () => this.#pool.tellPace());
    events.on("draining", (draining) => {
      if (this.#state === "working" || this.#state === "draining") this.#enter(draining ? "draining" : "working");
    });
    events.on("stop-requested", heedStopRequests);
    events.on("poll", heedStopRequests);
    events.on("poll", this.#recount);
    events.on("lease", ({ held }) => {
      if (held) this.#pool.extendLease();
      else {
        this.#lapsed = true;
        void this.#pool.killAll("lease");
      }
      this.#wake();
    });
  }

  /** Where a thread is free for it, a job is claimed by the commit that stores it, and so starts a sync sooner. */
  #expect(job: NewJob): void {
    const backlog = this.#backlogs.of(job.queue);
    if (!backlog || backlog.inStore > 0 || backlog.claiming) return;
    const { activity, context = SYSTEM_CONTEXT, place = ANY_PLACE } = job;
    if (!backlog.canRun({ activity, context, place }) || startOf(job, this.#setup.clock.now()).stage !== "ready")
      return;
    if (!this.#pool.threads("shared").some(({ free }) => free)) return;
    backlog.stir(1);
    this.#wake();
  }

  /** Also works out anew what the node can run, and takes back from the threads what it cannot. */
  #enter(state: State): void {
    this.#state = state;
    this.#backlogs.configure((spec) => this.runs(spec));
    for (const thread of this.#pool.threads()) {
      const backlog = this.#backlogs.of(thread.assignment?.queue);
      if ([...thread.jobs.values()].some((job) => !backlog?.canRun(job))) thread.takeBack();
    }
    if (state === "working") void this.#recount();
    this.#wake();
  }

  #stopJobs(which: (job: HeldJob) => boolean, stop: StopCause): void {
    for (const thread of this.#pool.threads()) {
      for (const job of [...thread.jobs.values()].filter(which)) thread.stop(job, stop);
    }
    for (const backlog of this.#backlogs) {
      for (const job of backlog.inHand.filter(which)) job.stop = stop;
      this.#backlogs.dropUnrunnable(backlog);
    }
    this.#wake();
  }

  #heldIds(): number[] {
    const inHand = [...this.#backlogs].flatMap(({ inHand }) => inHand.map(({ id }) => id));
    const inThreads = this.#pool.threads().flatMap(({ jobs }) => [...jobs.keys()]);
    return [...inHand, ...inThreads, ...this.recorder.unrecordedIds()];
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

  /** Nothing is dealt while the node may not run jobs. */
  #pump(now: number): Dealt | undefined {
    const { plugins, maxThreads, lease } = this.#setup;
    const isStill = (): boolean => !this.claims.underWay && this.#pool.threads().every(({ jobs }) => jobs.size === 0);
    if (this.#lapsed) {
      for (const backlog of this.#backlogs) this.#backlogs.handBack(backlog);
      this.#lapsed = lease.left() <= 0 || !isStill();
    }
    if (now - this.#flushedAt >= BATCH_MILLISECONDS || !this.#allMidBatch()) this.#flush(now);
    if (this.#state === "closing" && isStill()) this.#whenStill?.();
    if (this.#lapsed || lease.left() <= 0) return undefined;

    const dealt = deal({ now, pool: this.#pool, backlogs: this.#backlogs, activities: plugins.runnable, maxThreads });
    if (dealt.served) this.#scaler.progressed();
    if (!this.claims.allowed || dealt.orders.length === 0) return dealt;
    // Outcomes go first, so that the claims in the same commit find the room that they leave.
    this.#flush(now);
    for (const order of dealt.orders) this.#claim(order);
    return dealt;
  }

  /** Then what has ended can wait for the commit at the end of a batch, and need not take the CPU for one of its own. */
  #allMidBatch(): boolean {
    const threads = this.#pool.threads();
    // A rate goes by when jobs really started, and must learn that soon.
    const canWait = ({ jobs, assignment }: Thread): boolean =>
      jobs.size > 0 && !assignment?.sharing && !this.#backlogs.of(assignment?.queue)?.spec.rate;
    return threads.length > 0 && threads.every(canWait);
  }

  #flush(now: number): void {
    if (this.recorder.flush()) this.#flushedAt = now;
  }

  #claim({ backlog, limit, whileAmong }: Order): void {
    backlog.beginClaim();
    const { activities, byContext: contexts, places } = backlog;
    this.claims.claim(backlog.queue, backlog.spec, { activities, contexts, places, limit, whileAmong }, (claim) => {
      backlog.endClaim(performance.now(), claim, whileAmong !== undefined);
      this.#backlogs.dropUnrunnable(backlog);
      this.#wake();
    });
  }

  #hasWork(): boolean {
    for (const backlog of this.#backlogs) if (backlog.inHand.length > 0 || backlog.waitsForTime) return true;
    return this.#pool.threads().some(({ free }) => !free);
  }

  #tickIn(often: boolean): void {
    clearTimeout(this.#timer);
    this.#tickingOften = often;
    this.#timer = setTimeout(() => this.#tick(), often ? TICK.busy : TICK.idle);
  }

  #tick(): void {
    const now = performance.now();
    for (const thread of this.#pool.threads()) {
      const backlog = this.#backlogs.of(thread.assignment?.queue);
      if (backlog && thread.jobs.size > 0 && thread.state !== "starting")
        supervise(thread, backlog, this.recorder, now);
    }
    this.#pool.enforce(now);
    for (const backlog of this.#backlogs)
      if (now - backlog.inHandSince > HAND_BACK_AFTER) this.#backlogs.handBack(backlog);

    const dealt = this.#pump(now);
    if (dealt && this.#state !== "closing") {
      const { wanted, owed } = dealt;
      this.#scaler.look(now, { min: this.#backlogs.leastThreads, max: this.#setup.maxThreads, wanted, owed });
    }
    this.#tickIn(this.#hasWork());
  }
}
