import { fill, perSecond, untilSucceeded } from "./backlog.js";
import { memoryOf, watchPeak } from "./memory.js";
import { expectSlowCommits, slowSyncs, syncsIn } from "./slow-sync.js";

const LOCK_KEYS = 10_000;
const QUEUES = 100;

/** Fills the paused subject, and gives a function that lets it go and tells its jobs a second. */
async function loaded(subject, jobs, termsOf = undefined) {
  const before = await subject.counts();
  await fill(subject, jobs, termsOf);
  const ran = (await subject.counts()).succeeded - before.succeeded;
  if (ran > 0) throw new Error(`${ran} jobs ran while the queue was paused`);
  await subject.prepare?.();
  return () =>
    perSecond(jobs, async () => {
      await subject.resume();
      await untilSucceeded(subject, before.succeeded + jobs);
    });
}

const rateOf = async (...load) => (await loaded(...load))();

async function drain(subject, { jobs }) {
  const run = await loaded(subject, jobs);
  if (!subject.pids) return { drain: await run() };
  const peak = watchPeak(subject.pids);
  return { drain: await run(), drainRss: peak(), drainPss: memoryOf(subject.pids).pss };
}

async function slowDrain(subject, { jobs }, scope) {
  await expectSlowCommits(subject, scope);
  const run = await loaded(subject, jobs);
  const before = syncsIn(scope);
  return { slowDrain: await run(), slowDrainSyncs: syncsIn(scope) - before };
}
slowDrain.before = slowSyncs;

/** Stopping MASTER holds all the queues, so that one call lets them go, as in the plain drain. */
async function manyQueues({ call, ...subject }, { jobs }) {
  const queueOf = (n) => `queue-${n % QUEUES}`;
  await Promise.all(Array.from({ length: QUEUES }, (_, n) => call("PUT", `/queues/${queueOf(n)}`, {})));
  await call("POST", "/services/MASTER/stop", {});
  const all = {
    ...subject,
    counts: () => subject.countsOf("activity=bench.noop"),
    resume: () => call("POST", "/services/MASTER/resume", {}),
  };
  return { queuesDrain: await rateOf(all, jobs, (n) => ({ queue: queueOf(n) })) };
}

export const drainMeasures = {
  drain,
  "drain-slow-sync": slowDrain,
  "drain-keys": async (subject, { jobs }) => ({
    keysDrain: await rateOf(subject, jobs, (n) => ({ lockKey: `key-${n % LOCK_KEYS}` })),
  }),
  "drain-queues": manyQueues,
  "drain-priorities": async (subject, { jobs }) => ({
    prioritiesDrain: await rateOf(subject, jobs, (n) => ({ priority: (n % 5) - 2 })),
  }),
};
