/** What the pool looked like over the last period. Shares run from 0 to 1; those of CPU are of all the cores. */
export interface PoolReading {
  size: number;
  min: number;
  max: number;
  cores: number;
  busy: number;
  /** Threads that are still starting, or were during the period: their work of loading says nothing about the jobs. */
  starting: number;
  /** Threads that have had nothing to do for `IDLE_BEFORE_SHRINK`. */
  longIdle: number;
  /** How many more threads the waiting jobs could use, within their queues' limits. */
  wanted: number;
  /** Those of them for queues that have none at all, or fewer than their minimum. */
  owed: number;
  /** The share of the period in which jobs waited and no thread was free. */
  saturated: number;
  /** Milliseconds for which that has been so without any thread becoming free. */
  stalled: number;
  /** By the node and its runners. */
  ownCpu: number;
  /** By anything on the machine. */
  machineCpu: number;
}

export const IDLE_BEFORE_SHRINK = 10_000;
const SATURATED = 0.75;
const CPU_CEILING = 0.9;
/** Up to this share the node grows even on a machine that others keep busy: threads that wait cost those others nothing. */
const OWN_CPU_FLOOR = 0.3;
const FASTEST_GROWTH = 8;

/** How many threads the node should have now. */
export function poolSize(reading: PoolReading): number {
  const { size, min, max, busy, owed, stalled, wanted, longIdle } = reading;
  const growing = wanted > 0 && reading.saturated >= SATURATED;
  const next = growing ? Math.max(size, Math.min(max, size + Math.min(wanted, growth(reading)))) : size - longIdle;
  // While threads come free, the next goes to a queue that has none. When none does, that queue gets a new one.
  return Math.max(next, min, stalled >= 200 ? busy + owed : 0);
}

function growth({ size, cores, starting, stalled, ownCpu, machineCpu }: PoolReading): number {
  if (starting > 0) return 0;
  const room = Math.max(CPU_CEILING - machineCpu, OWN_CPU_FLOOR - ownCpu);
  const affordable = Math.floor((room * size) / Math.max(ownCpu, 0.001));
  // One thread for each core helps, unless the node's own work fills them already. One more lets short jobs pass long
  // ones that have taken all the cores.
  const coreToSpare = (1 - ownCpu) * cores >= 0.6;
  const certain = stalled >= 1000 ? cores + 1 - size : coreToSpare ? cores - size : 0;
  return Math.max(0, certain, Math.min(affordable, size * (FASTEST_GROWTH - 1)));
}
