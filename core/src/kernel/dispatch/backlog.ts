import type { Claim } from "../../store/jobs/claim.ts";
import type { Kind } from "../../store/records.ts";
import { isAt } from "../cluster/places.ts";
import type { Contexts } from "../contexts/contexts.ts";
import type { Pacing } from "../pacing.ts";
import { type QueueSpec, rateOf } from "../queues/spec.ts";
import { type HeldJob, held } from "../runners/held-job.ts";
import { nextTempo, slowest, type Tempo } from "./batch-size.ts";

/** Before asking again for ready jobs that another node had locked. */
const CONTENDED_WAIT = 20;
/** A claim takes at most this many milliseconds of a queue's rate. */
const RATE_AHEAD = 24;
/** For how long a throttled node leaves new jobs to the others. */
const OTHERS_FIRST = 1000;

interface OwnNode {
  name: string;
  types: string[];
  pacing: Pacing;
  maxThreads: number;
}

/** What this node knows of one queue's waiting jobs, and those that it has claimed and not yet given to a thread. */
export class Backlog {
  readonly queue: string;
  spec: QueueSpec;
  /** The activities that this node can run for the queue just now; none if it is paused. */
  activities: string[] = [];
  /** For each context that its jobs have been seen to have, those of the activities that may run in it. */
  readonly byContext: Record<string, string[]> = Object.create(null);
  /** For each place that its jobs have been seen to have, whether this node is there. */
  readonly #byPlace = new Map<string, boolean>();
  /** In the order in which they should run. */
  inHand: HeldJob[] = [];
  /** When the jobs in hand were last seen to be on their way to threads. */
  inHandSince = 0;
  /** An estimate: notices raise it, and each claim and poll puts it right. */
  inStore = 0;
  /** When a thread last got its jobs. */
  servedAt = 0;
  /** That of its last activity. */
  jobsPerThread = 1;
  /** The next job is not of an activity whose threads have room for more. */
  nextNeedsThread = false;
  /** Until it has run a batch, it goes by what its activities have shown in other queues. */
  #tempo: Tempo | undefined;
  readonly #seen = new Set<string>();
  #claim: { stirred: boolean; fed: boolean } | undefined;
  #waitsUntil = 0;

  readonly #contexts: Contexts;
  readonly #node: OwnNode;
  readonly #byActivity: Map<string, Tempo>;

  constructor(queue: string, spec: QueueSpec, contexts: Contexts, node: OwnNode, byActivity: Map<string, Tempo>) {
    this.#byActivity = byActivity;
    this.#node = node;
    this.queue = queue;
    this.spec = spec;
    this.#contexts = contexts;
  }

