import { setTimeout } from "node:timers/promises";
import type { Outdated } from "../events.ts";
import type { LocalPlugins } from "../plugins/local-plugins.ts";
import { type PoolListener, Runner, type RunnerParts } from "./runner.ts";
import type { RunnerSetup, Usage } from "./runner-process.ts";
import { TEAR_DOWN_WITHIN, type Thread } from "./thread.ts";

/** After a runner or a thread has died before it could serve. */
const RESTART_AFTER = 1000;

/** The node's runners and their threads: one shared runner, and solo ones for jobs that must be kept apart. */
export class Pool {
  readonly #parts: RunnerParts;
  readonly #runners = new Set<Runner>();
  #startsAfter = 0;
  #cpuOfGone = 0;

  constructor(setup: RunnerSetup, plugins: LocalPlugins, listener: PoolListener) {
    this.#parts = {
      setup,
      plugins,
      listener,
      onFalseStart: () => {
        this.#startsAfter = performance.now() + RESTART_AFTER;
      },
      onGone: (runner) => {
        this.#runners.delete(runner);
        this.#cpuOfGone += runner.process.usage.cpuMs;
      },
    };
  }

  threads(which?: "shared" | "solo"): Thread[] {
    const threads: Thread[] = [];
    for (const runner of this.#runners)
      if (!which || runner.solo === (which === "solo")) threads.push(...runner.threads());
    return threads;
  }

  /** That of all runners so far, as of the latest report. */
  usage(): Usage {
    const reports = [...this.#runners].map(({ process }) => process.usage);
    return {
      cpuMs: reports.reduce((sum, { cpuMs }) => sum + cpuMs, this.#cpuOfGone),
      at: Math.max(0, ...reports.map(({ at }) => at)),
    };
  }

  /** Starts threads in the shared runner, or retires those that have been free the longest, to have `size` in service. */
  resize(size: number): void {
    const inService = this.threads("shared").filter(({ state }) => state === "starting" || state === "serving");
    const free = inService.filter((thread) => thread.free).sort((a, b) => a.since - b.since);
    for (const thread of free.slice(0, Math.max(0, inService.length - size))) thread.retire();
    if (performance.now() < this.#startsAfter) return;
    for (let count = inService.length; count < size; count++) this.startThread("shared");
  }

  startThread(where: "shared" | "solo"): Thread {
    const shared = where === "shared" && [...this.#runners].find(({ solo, killed }) => !solo && !killed);
    return (shared || this.#startRunner(where === "solo")).startThread();
  }

  /** A thread in a runner of its own; with `unused`, one that has never had a job. It may still be starting. */
  soloThread(unused: boolean): Thread | undefined {
    const idle = this.threads("solo").filter((thread) => thread.free);
    const fitting = idle.find(({ jobsEver }) => !unused || jobsEver === 0);
    if (fitting || performance.now() < this.#startsAfter) return fitting;
    idle[0]?.retire();
    return this.startThread("solo");
  }

  /** The threads that have to make way for others. */
  outdated({ plugins, everywhere }: Outdated): Thread[] {
    return this.threads().filter(({ setUp }) => everywhere || plugins.some((plugin) => setUp.has(plugin)));
  }

  enforce(now: number): void {
    for (const runner of this.#runners) runner.enforce(now);
  }

  extendLease(): void {
    for (const runner of this.#runners) runner.extendLease();
  }

  tellPace(): void {
    for (const runner of this.#runners) runner.tellPace();
  }

  /** Lets the threads tear their plugins down, and then ends the runners. */
  async close(): Promise<void> {
    const leaving = (): Thread[] => this.threads().filter(({ setUp, endAskedAt }) => setUp.size > 0 && !endAskedAt);
    for (const thread of leaving()) thread.retire();
    const until = performance.now() + TEAR_DOWN_WITHIN;
    while (leaving().length > 0 && performance.now() < until) await setTimeout(10);
    await this.killAll("asked");
  }

  /** Resolves once every runner is gone and its jobs are accounted for. */
  async killAll(reason: "asked" | "lease"): Promise<void> {
    await Promise.all([...this.#runners].map((runner) => runner.kill(reason)));
  }

  #startRunner(solo: boolean): Runner {
    const runner = new Runner(this.#parts, solo);
    this.#runners.add(runner);
    return runner;
  }
}
