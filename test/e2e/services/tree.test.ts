import { afterAll, expect, test } from "vitest";
import { connect, eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { millrace } from "../../support/runtime.ts";
import { refusal } from "../api/trial.ts";
import { open } from "../runner/probe.ts";
import { act, cyclesOf, runCycle, servicesProject, shows, statusOf } from "./project.ts";

const definitions = `
{kind: service, name: leaf, spec: {parent: branch, launcher: family.sh}}
---
{kind: service, name: twig, spec: {parent: branch, launcher: family.sh}}
---
{kind: service, name: branch, spec: {parent: trunk, activity: core.echo, input: private, every: 1d}}
---
{kind: service, name: trunk, spec: {activity: duty.stay, title: Trunk}}`;
const folder = servicesProject(afterAll, { "definitions/tree.yaml": definitions });
const node = await shareNode(afterAll, { folder });
const put = (sid, spec) => node.request("PUT", `/services/${sid}`, spec);
const cli = (...words) => millrace(["services", ...words], { cwd: folder });
const names = async (query) => (await node.get(`/services${query}`)).items.map(({ name }) => name);

test("a file may name a child before its parent, and the tree is listed by parent", async () => {
  expect(await names("?parent=branch")).toEqual(["twig", "leaf"]);
  expect(await names("?parent=MASTER")).toEqual(
    expect.arrayContaining(["trunk", "KILLER", "LogRotate", "generalMain"]),
  );
  refusal(await node.request("GET", "/services?parent=brunch"), 422, "parent");
  expect((await cli()).stdout).toMatch(/^ {2}trunk .*\n {4}branch .*\n {6}leaf .*\n {6}twig /m);
});

test("a continuous service is one running job, in a runner apart, and uses none of the jobs' threads", async () => {
  const status = await shows(node, "trunk", { state: "running", text: "on duty ", title: "Trunk" });
  expect(status).toMatchObject({ node: expect.any(String), thread: expect.any(Number), nextRun: null });
  expect(status.actions).toEqual(["stop", "disable", "edit"]);
  const job = await node.reach(status.job, "running");
  expect(job).toMatchObject({ queue: "system", origin: { service: "trunk" } });
  expect(Date.parse(job.startedAt)).toBeGreaterThan(Date.parse(job.createdAt) - 1000);
  expect((await node.get("/nodes")).items).toMatchObject([{ busyThreads: 0 }]);
  expect([node.pid, null]).not.toContain(status.pid);
  expect((await node.get("/jobs?queue=standard")).items).toEqual([]);
});

test("lists, counts and bulk changes can leave out the services' cycles", async () => {
  const id = await node.enqueue("core.echo", {}, { delay: "1d" });
  const except = { exceptQueue: "system" };
  expect((await node.get("/jobs?exceptQueue=system")).items).toMatchObject([{ id }]);
  expect((await node.get("/jobs?exceptQueue=system&service=trunk")).items).toEqual([]);
  expect((await node.get("/job-counts?exceptQueue=system")).counts).toMatchObject({ scheduled: 1, running: 0 });
  expect((await node.get("/job-counts")).counts.running).toBeGreaterThan(0);
  expect(await node.post("/deferred/count", { action: "cancel", filter: { state: "running", ...except } })).toEqual({
    count: 0,
  });
  expect(await node.post("/jobs/cancel", { state: "running", ...except })).toEqual({ count: 0 });
  expect(await node.post("/jobs/cancel", { state: "scheduled", ...except })).toEqual({ count: 1 });
  await node.request("DELETE", `/jobs/${id}`);
});

test("stopping a parent stops its subtree, and resuming it gives each child its own state back", async () => {
  await act(node, "twig", "stop");
  await shows(node, "leaf", "running");
  expect((await cli("stop", "trunk", "--wait")).stdout).toBe("Service trunk is stopped.\n");
  for (const sid of ["branch", "leaf"])
    expect(await statusOf(node, sid)).toMatchObject({ state: "stopped", stoppedBy: "trunk" });
  expect((await cyclesOf(node, "trunk"))[0]).toMatchObject({ state: "succeeded", output: "relieved" });
  expect(refusal(await node.request("POST", "/services/leaf/run"), 409)).toContain('below "trunk"');

  await act(node, "trunk", "resume");
  await shows(node, "leaf", "running");
  expect(await statusOf(node, "twig")).toMatchObject({ state: "stopped", stoppedBy: "twig" });
  await act(node, "twig", "run");
  await shows(node, "twig", "running");
});

test("a service with an interval runs again after each pause, and keeps its newest cycles", async () => {
  await put("often", { activity: "core.echo", input: "=1 + 1", every: "100ms" });
  const first = await eventually(async () => (await cyclesOf(node, "often")).at(-1).id);
  await eventually(async () => refusal(await node.request("GET", `/jobs/${first}`), 404));
  await act(node, "often", "stop");
  await shows(node, "often", "stopped");
  const cycles = (await cyclesOf(node, "often")).slice(1);
  expect(cycles.length).toBeLessThanOrEqual(20);
  for (const [index, later] of cycles.slice(0, -1).entries()) {
    expect(later).toMatchObject({ state: "succeeded", output: 2 });
    expect(Date.parse(later.createdAt) - Date.parse(cycles[index + 1].endedAt)).toBeGreaterThanOrEqual(95);
  }
  await node.request("DELETE", "/services/often");
  await eventually(async () => expect(await cyclesOf(node, "often")).toEqual([]));
});

test("outside its window a service waits for it, unless it is told to run", async () => {
  const day = new Date(Date.now() + 3 * 86_400_000);
  const weekday = day.toLocaleDateString("en", { weekday: "short", timeZone: "UTC" }).toLowerCase();
  const window = { [weekday]: { from: "09:30", to: "12:00" } };
  const { status } = (await put("office", { activity: "core.echo", every: "1s", window, timeZone: "Asia/Tokyo" })).body;
  const nextRun = `${day.toISOString().slice(0, 10)}T00:30:00.000Z`;
  expect(status).toMatchObject({ state: "waiting-to-run", lastRun: null, nextRun });
  expect((await runCycle(node, "office")).state).toBe("succeeded");
  await shows(node, "office", { state: "waiting-to-run", nextRun });
});

test("a continuous service starts anew when its work is edited, and stops when its window closes", async () => {
  await put("shift", { activity: "duty.stay", input: { as: "one" } });
  await shows(node, "shift", { text: "on duty one" });
  await put("shift", { activity: "duty.stay", input: { as: "two" } });
  await shows(node, "shift", { text: "on duty two" });
  const weekday = new Date(Date.now() + 3 * 86_400_000).toUTCString().slice(0, 3).toLowerCase();
  await put("shift", { activity: "duty.stay", input: { as: "two" }, window: { [weekday]: {} } });
  await shows(node, "shift", { state: "waiting-to-run", failures: 0 });
  expect(await cyclesOf(node, "shift")).toHaveLength(2);
});

test("a service that keeps failing backs off and raises an alert, which its recovery ends", async () => {
  const alerts = async () => (await node.get("/alerts")).items.filter(({ subject }) => subject === "unlucky");
  await put("unlucky", { activity: "duty.fail", input: { unless: "luck" }, every: "1h" });
  for (let failures = 1; failures < 5; failures++) {
    await eventually(async () => expect((await statusOf(node, "unlucky")).failures).toBeGreaterThanOrEqual(failures));
    await act(node, "unlucky", "run");
  }
  await eventually(async () =>
    expect(await alerts()).toMatchObject([{ kind: "service-crash-loop", resolvedAt: null }]),
  );
  const { nextRun, lastError } = await shows(node, "unlucky", "waiting-to-run");
  expect(lastError.message).toBe("no luck");
  expect(Date.parse(nextRun) - Date.parse(lastError.at)).toBeGreaterThanOrEqual(8000);

  const [broken] = await cyclesOf(node, "unlucky");
  expect((await node.post(`/jobs/${broken.id}/retry`)).state).toBe("cancelled");
  open(node, "luck");
  await act(node, "unlucky", "run");
  await shows(node, "unlucky", { failures: 0, lastSuccess: expect.any(String) });
  await eventually(async () => expect((await alerts()).filter(({ resolvedAt }) => resolvedAt === null)).toEqual([]));
});

test("a plugin's service is listed as disabled, runs once it is enabled, and has its title in the settings' language", async () => {
  expect(await node.get("/services/duty.sentry")).toMatchObject({
    version: 0,
    status: { state: "disabled", kind: "offered", title: "Sentry", actions: ["enable", "edit"] },
  });
  expect(refusal(await node.request("POST", "/services/duty.sentry/run"), 409)).toContain("disabled");
  await act(node, "duty.sentry", "enable");
  await node.put("/settings", { language: "cs" });
  await shows(node, "duty.sentry", { state: "running", title: "Stráž", kind: "user" });
  expect((await put("duty.sentry", { input: { as: "night" } })).body.spec).toMatchObject({ activity: "duty.stay" });
  await shows(node, "duty.sentry", { text: "on duty night" });
  await act(node, "duty.sentry", "disable");
  await shows(node, "duty.sentry", "disabled");
});

test("system services can be retimed, and not deleted, moved or given other work", async () => {
  const { body } = await put("generalMain", { every: "2h" });
  expect(body.spec).toMatchObject({ every: "2h", parent: "MASTER", title: { sk: "Upratovanie" } });
  for (const sid of ["MASTER", "KILLER"]) {
    expect((await put(sid, (await node.get(`/services/${sid}`)).spec)).body.version).toBe(1);
    refusal(await node.request("DELETE", `/services/${sid}`), 409);
    refusal(await put(sid, { parent: "trunk" }), 422, "parent");
    refusal(await put(sid, { activity: "core.echo" }), 422, "activity");
  }
  expect(refusal(await node.request("DELETE", "/services/branch"), 409)).toContain('"leaf"');
});

test.each([
  [{}, "activity", "or else a launcher"],
  [{ activity: "core.echo", launcher: "say.sh" }, "launcher", "not both"],
  [{ activity: "core.ecko" }, "activity", 'Did you mean "core.echo"'],
  [{ activity: "system.launch" }, "activity", "is unknown"],
  [{ activity: "core.echo", parent: "leaf" }, "parent", "cycle"],
  [{ activity: "core.echo", parent: "trunk" }, "parent", "its own parent"],
  [{ activity: "core.echo", parent: "root" }, "parent", "is unknown"],
  [{ activity: "core.echo", timeZone: "Europe/Prag" }, "timeZone", "Europe/Prague"],
  [{ activity: "core.echo", window: { mon: { from: "8h" } } }, "window.mon.from", "08:00"],
  [{ activity: "core.echo", window: {} }, "window", "must name a day"],
  [{ launcher: "say.sh", input: 1 }, "input", "args"],
])("%j is refused at %s", async (spec, field, words) => {
  expect(refusal(await put("trunk", spec), 422, field)).toContain(words);
});

test("a viewer sees neither a service's input nor what it says", async () => {
  const viewer = connect(node.url, (await node.post("/tokens", { name: "looker", role: "viewer" })).token);
  await shows(node, "trunk", { text: "on duty " });
  expect(JSON.stringify(await viewer.get("/services"))).not.toMatch(/on duty|private|no luck/);
});
