import { expect, test } from "vitest";
import { holds } from "../e2e/files/inbox.ts";
import { eventually } from "../support/client.ts";
import { startNode } from "../support/node.ts";
import { makeProject, writeFiles } from "../support/project.ts";
import { makeCluster, TOKEN } from "./cluster.ts";

test("each node's own files run there, and those that both see run once", async ({ onTestFinished: cleanUp }) => {
  const cluster = await makeCluster(cleanUp);
  const a = await cluster.start("a");
  const env = { MILLRACE_DATABASE: cluster.databaseUrl, MILLRACE_TOKEN: TOKEN };
  const b = await startNode({ cleanUp, env, args: ["--node-name", "b"] });
  const [common, shared] = [makeProject({}, cleanUp), makeProject({}, cleanUp)];
  const rule = (directory, more = {}) => ({
    schedule: { type: "continuous", every: "200ms" },
    task: { activity: "core.echo" },
    files: { paths: [{ directory, pattern: "(?<n>.*)" }], group: true, settle: "50ms", ...more },
  });
  await a.put("/rules/own", rule("inbox", { after: { delete: true } }));
  await a.put("/rules/common", rule(common));
  await a.put("/rules/shared", rule(shared, { shared: true, after: { delete: true } }));
  const jobsOf = (name, count) =>
    eventually(async () => {
      const { items } = await a.get(`/jobs?rule=${name}&state=succeeded&limit=1000`);
      expect(items).toHaveLength(count);
      return items;
    });

  for (let round = 1; round <= 6; round++) {
    writeFiles(a.folder, { [`inbox/a${round}`]: "x" });
    writeFiles(b.folder, { [`inbox/b${round}`]: "x" });
    for (const folder of [common, shared]) writeFiles(folder, { [`${round}x`]: "x", [`${round}y`]: "y" });
    await jobsOf("own", 2 * round);
  }
  for (const { node, output } of await jobsOf("own", 12)) expect(output.n[0]).toBe(node);
  for (const folder of [`${a.folder}/inbox`, `${b.folder}/inbox`, shared]) await holds(folder, []);
  for (const name of ["common", "shared"])
    expect(new Set((await jobsOf(name, 12)).map(({ output }) => output.n)).size).toBe(12);
  expect((await a.get("/jobs?activity=core.echo&limit=1000")).items).toHaveLength(36);
});
