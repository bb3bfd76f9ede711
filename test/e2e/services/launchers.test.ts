import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode, startNode } from "../../support/node.ts";
import { millrace } from "../../support/runtime.ts";
import { refusal } from "../api/trial.ts";
import { isAlive, open } from "../runner/probe.ts";
import { act, cyclesOf, familyOf, gone, linesOf, servicesProject, shows, statusOf } from "./project.ts";

const folder = servicesProject(afterAll, { "services/plain.txt": "", "outside.sh": "" });
const node = await shareNode(afterAll, { folder, env: { MILLRACE_TOKEN: "the-token-that-no-launcher-gets" } });
const put = (sid, spec) => node.request("PUT", `/services/${sid}`, spec);
const succeeded = { lastSuccess: expect.any(String) };

test("a launcher gets its arguments as they are and no token, and its output is the service's log", async () => {
  const args = ["two words", "$(touch made); *", "=1+1"];
  await put("speaker", { launcher: "say.sh", args, every: "1d" });
  await shows(node, "speaker", succeeded);
  expect((await linesOf(node, "speaker")).sort()).toEqual([...args, "token= sid=speaker"].sort());
  const { stdout } = await millrace(["services", "logs", "speaker"], {
    env: { MILLRACE_URL: node.url, MILLRACE_TOKEN: node.token },
  });
  expect(stdout).toMatch(/info {2}two words$/m);
});

test("only an executable file inside services/ can be a launcher", async () => {
  symlinkSync(join(folder, "outside.sh"), join(folder, "services/link.sh"));
  for (const launcher of ["../outside.sh", join(folder, "services/say.sh"), "link.sh", "plain.txt", "say.sh now", "."])
    refusal(await put("refused", { launcher }), 422, "launcher");
  refusal(await put("refused", { launcher: "../outside.sh", servers: ["elsewhere"] }), 422, "launcher");
});

test("the pid is the program's own, and its whole group goes when it is killed, stopped or deleted", async () => {
  await put("family", { launcher: "family.sh" });
  const first = await familyOf(node, "family");
  expect((await statusOf(node, "family")).pid).toBe(first[0]);
  process.kill(first[0], "SIGKILL");
  await gone(first);
  const second = await familyOf(node, "family", {
    lastError: { message: expect.stringContaining("SIGKILL") },
    failures: 1,
    state: "running",
  });
  await act(node, "family", "stop");
  await shows(node, "family", { state: "stopped", pid: null });
  await gone(second);
  await act(node, "family", "resume");
  const third = await familyOf(node, "family");
  await node.request("DELETE", "/services/family");
  await gone(third);
});

test("a launcher that exits with an error leaves no child behind", async () => {
  await put("orphan", { launcher: "orphan.sh" });
  const { lastError } = await shows(node, "orphan", { lastError: { message: expect.stringContaining("exit code 3") } });
  await act(node, "orphan", "disable");
  await gone([Number(/\d+$/.exec(lastError.message)[0])]);
});

test("a flood of output leaves a log of bounded length", async () => {
  await put("flood", { launcher: "flood.sh", every: "1d" });
  await shows(node, "flood", { ...succeeded, text: "last" });
  const [{ id }] = await cyclesOf(node, "flood");
  let lines = 0;
  for (let cursor = ""; cursor !== undefined; ) {
    const { items, next } = await node.get(`/jobs/${id}/logs?limit=1000${cursor}`);
    lines += items.length;
    cursor = next ? `&cursor=${next}` : undefined;
  }
  expect(lines).toBeGreaterThan(9000);
  expect(lines).toBeLessThan(11_100);
});

test("without KILLER services that overstay are only shown as not responding, and with it they are ended", async () => {
  await act(node, "KILLER", "disable");
  const quick = { silentAfter: "200ms", killAfter: "200ms" };
  await put("stubborn", { launcher: "stubborn.sh", killAfter: "200ms" });
  await put("linger", { launcher: "linger.sh", every: "1d", killAfter: "200ms" });
  await put("doze", { activity: "duty.doze", input: { until: "morning" }, ...quick, silentAfter: "1s" });
  await put("spin", { activity: "duty.spin", every: "1d", ...quick });
  const family = await familyOf(node, "stubborn");
  expect((await act(node, "stubborn", "stop")).state).toMatch(/waiting-to-stop|not-responding/);
  for (const sid of ["stubborn", "linger", "doze", "spin"]) await shows(node, sid, "not-responding");
  expect(family.filter(isAlive)).toEqual(family);
  await eventually(async () =>
    expect((await node.get("/alerts")).items).toContainEqual(
      expect.objectContaining({ kind: "service-not-responding", subject: "spin" }),
    ),
  );

  open(node, "morning");
  await shows(node, "doze", { state: "running", text: "awake" });
  await act(node, "doze", "stop");
  await act(node, "KILLER", "enable");
  await shows(node, "stubborn", "stopped");
  await gone(family);
  await shows(node, "linger", { state: "waiting-to-run", failures: 0, ...succeeded });
  await shows(node, "spin", { lastError: { message: expect.stringContaining("no sign of life") } });
  await act(node, "spin", "stop");
  await shows(node, "spin", "stopped");
});

test("a service that kills its runner is the one that is charged", async () => {
  await put("bystander", { activity: "duty.stay" });
  await put("aside", { launcher: "family.sh" });
  await shows(node, "bystander", { text: "on duty " });
  const family = await familyOf(node, "aside");
  await put("crash", { activity: "duty.crash" });
  await shows(node, "crash", { lastError: { message: expect.stringContaining("SIGKILL") } });
  await act(node, "crash", "stop");
  await shows(node, "bystander", { state: "running", text: "on duty ", failures: 0, lastError: null });
  expect(await familyOf(node, "aside")).toEqual(family);
});

test("no launcher outlives a killed node, and after a restart what was stopped is still stopped", async () => {
  const first = await startNode({ folder: servicesProject(onTestFinished) });
  await first.put("/services/stubborn", { launcher: "stubborn.sh" });
  await first.put("/services/resting", { launcher: "family.sh" });
  await act(first, "resting", "stop");
  const family = await familyOf(first, "stubborn");
  await first.stop("SIGKILL");
  await gone(family);

  const second = await startNode({ folder: first.folder, args: ["--grace", "10m"] });
  const again = await familyOf(second, "stubborn", { pid: expect.toSatisfy((pid) => pid && pid !== family[0]) });
  expect((await statusOf(second, "resting")).state).toBe("stopped");
  expect((await second.stop()).code).toBe(0);
  await gone(again);
});
