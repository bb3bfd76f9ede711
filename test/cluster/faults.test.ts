import { expect, test } from "vitest";
import { violations } from "./faults/check.ts";
import { runWithFaults } from "./faults/run.ts";
import { buildUnfenced } from "./faults/unfenced.ts";

const seed = Number(process.env.FAULT_SEED ?? 1);
const jobs = Number(process.env.FAULT_JOBS ?? 3000);
const timeout = 400_000 + jobs * 20;

test.concurrent(`${jobs} jobs each end once, with their children and in their keys' order, through faults of seed ${seed}`, {
  timeout,
}, async ({ onTestFinished }) => {
  const evidence = await runWithFaults(onTestFinished, { seed, jobs });
  const runs = evidence.trace.filter(({ event }) => event === "start").length;
  console.log(`${evidence.jobs.length} jobs in ${runs} runs, through: ${evidence.struck.join(", ")}`);

  expect(violations(evidence).slice(0, 20)).toEqual([]);
  expect(evidence.accepted).toHaveLength(jobs);
  expect(runs).toBeGreaterThan(evidence.jobs.length);
  expect(evidence.logs.filter((line) => /"level":"error".*"msg":"(could not|a request failed)/.test(line))).toEqual([]);
});

test.concurrent("the check fails when fencing is taken out", { timeout }, async ({ onTestFinished }) => {
  const bin = buildUnfenced(onTestFinished);
  const evidence = await runWithFaults(onTestFinished, { seed, jobs: 600, only: ["freeze past the lease"], bin });
  const found = violations(evidence);
  console.log(`Without fencing: ${found.length} violations, such as "${found[0]}"`);
  expect(found).toContainEqual(expect.stringMatching(/^one outcome/));
});

test("the check notices a lost, doubled or unended job, a wrong child, and a key's jobs that overlap", () => {
  const job = (id, input) => ({ id, stage: "succeeded", input, output: { run: `run ${id}`, node: "a" } });
  const [first, second] = [job("1", { number: 1, children: 1 }), job("2", { number: 2, children: 0 })];
  const child = job("3", { parent: "1", run: "run 1", place: 0 });
  const brokenWith = (jobs, steps = "start 1,end 1,start 2,end 2,start 3,end 3,start 4,end 4") =>
    violations({
      accepted: [first, second].map(({ id, input }) => ({ id, input, lockKey: "k" })),
      frozenRunners: new Set(),
      jobs,
      outcomes: jobs.map(({ id, output }) => ({ job: id, was: "claimed", holder: "a", output })),
      trace: steps
        .split(",")
        .map((step) => step.split(" "))
        .map(([event, id], place) => ({ event, id, run: `run ${id}`, place })),
    }).map((sentence) => sentence.split(":")[0]);

  expect(brokenWith([first, second, child])).toEqual([]);
  expect(brokenWith([first, child])).toEqual(["accepted"]);
  expect(brokenWith([first, second, child, job("4", second.input)])).toEqual(["accepted"]);
  expect(brokenWith([first, { ...second, stage: "claimed" }, child])).toEqual(["ended"]);
  expect(brokenWith([first, second])).toEqual(["children"]);
  expect(brokenWith([first, second, child, job("4", child.input)])).toEqual(["children"]);
  expect(brokenWith([first, second, child], "start 1,start 2,end 1,end 2,start 3,end 3")).toEqual(["order"]);
});
