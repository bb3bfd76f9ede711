import { expect, test } from "vitest";
import { expectUnbroken, historyOf, historyOnce, jobsOf, never } from "../e2e/rules/shift.ts";
import { eventually } from "../support/client.ts";
import { makeCluster } from "./cluster.ts";

const work = { activity: "lab.work", input: {} };

test("with three nodes, restarts and kill -9, each occurrence fires once", async ({ onTestFinished }) => {
  const cluster = await makeCluster(onTestFinished);
  const nodes = [await cluster.start("a"), await cluster.start("b"), await cluster.start("c")];
  const schedule = { type: "daily", from: "00:00", repeat: "500ms" };
  const names = ["allow", "queue", "skip", "replace"];
  for (const overlap of names) await nodes[0].put(`/rules/${overlap}`, { schedule, overlap, task: work });
  const firesOn = async (node) => {
    const since = new Date().toISOString();
    await historyOnce(node, "allow", (all) =>
      expect(all.filter(({ dueAt }) => dueAt > since).length).toBeGreaterThan(1),
    );
  };

  for (const [at, signal] of ["SIGKILL", "SIGTERM", "SIGKILL"].entries()) {
    await nodes[at].stop(signal);
    await firesOn(nodes[(at + 1) % 3]);
    nodes[at] = await cluster.start(nodes[at].name);
  }
  expect((await historyOf(nodes[0], "allow")).filter(({ reason }) => reason !== null)).toEqual([]);

  await Promise.all(nodes.map((node) => node.stop("SIGKILL")));
  const [last] = await Promise.all(["a", "b", "c"].map((name) => cluster.startAtOnce(name)));
  await firesOn(last);
  for (const name of names) {
    await last.post(`/rules/${name}/disable`);
    await eventually(async () => {
      const history = await historyOf(last, name);
      expectUnbroken(history, 500);
      expect((await jobsOf(last, name)).map(({ id }) => id).sort()).toEqual(
        history.flatMap(({ jobIds }) => jobIds).sort(),
      );
    });
  }
});

test("a rule's node type overrides its queue's, and runsOn: all pins a job to each live node of it", async ({
  onTestFinished,
}) => {
  const rule = { kind: "rule", name: "boot", spec: { schedule: { type: "startup" }, nodeType: "print", task: work } };
  const cluster = await makeCluster(onTestFinished, { files: { "definitions/boot.yaml": JSON.stringify(rule) } });
  const a = await cluster.start("a", { types: "background" });
  const [, c] = [await cluster.start("b", { types: "print" }), await cluster.start("c", { types: "print" })];
  const ranOn = (ids) =>
    Promise.all(ids.map(async (id) => (await a.reach(id, "succeeded")).output.node)).then((all) => all.sort());

  await a.put("/rules/one", { ...never, nodeType: "print", task: work });
  expect((await ranOn((await a.post("/rules/one/run")).jobIds)).join()).toMatch(/^[bc]$/);
  await a.put("/rules/all", {
    schedule: { type: "continuous", every: "1h" },
    nodeType: "print",
    runsOn: "all",
    task: work,
  });
  const [{ jobIds, dueAt }] = await historyOnce(a, "all", (all) => expect(all).toHaveLength(1));
  expect(await ranOn(jobIds)).toEqual(["b", "c"]);
  expect(Date.parse((await a.get("/rules/all")).status.lastSuccess.dueAt)).toBe(Date.parse(dueAt));
  const boots = await historyOnce(a, "boot", (all) => expect(all).toHaveLength(2));
  expect(await ranOn(boots.map(({ jobId }) => jobId))).toEqual(["b", "c"]);

  await c.stop();
  expect(await ranOn((await a.post("/rules/all/run")).jobIds)).toEqual(["b"]);
});