  /** Also to be called when a context or a plugin's switch has changed. */
  setActivities(activities: string[]): void {
    this.activities = activities;
    for (const context in this.byContext) this.byContext[context] = this.#allowedIn(context);
    for (const place of this.#byPlace.keys()) this.#byPlace.set(place, isAt(this.#node, place, this.spec.nodeType));
  }

  /** Whether this node can run such a job just now. From here on, claims look into the job's context and place. */
  canRun({ activity, context, place }: Pick<Kind, "activity" | "context" | "place">): boolean {
    if (!this.#tempo) this.#seen.add(activity);
    this.byContext[context] ??= this.#allowedIn(context);
    if (!this.#byPlace.has(place)) this.#byPlace.set(place, isAt(this.#node, place, this.spec.nodeType));
    return this.#byPlace.get(place) === true && this.byContext[context].includes(activity);
  }

  get places(): string[] {
    return [...this.#byPlace].flatMap(([place, here]) => (here ? [place] : []));
  }

  #allowedIn(context: string): string[] {
    return this.activities.filter((activity) => !this.#contexts.barOf(context, activity));
  }

  get batchSize(): number {
    // A claimed job uses up the rate until it is handed back, so no more are claimed than a moment's worth.
    const rate = rateOf(this.spec);
    const most = rate ? Math.ceil((rate.limit * RATE_AHEAD) / rate.per) : Infinity;
    return Math.max(Math.min(this.tempo.batchSize, most), this.jobsPerThread);
  }

  get tempo(): Tempo {
    return this.#tempo ?? slowest([...this.#seen].map((activity) => this.#byActivity.get(activity)));
  }

  get claiming(): boolean {
    return this.#claim !== undefined;
  }

  /** The jobs in the store that a claim could get now. */
  claimable(now: number): number {
    return this.activities.length > 0 && now >= this.#waitsUntil ? this.inStore : 0;
  }

  /** Whether only time keeps jobs from being claimed. */
  get waitsForTime(): boolean {
    return this.inStore > 0 && this.activities.length > 0 && Number.isFinite(this.#waitsUntil);
  }

  /** Something happened to the queue's jobs, which may have made room under `concurrency`; `ready` more can be claimed. */
  stir(ready = 0): void {
    if (this.inStore === 0 && ready > 0 && this.#node.pacing.takesWorkLast)
      this.#waitsUntil = Math.max(
        this.#waitsUntil === Infinity ? 0 : this.#waitsUntil,
        performance.now() + OTHERS_FIRST,
      );
    this.inStore += ready;
    if (this.#waitsUntil === Infinity) this.#waitsUntil = 0;
    if (!this.#claim) return;
    this.#claim.stirred = true;
    this.#claim.fed ||= ready > 0;
  }

  /** The queue's limits have changed. */
  forgetWait(): void {
    this.#waitsUntil = 0;
    this.stir();
  }

  beginClaim(): void {
    this.#claim = { stirred: false, fed: false };
  }

  /** What happened while the claim was under way may be newer than its answer. */
  endClaim(now: number, claim: Claim | undefined, toppingUp: boolean): void {
    const { stirred, fed } = this.#claim as { stirred: boolean; fed: boolean };
    this.#claim = undefined;
    if (!claim) return;
    this.inStore = Math.max(claim.left, Number(fed));
    const gotNone = claim.jobs.length === 0 && claim.left > 0;
    this.nextNeedsThread = toppingUp && gotNone && !claim.heldBy;
    if (claim.heldBy?.limit === "rate") this.#waitsUntil = now + claim.heldBy.freesIn;
    else if (claim.heldBy) this.#waitsUntil = stirred ? 0 : Infinity;
    else if (gotNone && !toppingUp) this.#waitsUntil = now + CONTENDED_WAIT;
    this.add(now, claim.jobs.map(held));
  }

  add(now: number, jobs: HeldJob[]): void {
    if (this.inHand.length === 0) {
      this.inHandSince = now;
      this.inHand = jobs;
    } else this.inHand = this.inHand.concat(jobs).sort((a, b) => b.priority - a.priority || a.id - b.id);
  }

  /** Takes up to `limit` jobs from the front, for as long as they `fit`. */
  take(now: number, limit: number, fits: (job: HeldJob) => boolean): HeldJob[] {
    let count = 0;
    while (count < Math.min(limit, this.inHand.length) && fits(this.inHand[count] as HeldJob)) count++;
    if (count > 0) {
      this.servedAt = now;
      if (!this.#hoards) this.inHandSince = now;
    }
    return this.inHand.splice(0, count);
  }

  /** Jobs that were claimed as quick ones have proved slow. Kept, they would hold up higher priorities and other nodes. */
  get #hoards(): boolean {
    return this.inHand.length > 2 * (this.spec.threads.max ?? this.#node.maxThreads) * this.batchSize;
  }

  /** `activity` is that of the batch's last job. */
  measured(activity: string, jobs: number, milliseconds: number): void {
    this.#tempo = nextTempo(this.tempo, jobs, milliseconds);
    this.#byActivity.set(activity, this.#tempo);
  }
}
