/** Runs of flows on a real store. The test stands in for the job threads. */
import { createHash } from "node:crypto";
import { sql } from "drizzle-orm";
import { flowOperations } from "../../core/src/features/flows/operations.ts";
import { linkSteps } from "../../core/src/features/flows/step-order.ts";
import { FOR_EACH, RUN, SUB_FLOW } from "../../core/src/features/flows/terms.ts";
import { groupCommit } from "../../core/src/store/group-commit.ts";
import { storeOver } from "../../core/src/store/store.ts";

export const KEEP = 1000;
export const WORK = "p.a";

/** `flows` are steps by flow, the first being the run's. A step has `after`, `flow`, a count of `items`, `concurrency`. */
function planOf(flows) {
  const planned = (activity, input = null) => ({ job: { queue: "q", activity, input: JSON.stringify(input) } });
  const stepsOf = (steps) =>
    linkSteps(Object.fromEntries(Object.entries(steps).map(([name, { after = [] }]) => [name, { after }]))).map(
      (link) => {
        const { flow, items, concurrency } = steps[link.name];
        const work = planned(flow ? SUB_FLOW : WORK);
        return {
          ...link,
          flow,
          concurrency,
          ...(items === undefined ? { own: work } : { own: planned(FOR_EACH, items), each: work }),
        };
      },
    );
  const json = JSON.stringify(Object.fromEntries(Object.entries(flows).map(([name, steps]) => [name, stepsOf(steps)])));
  return { json, hash: createHash("sha256").update(json).digest("hex") };
}

export const stepOf = ({ terms }) => JSON.parse(terms).origin?.step;

function successOf(job) {
  const success = { kind: "succeeded", output: "null" };
  if (job.activity === WORK) return { ...success, output: JSON.stringify(stepOf(job)) };
  if (job.activity === RUN) return { ...success, waits: true };
  const begun = job.activity === SUB_FLOW ? { parameters: "{}" } : { items: Array(Number(job.input)).fill("0") };
  return { ...success, waits: true, effects: { stepBegun: [begun] } };
}

export function runsOn({ database, job, ending }) {
  const store = storeOver(groupCommit(database, () => {}, [flowOperations]).invoke);
  const take = async (limit = 100_000, activities = [WORK, RUN, SUB_FLOW, FOR_EACH]) =>
    (await store.claim({ queue: "q", node: "n", lease: 1, limit, activities })).jobs;
  const failure = { kind: "failed", error: { message: "no" }, retryIn: null, holdKey: true };
  const end = (jobs, fails = (_job) => false) =>
    store.finish(jobs.map((each) => ending(each, fails(each) ? failure : successOf(each))));
  return {
    store,
    take,
    end,
    async start(flows, more = {}) {
      const [flow] = Object.keys(flows);
      const opening = {
        flow,
        version: 1,
        plan: planOf(flows),
        parameters: "{}",
        batch: "new",
        revision: "next",
        keep: KEEP,
      };
      const started = await store.startRun(job({ activity: RUN, watchers: ["flows"] }), { ...opening, ...more });
      return { ...started, id: Number(started.id) };
    },
    /** Runs the jobs that only begin to wait, and gives those that are ready to do work. */
    async work() {
      const takeOwn = () => take(100_000, [RUN, SUB_FLOW, FOR_EACH]);
      for (let own = await takeOwn(); own.length > 0; own = await takeOwn()) await end(own);
      return take();
    },
    async drain(fails = undefined) {
      for (let jobs = await take(); jobs.length > 0; jobs = await take()) await end(jobs, fails);
    },
    rows: (query) => database.read(({ db }) => db.values(sql.raw(query))),
  };
}
