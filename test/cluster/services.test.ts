import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isAlive } from "../e2e/runner/probe.ts";
import { act, cyclesOf, familyOf, gone, shows, statusOf } from "../e2e/services/project.ts";
import { eventually } from "../support/client.ts";
import { freeze, makeCluster } from "./cluster.ts";

async function twoNodes(cleanUp) {
  const files = { "services/family.sh": '#!/bin/sh\nsleep 1000 & echo "$$ $!"; wait\n' };
  const cluster = await makeCluster(cleanUp, { files });
  chmodSync(join(cluster.folder, "services/family.sh"), 0o755);
  const nodes = { a: await cluster.start("a"), b: await cluster.start("b") };
  await nodes.a.put("/services/family", { launcher: "family.sh" });
  const family = await familyOf(nodes.a, "family");
  const { node } = await statusOf(nodes.a, "family");
  return { cluster, ...nodes, family, host: nodes[node], other: nodes[node === "a" ? "b" : "a"] };
}

test.concurrent("a service moves when its node drains, and when it dies", async ({ onTestFinished }) => {
  const { host, other, family } = await twoNodes(onTestFinished);
  expect((await other.cli("nodes", "drain", host.name)).code).toBe(0);
  await gone(family);
  const moved = await familyOf(other, "family", { node: other.name });

  await host.post(`/nodes/${host.name}/resume`);
  await other.stop("SIGKILL");
  await gone(moved);
  const { job } = await shows(host, "family", { state: "running", node: host.name, failures: 0 }, 60_000);
  await host.reach(job, "running");
  expect((await cyclesOf(host, "family")).map(({ node }) => node)).toEqual([host.name, other.name, host.name]);
});

test.concurrent("a frozen node's launcher has ended before another node starts it", async ({ onTestFinished }) => {
  const { host, other, family } = await twoNodes(onTestFinished);
  const thaw = freeze(onTestFinished, host.pid);
  const { job } = await shows(other, "family", { state: "running", node: other.name }, 60_000);
  expect(family.filter(isAlive)).toEqual([]);
  thaw();
  await other.sees(host.name, "up");
  expect(await statusOf(host, "family")).toMatchObject({ job, node: other.name });
});

test.concurrent("cycles never overlap, keep to their servers, and LogRotate runs on each node", async ({
  onTestFinished,
}) => {
  const { cluster, a, b } = await twoNodes(onTestFinished);
  await a.put("/services/often", { activity: "lab.work", input: { ms: 30 }, every: "100ms" });
  await b.put("/services/pinned", { activity: "lab.work", input: {}, every: "1d", servers: ["c"] });
  await shows(b, "pinned", { state: "not-running", reason: "None of its servers is taking jobs: c." });
  await b.put("/services/pinned", { activity: "lab.work", input: {}, every: "1d", servers: ["c", "a"] });
  await shows(b, "pinned", { state: "waiting-to-run", lastSuccess: expect.any(String) });
  expect(await cyclesOf(b, "pinned")).toMatchObject([{ output: { node: "a" } }]);

  await eventually(async () => expect((await cyclesOf(a, "often")).length).toBeGreaterThan(10));
  const cycles = await cyclesOf(a, "often");
  for (const [index, earlier] of cycles.slice(1).entries())
    expect(earlier.endedAt < cycles[index].createdAt).toBe(true);

  await act(a, "LogRotate", "run");
  const zips = () => readdirSync(join(cluster.folder, "data/logs")).filter((name) => name.endsWith(".zip"));
  await eventually(() => expect(zips().map((name) => name[0])).toEqual(["a", "b"]));
});

test.concurrent("stopping MASTER through one node waits for the jobs of another", async ({ onTestFinished }) => {
  const { cluster, a, b, family } = await twoNodes(onTestFinished);
  await b.post("/nodes/b/drain");
  await b.sees("b", "drained");
  const running = await b.enqueue("lab.hold");
  await b.reach(running, "running");
  await b.post("/nodes/b/resume");

  const stopped = b.cli("services", "stop", "MASTER", "--wait");
  await gone(family);
  await shows(b, "family", "stopped");
  await shows(a, "MASTER", "waiting-to-stop");
  cluster.openGate();
  expect((await stopped).code).toBe(0);
  expect((await b.get(`/jobs/${running}`)).state).toBe("succeeded");
  const held = await a.enqueue("core.echo");
  expect((await b.get(`/jobs/${held}/why`)).reason).toBe("held");
  await act(a, "MASTER", "resume");
  await b.reach(held, "succeeded");
});
