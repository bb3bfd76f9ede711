import { setTimeout } from "node:timers/promises";
import { labPlugin } from "../lab.ts";

const CHILDREN = 2;
const BATCH = 100;
const LOCK_KEYS = 200;

/** Each run of a job has a name of its own, which it writes to the trace, returns, and hands to its children. */
export const workloadPlugin = labPlugin(`
  task: defineActivity({
    async run({ ms, children }, job) {
      const run = crypto.randomUUID();
      trace("start", job, { run });
      if (ms) await setTimeout(ms);
      for (let place = 0; place < (children ?? 0); place++) job.enqueue("lab.task", { parent: job.id, run, place });
      trace("end", job, { run });
      return { run, node };
    },
  }),`);

/** A linear congruential generator: whole numbers below a bound, the same for the same seed. */
export function seeded(seed) {
  let state = seed >>> 0;
  return (bound) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** A fifth of the jobs have a lock key, a tenth have children, and a few are delayed or slow. */
export function planJobs(random, count) {
  return Array.from({ length: count }, (_, number) => {
    const kind = random(100);
    return {
      activity: "lab.task",
      input: { number, ms: random(100) < 3 ? 300 : random(3), children: random(10) === 0 ? CHILDREN : 0 },
      idempotencyKey: `job-${number}`,
      ...(kind < 20 && { lockKey: `key-${random(LOCK_KEYS)}` }),
      ...(kind >= 95 && { delay: `${1 + random(2000)}ms` }),
    };
  });
}

/** A node that was frozen in the middle of a commit holds that batch's keys. */
const saysTryAgain = ({ status, text }) => status === 503 || (status === 409 && text.includes("has not ended"));

/** Sends the jobs in order, as a careful client would: a batch goes to one node after another until one accepts it. */
export async function send(jobs, nodes, accepted, stopped) {
  for (let from = 0, turn = 0; from < jobs.length && !stopped.aborted; turn++) {
    const batch = jobs.slice(from, from + BATCH);
    const answer = await Promise.race([
      nodes[turn % nodes.length].request("POST", "/jobs/batch", { jobs: batch }).catch(() => "no connection"),
      setTimeout(2000, "no answer"),
    ]);
    if (answer.status === 202) {
      accepted.push(...batch.map((job, index) => ({ ...job, id: answer.body.ids[index] })));
      from += BATCH;
    } else if (answer.status && !saysTryAgain(answer)) throw new Error(`a batch was refused: ${answer.text}`);
    else await setTimeout(50);
  }
}
