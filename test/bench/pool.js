/** How well the pool is used: by jobs that compute, and by jobs that wait. */
import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { fill, perSecond, timed, untilSucceeded } from "./backlog.js";
import { roundsFor } from "./programs/compute.js";

const CORES = availableParallelism();
const COMPUTE_MS = 5;
/** Five seconds of work for every core. */
const COMPUTING_JOBS = 1000 * CORES;
/** The default of `--max-threads`. */
const MOST_THREADS = Math.max(8, 4 * CORES);
/** Three seconds of work for a full pool, which leaves one that starts empty 0.6 s to grow. */
const BURST = 30 * MOST_THREADS;

let rounds;

async function cpu(subject) {
  // Found once, so that every subject and repeat gets the same work.
  rounds ??= roundsFor(COMPUTE_MS);
  await fill(subject, COMPUTING_JOBS, () => ({ activity: "bench.compute", input: { rounds } }));
  const computing = await perSecond(COMPUTING_JOBS, async () => {
    await subject.resume();
    await untilSucceeded(subject, COMPUTING_JOBS);
  });
  return { computing };
}

async function burstOn(subject, threads) {
  await subject.configure({ threads: { min: threads } });
  while ((await subject.call("GET", "/nodes")).items[0].threads < threads) await sleep(50);
  // A thread is counted while it still loads, and a node that has just started is not yet idle.
  await sleep(1500);
  return timed(async () => {
    await fill(subject, BURST, () => ({ activity: "bench.wait" }));
    await untilSucceeded(subject, BURST);
  });
}

export const poolMeasures = {
  cpu,
  burst: async (subject) => ({ burst: await burstOn(subject, 0) }),
  "burst-held": async (subject) => ({ burstHeld: await burstOn(subject, MOST_THREADS) }),
};
