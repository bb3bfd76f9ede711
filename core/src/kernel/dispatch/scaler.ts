import { cpus } from "node:os";
import { CORES } from "../cores.ts";
import type { Pool } from "../runners/pool.ts";
import type { Usage } from "../runners/runner-process.ts";
import { IDLE_BEFORE_SHRINK, type PoolReading, poolSize } from "./pool-size.ts";

const PERIOD = 100;
/** The most of its own CPU time that the node puts down to one job. */
const NODE_MS_A_JOB = 3;

export interface Demand {
  min: number;
  max: number;
  wanted: number;
  owed: number;
}

interface Period {
  since: number;
  looks: number;
  saturatedLooks: number;
  /** How many jobs the threads had been given. */
  jobs: number;
  nodeCpuMs: number;
  runners: Usage;
  machine: { busy: number; all: number };
}

/** Takes the readings for `poolSize`, and carries out its answer. */
export class Scaler {
  readonly #pool: Pool;
  #size = 0;
  #period: Period | undefined;
  #stalledSince: number | undefined;
  #reportedAt = 0;

  constructor(pool: Pool) {
    this.#pool = pool;
  }

  /** Called whenever a thread gets jobs. */
  progressed(): void {
    this.#stalledSince = undefined;
  }

  look(now: number, { min, max, wanted, owed }: Demand): void {
    const saturated = wanted > 0;
    const shared = this.#pool.threads("shared");
    const starting = shared.filter(({ state }) => state === "starting").length;
    const isLongIdle = ({ free, since }: { free: boolean; since: number }): boolean =>
      free && now - since >= IDLE_BEFORE_SHRINK;
    for (const thread of this.#pool.threads("solo")) if (isLongIdle(thread)) thread.retire();

    this.#stalledSince = saturated && starting === 0 ? (this.#stalledSince ?? now) : undefined;
    // The CPU is measured only while it matters, and anew once the threads that were starting are ready.
    // Periods begin and end with a runner's report: on a busy machine those come late, and none is no sign of rest.
    const runners = this.#pool.usage();
    const report = runners.at === this.#reportedAt ? undefined : runners;
    this.#reportedAt = runners.at;
    if (starting > 0) this.#period = undefined;
    else if (saturated && report) this.#period ??= this.#beginPeriod(now, report);
    const busy = this.#pool.threads().filter(({ jobs }) => jobs.size > 0).length;
    const stalled = now - (this.#stalledSince ?? now);
    this.#size = poolSize({
      ...this.#measure(now, saturated, report),
      size: this.#size,
      min,
      max,
      cores: Math.ceil(CORES),
      busy,
      starting,
      // Each job in a solo runner keeps one of these threads unused, in its stead.
      longIdle: Math.max(0, Math.min(shared.filter(isLongIdle).length, this.#size - busy)),
      wanted,
      owed,
      stalled,
    });
    this.#pool.resize(this.#size);
  }

  #beginPeriod(now: number, runners: Usage): Period {
    const { user, system } = process.cpuUsage();
    const machine = { busy: 0, all: 0 };
    for (const { times } of cpus()) {
      machine.busy += times.user + times.nice + times.sys + times.irq;
      machine.all += times.user + times.nice + times.sys + times.irq + times.idle;
    }
    const jobs = this.#pool.threads().reduce((sum, { jobsEver }) => sum + jobsEver, 0);
    return { since: now, looks: 0, saturatedLooks: 0, jobs, nodeCpuMs: (user + system) / 1000, runners, machine };
  }

  #measure(now: number, saturated: boolean, report?: Usage): Pick<PoolReading, "saturated" | "ownCpu" | "machineCpu"> {
    const period = this.#period;
    if (period) {
      period.looks++;
      period.saturatedLooks += Number(saturated);
    }
    if (!period || !report || now - period.since < PERIOD) return { saturated: 0, ownCpu: 0, machineCpu: 0 };
    const next = this.#beginPeriod(now, report);
    this.#period = saturated ? next : undefined;
    // The rest of what the node does, such as taking in the burst, would not grow with the pool.
    const nodeCpuMs = Math.min(next.nodeCpuMs - period.nodeCpuMs, Math.max(0, next.jobs - period.jobs) * NODE_MS_A_JOB);
    const nodeCores = nodeCpuMs / (now - period.since);
    const runnerCores = (report.cpuMs - period.runners.cpuMs) / Math.max(1, report.at - period.runners.at);
    const ownCpu = (nodeCores + runnerCores) / CORES;
    const machineCpu = (next.machine.busy - period.machine.busy) / Math.max(1, next.machine.all - period.machine.all);
    return { saturated: period.saturatedLooks / period.looks, ownCpu, machineCpu: Math.max(ownCpu, machineCpu) };
  }
}
