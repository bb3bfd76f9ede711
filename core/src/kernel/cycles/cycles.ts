import { setTimeout } from "node:timers/promises";
import type { ActivityManifest } from "../../runner/messages.ts";
import type { ClaimedJob } from "../../store/jobs/claim.ts";
import { coalesce } from "../coalesce.ts";
import type { Dispatcher, DispatchSetup } from "../dispatch/dispatcher.ts";
import { OWN_PLUGIN, pluginOf } from "../plugins/names.ts";
import type { HeldJob, Result } from "../runners/held-job.ts";
import type { PoolListener } from "../runners/runner.ts";
import { Cycle, textOfProgress } from "./cycle.ts";
import { House } from "./house.ts";
import { type InNodeWork, runInNode } from "./in-node.ts";

const LOOK_EVERY = 250;
/** How long a node that stops or drains waits for its services, which another node is waiting to start. */
const HAND_OVER_WITHIN = 3000;
const LOG = { keeps: 10_000, cutEvery: 1000 };

export interface CycleOrder {
  /** Of its service. */
  name: string;
  endless: boolean;
  /** Without it, the job's activity runs in a thread. */
  work?: InNodeWork;
  /** Makes the job and claims it, unless another node was first. */
  claim(holder: { node: string; lease: number }): Promise<ClaimedJob | undefined>;
}

/** Runs the jobs of services: all at once, for as long as they take, and apart from the threads of other jobs. */
export class Cycles {
  readonly #setup: DispatchSetup;
  readonly #dispatcher: Dispatcher;
  readonly #listener: PoolListener;
  readonly #running = new Map<number, { cycle: Cycle; name: string; house?: House }>();
  /** One for the plugins' activities, and one for each of the product's own, so that no plugin's crash ends those. */
  readonly #houses = new Map<string, House>();
  /** Services that were near a crash, and have a runner each until a cycle of theirs ends well. */
  readonly #suspects = new Set<string>();
  readonly #starting = new Set<Promise<unknown>>();
  #timer: NodeJS.Timeout | undefined;

