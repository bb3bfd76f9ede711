import type { Kind } from "../../store/records.ts";
import { takes } from "../cluster/nodes.ts";
import type { Contexts } from "../contexts/contexts.ts";
import type { Definitions } from "../definitions/definitions.ts";
import type { Pacing } from "../pacing.ts";
import type { LocalPlugins } from "../plugins/local-plugins.ts";
import { SYSTEM_QUEUE } from "../queues/names.ts";
import type { QueueSpec } from "../queues/spec.ts";
import { type HeldJob, resultOfStop } from "../runners/held-job.ts";
import { Backlog } from "./backlog.ts";
import type { Tempo } from "./batch-size.ts";
import type { Recorder } from "./recorder.ts";

export interface BacklogsSetup {
  queues: Definitions<QueueSpec>;
  plugins: LocalPlugins;
  contexts: Contexts;
  pacing: Pacing;
  name: string;
  types: string[];
  maxThreads: number;
}

/** A backlog for each queue, kept in line with the definitions and with what this node can run. */
export class Backlogs {
  readonly #setup: BacklogsSetup;
  readonly #recorder: Recorder;
  readonly #byQueue = new Map<string, Backlog>();
  readonly #byActivity = new Map<string, Tempo>();

  constructor(setup: BacklogsSetup, recorder: Recorder) {
    this.#setup = setup;
    this.#recorder = recorder;
  }

  [Symbol.iterator](): Iterator<Backlog> {
    return this.#byQueue.values();
  }

  of(queue: string | undefined): Backlog | undefined {
    return queue === undefined ? undefined : this.#byQueue.get(queue);
  }

  configure(runs: (spec: QueueSpec) => boolean): void {
    const { queues, plugins, contexts } = this.#setup;
    const activities = [...plugins.runnable.keys()];
    for (const { name, spec } of queues.all()) {
      if (name !== SYSTEM_QUEUE && !this.#byQueue.has(name))
        this.#byQueue.set(name, new Backlog(name, spec, contexts, this.#setup, this.#byActivity));
    }
    for (const backlog of this) {
      const spec = queues.find(backlog.queue)?.spec;
      if (spec && spec !== backlog.spec) backlog.forgetWait();
      backlog.spec = spec ?? backlog.spec;
      const runnable = spec && runs(spec) && spec.extensions.every((name) => plugins.extensions.has(name));
      backlog.setActivities(runnable ? activities : []);
      this.dropUnrunnable(backlog);
    }
  }

  /** The threads that the node keeps when idle. */
  get leastThreads(): number {
    const { types, maxThreads } = this.#setup;
    const own = [...this].filter(({ spec }) => takes(types, spec.nodeType));
    const kept = own.reduce((sum, { activities, spec }) => sum + (activities.length > 0 ? spec.threads.min : 0), 0);
    // One stays even so, or the first job after a pause would wait for the plugins to load.
    return Math.min(Math.max(Math.sign(own.length), kept), maxThreads);
  }

  /** Raises the estimates to what the store has counted. */
  counted(ready: (Kind & { jobs: number })[]): void {
    const runnable = new Map<Backlog, number>();
    for (const lane of ready) {
      const backlog = this.of(lane.queue);
      if (backlog?.canRun(lane)) runnable.set(backlog, (runnable.get(backlog) ?? 0) + lane.jobs);
    }
    for (const [backlog, jobs] of runnable) backlog.stir(Math.max(0, jobs - backlog.inStore));
  }

  /** Takes back jobs of one queue that a thread did not start. */
  returned(jobs: HeldJob[]): void {
    const backlog = this.of(jobs[0]?.queue) as Backlog;
    backlog.add(performance.now(), jobs);
    this.dropUnrunnable(backlog);
  }

  dropUnrunnable(backlog: Backlog): void {
    this.handBack(backlog, (job) => job.stop !== undefined || !backlog.canRun(job));
  }

  /** Gives jobs in hand back to the store. */
  handBack(backlog: Backlog, which: (job: HeldJob) => boolean = () => true): void {
    if (!backlog.inHand.some(which)) return;
    for (const job of backlog.inHand.filter(which)) {
      this.#recorder.ended(job, job.stop ? resultOfStop(job.stop) : { kind: "interrupted" }, Date.now());
    }
    backlog.inHand = backlog.inHand.filter((job) => !which(job));
  }
}
