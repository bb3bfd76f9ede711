import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { makeCluster } from "./cluster.ts";

const tasks = [];
let [cluster, nodes] = [];

beforeAll(async () => {
  cluster = await makeCluster((task) => tasks.push(task));
  nodes = [await cluster.start("a", { types: "background,a" }), await cluster.start("b", { types: "background,b" })];
  for (const name of ["a", "b"]) await nodes[0].put(`/queues/on-${name}`, { nodeType: name });
});
afterAll(async () => {
  for (const task of tasks.reverse()) await task();
});

async function define(name, spec) {
  await nodes[0].put(`/flows/${name}`, spec);
  await eventually(() => nodes[1].get(`/flows/${name}`));
}

const startAround = (name, count, bodyOf = (_n) => ({})) =>
  Promise.all(Array.from({ length: count }, (_, n) => nodes[n % 2].post(`/flows/${name}/runs`, bodyOf(n))));
const ended = ({ id }) => nodes[0].get(`/runs/${id}?wait=90s`);
const sorted = (numbers) => numbers.toSorted((a, b) => a - b);
const upTo = (count) => Array.from({ length: count }, (_, n) => n + 1);
const joinsOf = async ({ id }) => (await nodes[0].get(`/jobs?run=${id}&activity=core.echo`)).items;

const across = (activity, more = {}) => ({
  a: { activity, input: {}, queue: "on-a", ...more },
  b: { activity, input: {}, queue: "on-b", ...more },
  join: { activity: "core.echo", after: ["a", "b"], input: "=[steps.a.output.node, steps.b.output.node]" },
});

test("starts on two nodes at once neither share nor skip a batch or a revision", async () => {
  await define("numbered", { steps: { one: { activity: "core.echo" } } });
  const started = await startAround("numbered", 60, (n) => ({ batch: n % 3 === 0 ? "new" : { key: "monday" } }));
  const [fresh, keyed] = [0, 1].map((side) => started.filter((_, n) => Math.sign(n % 3) === side));
  expect(new Set(keyed.map(({ batchId }) => batchId)).size).toBe(1);
  expect(sorted(keyed.map(({ revisionId }) => revisionId))).toEqual(upTo(40));
  expect(sorted([...fresh, keyed[0]].map(({ batchId }) => batchId))).toEqual(upTo(21));
});

test("a join fires once, whichever node finishes last", async () => {
  await define("racing", { steps: across("lab.work", { forEach: "=[1..3]", concurrency: 2 }) });
  for (const started of await startAround("racing", 40)) {
    expect((await ended(started)).state).toBe("succeeded");
    expect(await joinsOf(started)).toMatchObject([{ output: [..."aaabbb"], attempts: 1 }]);
  }
}, 180_000);

test("the steps of a run that a rule has started run on the rule's type of node", async () => {
  await define("placed", { steps: { each: { activity: "lab.work", input: { ms: 20 }, forEach: "=[1..20]" } } });
  const schedule = { type: "cron", expression: "0 0 1 1 *" };
  await nodes[0].put("/rules/placed", { schedule, nodeType: "b", task: { flow: "placed" } });
  await nodes[0].post("/rules/placed/run");
  const [job] = (await nodes[0].get("/jobs?rule=placed")).items;
  expect((await nodes[0].reach(job.id, "succeeded")).output.each).toEqual(Array(20).fill({ node: "b" }));
});

test("a cancel reaches steps that both nodes are finishing, and resume loses and repeats none", async () => {
  const each = { activity: "core.echo", input: "=item", forEach: "=[1..3000]", concurrency: 50 };
  await define("busy", { steps: { each } });
  const [{ id }] = await startAround("busy", 1);
  await eventually(async () =>
    expect((await nodes[1].get(`/runs/${id}`)).steps.each.counts?.succeeded).toBeGreaterThan(0),
  );
  expect((await nodes[1].post(`/runs/${id}/cancel`)).state).toBe("cancelled");
  await eventually(async () => expect((await nodes[1].get(`/runs/${id}`)).steps.each.counts.active).toBe(0));
  await nodes[0].post(`/runs/${id}/resume`);
  expect((await ended({ id })).steps.each.output).toEqual(upTo(3000));
  expect(await cluster.sql("select 1 from millrace.job_origins where kind = 'run' and name = $1", [id])).toHaveLength(
    3001,
  );
}, 180_000);

test("a run goes on when a node is killed with its last step", async () => {
  await define("killed", { steps: across("lab.hold") });
  const [started] = await startAround("killed", 1);
  await cluster.traced({ event: "tick", node: "b" });
  cluster.openGate("a");
  await eventually(async () => expect((await nodes[0].get(`/runs/${started.id}`)).steps.a.state).toBe("succeeded"));
  await nodes[1].stop("SIGKILL");
  await nodes[0].put("/queues/on-b", { nodeType: "a" });
  expect((await ended(started)).state).toBe("succeeded");
  expect(await joinsOf(started)).toMatchObject([{ output: ["a", "a"] }]);
}, 180_000);
