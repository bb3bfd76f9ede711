import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { startNode } from "../../support/node.ts";
import { writeFiles } from "../../support/project.ts";
import { echo, expectUnbroken, historyOf, historyOnce, jobsOf, often } from "./shift.ts";

const document = (name, spec) => `---\n${JSON.stringify({ kind: "rule", name, spec: { task: echo, ...spec } })}\n`;
const allDay = { type: "daily", from: "00:00", repeat: "250ms" };

function definitions(group) {
  const byPolicy = ["run-now", "ignore", "run-all"].map((overdue) =>
    document(overdue, { schedule: allDay, overdue, overlap: "allow", group }),
  );
  return [
    ...byPolicy,
    document("steady", { schedule: often, overdue: "run-all", overlap: "allow" }),
    document("third-day", { schedule: { type: "daily", interval: 3, from: "08:00" }, group }),
    document("at-start", { schedule: { type: "startup" } }),
    document("elsewhere", { schedule: { type: "startup" }, nodeType: "gpu" }),
  ].join("");
}

test("after kill -9 and an edit of the files, each moment is accounted for as its rule's `overdue` says", async () => {
  const args = ["--node-types", "background"];
  const first = await startNode({ files: { "definitions/rules.yaml": definitions("before") }, args });
  await historyOnce(first, "run-all", (all) => expect(all[0].jobState).toBe("succeeded"));
  const { validFrom } = (await first.get("/rules/third-day")).status;
  await first.stop("SIGKILL");
  await setTimeout(1000);
  writeFiles(first.folder, { "definitions/rules.yaml": definitions("after") });
  const node = await startNode({ folder: first.folder, args });
  const restartedAt = new Date().toISOString();

  const settled = async (name, every) => {
    await historyOnce(node, name, (all) => expect(all.at(-1).dueAt > restartedAt).toBe(true));
    const history = await historyOnce(node, name, (all) => expectUnbroken(all, every));
    return history.filter(({ reason }) => reason === "overdue");
  };
  const missed = { outcome: "missed", count: expect.toSatisfy((count) => count >= 3) };
  expect(await settled("run-now", 250)).toMatchObject([missed, { outcome: "started" }]);
  expect(await settled("ignore", 250)).toMatchObject([missed]);
  expect(await settled("steady", 200)).toMatchObject([missed]);

  const late = await settled("run-all", 250);
  expect(late.length).toBeGreaterThan(3);
  const jobs = await Promise.all(late.map(({ jobId }) => node.reach(jobId, "succeeded")));
  for (const [at, job] of jobs.slice(1).entries()) expect(job.createdAt >= jobs[at].endedAt).toBe(true);

  expect((await node.get("/rules/third-day")).status.validFrom).toBe(validFrom);
  expect((await historyOf(node, "at-start")).map(({ reason }) => reason)).toEqual(["startup", "startup"]);
  expect(await jobsOf(node, "elsewhere")).toEqual([]);
  expect((await node.get("/rules/elsewhere/why")).reason).toBe("no-node");
  expect(node.printed.stdout).not.toContain('"level":"error"');
});
