import { expect, onTestFinished, test } from "vitest";
import { startNode } from "../../support/node.ts";
import { spawnMillrace } from "../../support/runtime.ts";
import { begun, open, probePlugin } from "../runner/probe.ts";
import { act, familyOf, gone, servicesProject, shows, statusOf } from "./project.ts";

test("stopping MASTER lets running jobs end, holds the others across a restart, and is waited for", async () => {
  const folder = servicesProject(onTestFinished, { "plugins/probe.ts": probePlugin });
  const node = await startNode({ folder });
  expect((await node.get("/jobs")).items).toEqual([]);
  await node.put("/services/stubborn", { launcher: "stubborn.sh", killAfter: "200ms" });
  const family = await familyOf(node, "stubborn");
  const running = await node.enqueue("probe.hold", { gate: "gate" });
  await begun(node, "gate");

  const stopping = spawnMillrace(["services", "stop", "MASTER", "--wait"], { cwd: folder });
  onTestFinished(() => void stopping.child.kill());
  await gone(family);
  await shows(node, "KILLER", "stopped");
  const held = await node.enqueue("core.echo");
  expect(await statusOf(node, "MASTER")).toMatchObject({ state: "waiting-to-stop", still: false });
  expect(stopping.child.exitCode).toBeNull();
  open(node, "gate");
  expect(await stopping.ended).toMatchObject({ code: 0, stdout: "Service MASTER is stopped.\n" });
  expect((await node.get(`/jobs/${running}`)).state).toBe("succeeded");
  await node.stop();

  const next = await startNode({ folder });
  await shows(next, "MASTER", "stopped");
  expect((await next.get(`/jobs/${held}/why`)).reason).toBe("held");
  await act(next, "MASTER", "resume");
  await next.reach(held, "succeeded");
  await shows(next, "stubborn", "running");

  await act(next, "MASTER", "disable");
  await shows(next, "MASTER", "disabled");
  expect((await next.run("core.echo")).state).toBe("succeeded");
});
