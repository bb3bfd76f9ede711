import { setTimeout as sleep } from "node:timers/promises";
import { filesScan } from "./files.js";
import { flowMeasures } from "./flows.js";
import { clock, input } from "./input.js";
import { cpuOf, memoryOf } from "./memory.js";
import { page } from "./page.js";
import { profileMeasures } from "./profiles.js";
import { ruleMeasures } from "./rules.js";
import { soak } from "./soak.js";
import { percentile } from "./statistics.js";

const BATCH = 1000;
const WARM_UP_STARTS = 20;

async function fill(subject, jobs) {
  for (let first = 0; first < jobs; first += BATCH) {
    await subject.addBatch(Array.from({ length: Math.min(BATCH, jobs - first) }, (_, at) => input(first + at)));
  }
}

async function untilSucceeded(subject, jobs) {
  for (;;) {
    const { succeeded, failed } = await subject.counts();
    if (failed > 0) throw new Error(`${failed} jobs failed`);
    if (succeeded >= jobs) return;
    await sleep(10);
  }
}

async function expectStored(subject, accepted) {
  const { all } = await subject.counts();
  if (all < accepted) throw new Error(`${accepted} jobs were accepted, but only ${all} are stored`);
}

async function perSecond(count, work) {
  const start = clock();
  await work();
  return (count * 1000) / (clock() - start);
}

async function singles(subject, seconds) {
  const warmUp = await subject.addSingly(1);
  const timed = await subject.addSingly(seconds);
  if (subject.counts) await expectStored(subject, warmUp.count + timed.count);
  return timed.count / timed.seconds;
}

async function startDelay(subject) {
  const sent = clock();
  const id = await subject.addClocked(input(0));
  // Asking for the result at once would compete with the job's start.
  await sleep(15);
  return (await subject.outputOf(id)) - sent;
}

/** Milliseconds for one round of claiming and finishing ten jobs, in a table of which half has ended and half waits. */
async function claimCost(subject, rows) {
  const [atOnce, timed] = [10, 3000];
  await fill(subject, rows / 2);
  await subject.resume();
  await untilSucceeded(subject, rows / 2);
  await subject.configure({ enabled: false });
  await fill(subject, rows / 2);
  await subject.configure({ concurrency: atOnce });
  await untilSucceeded(subject, rows / 2 + 1000);
  const before = (await subject.counts()).succeeded;
  return (1000 * atOnce) / (await perSecond(timed, () => untilSucceeded(subject, before + timed)));
}

/** Each measure gets a subject that has just started and is paused, and gives one or more of report.js's figures. */
export const measures = {
  ...ruleMeasures,
  ...profileMeasures,
  "files-scan": filesScan,
  ...flowMeasures,
  page,
  soak,
  async drain(subject, { jobs }) {
    await fill(subject, jobs);
    const { succeeded } = await subject.counts();
    if (succeeded > 0) throw new Error(`${succeeded} jobs ran while the queue was paused`);
    await subject.prepare?.();
    const drain = await perSecond(jobs, async () => {
      await subject.resume();
      await untilSucceeded(subject, jobs);
    });
    return { drain };
  },

  async batch(subject, { jobs }) {
    const batch = await perSecond(jobs, () => fill(subject, jobs));
    await expectStored(subject, jobs);
    return { batch };
  },

  async single(subject, { seconds }) {
    return { single: await singles(subject, seconds) };
  },

  async "single-running"(subject, { seconds }) {
    await subject.resume();
    const singleRunning = await singles(subject, seconds);
    if (!subject.counts) return { singleRunning };
    const { succeeded, all } = await subject.counts();
    return { singleRunning, keptUp: (100 * succeeded) / all };
  },

  async latency(subject, { samples }) {
    await subject.resume();
    const delays = [];
    for (let sent = 0; sent < WARM_UP_STARTS + samples; sent++) delays.push(await startDelay(subject));
    const timed = delays.slice(WARM_UP_STARTS);
    return { p50: percentile(timed, 0.5), p99: percentile(timed, 0.99) };
  },

  "claim-small": async (subject) => ({ claimSmall: await claimCost(subject, 10_000) }),
  "claim-large": async (subject) => ({ claimLarge: await claimCost(subject, 1_000_000) }),

  async idle(subject, { idle }) {
    await subject.resume();
    await fill(subject, 1);
    await untilSucceeded(subject, 1);
    await sleep(idle * 1000);
    const memory = memoryOf(subject.pids);
    const [before, began] = [cpuOf(subject.pids), performance.now()];
    await sleep(idle * 1000);
    const idleCpu = (100 * (cpuOf(subject.pids) - before)) / (performance.now() - began);
    return { ...memory, idleCpu, coldStart: await startDelay(subject) };
  },
};
