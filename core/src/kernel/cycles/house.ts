import type { ActivityManifest } from "../../runner/messages.ts";
import type { Outdated } from "../events.ts";
import type { LocalPlugins } from "../plugins/local-plugins.ts";
import { pluginOf } from "../plugins/names.ts";
import { Pool } from "../runners/pool.ts";
import type { PoolListener } from "../runners/runner.ts";
import type { RunnerSetup } from "../runners/runner-process.ts";
import type { Thread } from "../runners/thread.ts";
import type { Cycle } from "./cycle.ts";

const IDLE_BEFORE_END = 60_000;
/** For the thread to report the end of a program that was killed. */
const PROGRAM_GONE_WITHIN = 2000;

/** A runner apart from that of the jobs, for the cycles of one sort. It is there only while they need it. */
export class House {
  readonly pool: Pool;
  readonly #threads = new Map<Cycle, Thread>();

  constructor(setup: RunnerSetup, plugins: LocalPlugins, listener: PoolListener) {
    this.pool = new Pool({ ...setup, settings: { ...setup.settings, calm: true } }, plugins, listener);
  }

  /** With `alone`, in a runner that has had no other job. */
  run(cycle: Cycle, { jobsPerThread: room }: ActivityManifest, alone: boolean): void {
    const { job } = cycle;
    const hasRoom = ({ state, jobs, assignment }: Thread): boolean =>
      (state === "starting" || state === "serving") &&
      jobs.size < room &&
      assignment?.sharing?.activity === job.activity;
    const thread = alone
      ? this.pool.startThread("solo")
      : (this.pool.threads("shared").find(hasRoom) ?? this.pool.startThread("shared"));

    this.#threads.set(cycle, thread);
    cycle.pid = thread.pid ?? null;
    cycle.thread = thread.id;
    cycle.host = {
      abort: (reason) => thread.abort(job, reason),
      force(result) {
        job.verdict = result;
        if (cycle.program === undefined) thread.end();
        else cycle.endProgram();
      },
    };
    thread.run([job], { queue: job.queue, extensions: [], throttle: "off", sharing: { activity: job.activity, room } });
  }

  /** What a cycle has left in a thread of its own, such as a timer or a socket, must not outlive it. */
  left(cycle: Cycle, cleanly: boolean): void {
    const thread = this.#threads.get(cycle);
    this.#threads.delete(cycle);
    if (!thread || thread.jobs.size > 0) return;
    if (!cleanly || this.pool.threads("solo").includes(thread)) thread.retire();
  }

  /** Outdated threads take no more cycles. One that would never end by itself is restarted, if its own plugin changed. */
  renew(outdated: Outdated): void {
    const threads = this.pool.outdated(outdated);
    for (const [cycle, thread] of [...this.#threads]) {
      const { activity, receivesBy = pluginOf(activity) } = cycle.job;
      const unstarted = thread.state === "starting" && threads.includes(thread);
      if (unstarted || (cycle.endless && outdated.plugins.includes(receivesBy))) cycle.ask("its plugin was changed");
    }
    for (const thread of threads) thread.retire();
  }

  /** Answers whether it still has a runner to look after. */
  look(now: number): boolean {
    for (const [{ forcedAt = now }, thread] of this.#threads) if (now - forcedAt > PROGRAM_GONE_WITHIN) thread.end();
    for (const thread of this.pool.threads()) {
      thread.enforce(now);
      if (thread.free && now - thread.since > IDLE_BEFORE_END) thread.retire();
    }
    this.pool.enforce(now);
    if (this.pool.threads().length > 0) return true;
    void this.pool.killAll("asked");
    return false;
  }
}