  constructor(setup: DispatchSetup, dispatcher: Dispatcher) {
    const { events, store, lease, log } = setup;
    this.#setup = setup;
    this.#dispatcher = dispatcher;
    this.#listener = this.#listen();
    dispatcher.claims.addHolder(() => [...this.#running.keys()]);

    const heedCancels = coalesce(log, "read the requests to cancel", async () => {
      if (this.#running.size === 0) return;
      for (const id of await store.stopRequests(lease.id)) this.find(id)?.ask("the job was cancelled");
    });
    events.on("stop-requested", heedCancels);
    events.on("connection", heedCancels);
    events.on("draining", (draining) => draining && void this.#handOver("its node is draining"));
    events.on("plugins-outdated", (outdated) => {
      for (const house of this.#houses.values()) house.renew(outdated);
    });
    events.on("lease", ({ held }) => {
      if (held) for (const { pool } of this.#houses.values()) pool.extendLease();
      else {
        for (const { cycle } of this.#running.values()) cycle.ask("its node lost touch with the database");
        for (const { pool } of this.#houses.values()) void pool.killAll("lease");
      }
    });
  }

  get accepting(): boolean {
    return this.#dispatcher.working && this.#dispatcher.claims.allowed;
  }

  find(jobId: number): Cycle | undefined {
    return this.#running.get(jobId)?.cycle;
  }

  start(order: CycleOrder): Promise<Cycle | undefined> {
    const { node, id: lease } = this.#setup.lease;
    const started = this.#dispatcher.claims.claimBy(
      () => order.claim({ node, lease }),
      (job) => job && this.#run(job, order, lease),
    );
    this.#starting.add(started);
    return started.finally(() => this.#starting.delete(started));
  }

  async stop(graceOver: Promise<unknown>): Promise<void> {
    await Promise.all([Promise.allSettled(this.#starting), this.#handOver("its node is stopping", graceOver)]);
    await Promise.all([...this.#houses.values()].map(({ pool }) => pool.close()));
    clearInterval(this.#timer);
  }

  #run(job: HeldJob, { name, endless, work }: CycleOrder, leaseId: number): Cycle {
    const { plugins, runners, lease } = this.#setup;
    const cycle = new Cycle(job, endless);
    const manifest = plugins.runnable.get(job.activity);
    this.#running.set(job.id, { cycle, name });
    this.#timer ??= setInterval(() => this.#look(), LOOK_EVERY);

    if (!this.#dispatcher.working || lease.id !== leaseId || lease.left() <= 0 || !(work || manifest))
      this.#ended(job, { kind: "interrupted" }, Date.now());
    else if (work) runInNode(cycle, work, this.#listener);
    else {
      const own = pluginOf(job.activity) === OWN_PLUGIN;
      const sort = own ? job.activity : "plugins";
      const house = this.#houses.get(sort) ?? new House(runners, plugins, this.#listener);
      this.#houses.set(sort, house);
      this.#running.set(job.id, { cycle, name, house });
      // A plugin's service has a thread to itself, so that ending it by force hurts no other.
      const given = { ...(manifest as ActivityManifest), ...(!own && { jobsPerThread: 1 }) };
      house.run(cycle, given, given.ownRunner || this.#suspects.has(name));
    }
    return cycle;
  }

  #listen(): PoolListener {
    const { contexts, secretAnswers, lease, plugins } = this.#setup;
    const { recorder } = this.#dispatcher;
    const neverStarted: Result = { kind: "failed", error: { message: "its thread could not start" }, final: true };
    return {
      ended: (job, result, endedAt) => this.#ended(job, result, endedAt),
      returned: (jobs) => {
        for (const job of jobs) this.#ended(job, neverStarted, Date.now());
      },
      logged: (line) => {
        recorder.logged(line);
        const cycle = line[0] === "log" ? this.find(line[1]) : undefined;
        if (!cycle) return;
        cycle.heard(line[5] as string, "log");
        cycle.newLines++;
      },
      progressed: (job, json) => {
        recorder.progressed(job, json);
        this.find(job.id)?.heard(textOfProgress(json), "progress");
      },
      asked: (job, question) => recorder.asked(job, question, secretAnswers),
      configOf: (plugin) => recorder.configOf(plugin, plugins),
      reachOf: (context) => contexts.reachOf(context),
      leaseLeft: () => lease.left(),
      pace: () => null,
      measured() {},
      changed() {},
    };
  }

  #ended(job: HeldJob, given: Result, endedAt: number): void {
    const running = this.#running.get(job.id);
    if (!running) return;
    const { cycle, name, house } = running;
    const own = pluginOf(job.activity) === OWN_PLUGIN;
    let result = cycle.resultOf(given);
    if ("suspicion" in result && result.suspicion) {
      // The product's own cycles may be hundreds, and cannot have a process each. Back-off stands in for that.
      if (!own) this.#suspects.add(name);
      else if ("error" in result && result.error) result = { kind: "failed", error: result.error, final: true };
    } else if (result.kind === "succeeded") this.#suspects.delete(name);

    cycle.endProgram();
    this.#running.delete(job.id);
    house?.left(cycle, own || (result.kind === "succeeded" && !cycle.endless));
    this.#dispatcher.recorder.ended(job, result, endedAt);
    this.#dispatcher.recorder.flush();
    this.#cutLog(cycle);
  }

  #look(): void {
    const { recorder } = this.#dispatcher;
    const now = performance.now();
    for (const { cycle } of this.#running.values()) {
      if (cycle.job.startedAt === undefined || cycle.job.shownAsRunning) continue;
      cycle.job.shownAsRunning = true;
      cycle.heardAt ??= now;
      recorder.running(cycle.job);
    }
    recorder.flush();
    for (const { cycle } of this.#running.values()) this.#cutLog(cycle);
    const inUse = [...this.#houses.values()].filter((house) => house.look(now));
    if (inUse.length + this.#running.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #cutLog(cycle: Cycle): void {
    if (cycle.newLines < LOG.cutEvery) return;
    cycle.newLines = 0;
    const { store, log } = this.#setup;
    store.cutLog(cycle.job.id, LOG.keeps).catch((err) => log.debug({ err }, "could not cut a service's log back"));
  }

  async #handOver(reason: string, graceOver?: Promise<unknown>): Promise<void> {
    const leaving = [...this.#running.values()].map(({ cycle }) => cycle);
    const left = (): Cycle[] => leaving.filter(({ job }) => this.#running.has(job.id));
    let until = performance.now() + HAND_OVER_WITHIN;
    void graceOver?.then(() => {
      until = 0;
    });
    for (const cycle of leaving) cycle.ask(reason);
    while (left().length > 0 && performance.now() < until) await setTimeout(20);
    for (const cycle of left()) cycle.force({ kind: "interrupted" });
  }
}
