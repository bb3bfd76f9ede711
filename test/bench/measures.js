import { setTimeout as sleep } from "node:timers/promises";
import { expectStored, fill, perSecond, untilSucceeded } from "./backlog.js";
import { drainMeasures } from "./drains.js";
import { filesScan } from "./files.js";
import { flowMeasures } from "./flows.js";
import { clock, input } from "./input.js";
import { reads } from "./large/reads.js";
import { cpuOf, memoryOf } from "./memory.js";
import { page } from "./page.js";
import { poolMeasures } from "./pool.js";
import { profileMeasures } from "./profiles.js";
import { ruleMeasures } from "./rules.js";
import { soak } from "./soak.js";
import { percentile } from "./statistics.js";

const WARM_UP_STARTS = 20;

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

const engineMeasures = {
  ...drainMeasures,
  ...poolMeasures,
  reads,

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

  async start(subject) {
    return { firstStart: subject.readyAfter, start: (await subject.restart()).readyAfter };
  },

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

const featureMeasures = { ...ruleMeasures, ...profileMeasures, "files-scan": filesScan, ...flowMeasures, page, soak };

/**
 * Each measure gets a subject that has just started and is paused, the options and the trial's scope, and gives one or
 * more figures of figures.js. Its `before(scope)`, if it has one, runs before the subject starts.
 */
export const measures = { ...engineMeasures, ...featureMeasures };

export const groups = { engine: Object.keys(engineMeasures), features: Object.keys(featureMeasures) };
