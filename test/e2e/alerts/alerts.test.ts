import { afterAll, expect, test } from "vitest";
import { connect, eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { startPartner } from "../../support/partner.ts";
import { millrace } from "../../support/runtime.ts";
import { startSmtp } from "../../support/smtp-server.ts";
import { newToken } from "../../support/visitor.ts";
import { files, newQueue } from "../api/trial.ts";
import { runCycle } from "../services/project.ts";

const SITE = "https://millrace.example.com";
const node = await shareNode(afterAll, { files, args: ["--node-name", "n1", "--public-url", SITE] });
const { host, port, received } = await startSmtp({ cleanUp: afterAll });
const cli = (...words) => millrace(words, { cwd: node.folder });
const set = (alerts, more = {}) =>
  node.put("/settings", { smtp: { host, port }, alerts: { lowDisk: "0%", ...alerts }, ...more });
const alertsAre = (query, expected) =>
  eventually(async () => {
    const { items } = await node.get(`/alerts?${query}`);
    expect(items).toMatchObject(expected);
    return items;
  });

test("broken jobs are one alert, sent once by mail and webhook with a link, and followed by a note on recovery", async () => {
  const { url: webhook, requests } = await startPartner((_request, number) => ({ status: number === 1 ? 503 : 204 }));
  await set({});
  await node.post("/jobs/batch", {
    jobs: Array(30).fill({ activity: "trial.fail", input: { message: "private matter" } }),
  });
  const [alert] = await alertsAre("", [{ kind: "jobs-broken", state: "open", count: 30, sentAt: null }]);
  expect(await node.get("/alerts/summary")).toMatchObject({ open: 1, kinds: { "jobs-broken": 1 }, recipients: false });
  const viewer = connect(node.url, (await newToken(node, "viewer")).token);
  expect(await viewer.get(`/alerts/${alert.id}`)).toEqual({ ...alert, message: null, withheld: true });
  expect((await cli("alerts")).stdout).toMatch(/open .* Broken jobs of trial.fail: 30 +#\d+: private matter/);

  await set({ to: ["ops@example.com", "Ann <ann@example.com>"], webhook }, { language: "cs" });
  await eventually(() => expect(received).toHaveLength(1));
  await node.post("/jobs/cancel", { state: "broken" });
  await eventually(() => expect([received.length, requests.length]).toEqual([2, 3]));
  const url = `${SITE}/#/jobs?state=broken&queue=standard&activity=trial.fail`;
  expect(received).toMatchObject([
    {
      subject: "[Millrace] Selhané úlohy trial.fail: 30",
      recipients: ["ops@example.com", "ann@example.com"],
      text: expect.stringContaining(url),
    },
    { subject: "[Millrace] Vyřešeno: Selhané úlohy trial.fail" },
  ]);
  const calls = requests.map(({ body }) => JSON.parse(body));
  expect(calls[1]).toEqual(calls[0]);
  expect(calls.slice(1)).toMatchObject([
    { alerts: [{ id: alert.id, url }], recovered: [] },
    { alerts: [], recovered: [{ id: alert.id, state: "resolved" }] },
  ]);
});

test("low disk space is an alert, which can be dismissed, and recovers", async () => {
  await set({ lowDisk: "100%" });
  const [{ id }] = await alertsAre("kind=disk-low", [{ state: "open", title: "The node n1 is low on disk space" }]);
  expect((await cli("alerts", "dismiss", id)).stdout).toBe(`Alert ${id} is dismissed.\n`);
  expect((await node.request("POST", `/alerts/${id}/dismiss`)).status).toBe(409);
  await set({});
  await alertsAre("kind=disk-low", [{ id, state: "resolved" }]);
});

test("a job and a flow that miss their deadlines are alerts until they succeed, and a rule that is overdue is one", async () => {
  const queue = await newQueue(node, { enabled: false });
  await node.put("/flows/late", { deadline: "1ms", steps: { one: { activity: "core.echo", queue } } });
  await node.put("/rules/rare", {
    schedule: { type: "continuous", every: "300d" },
    expectSuccessEvery: "1s",
    task: { activity: "core.echo", queue },
  });
  const run = await node.post("/flows/late/runs");
  const id = await node.enqueue("core.echo", {}, { queue, deadline: "2001-01-01T01:00+01:00" });
  const inTime = await node.run("core.echo", {}, { delay: "1ms", deadline: "1h" });
  expect((await node.get(`/jobs/${id}`)).deadline).toBe("2001-01-01T00:00:00.000Z");
  expect(Date.parse(inTime.deadline) - Date.parse(inTime.runAt)).toBeCloseTo(3_600_000, -5);
  expect((await node.request("POST", "/jobs", { activity: "core.echo", deadline: "soon" })).status).toBe(422);

  const missed = await alertsAre("kind=deadline-missed", Array(2).fill({ state: "open" }));
  expect(missed.map(({ subject, link }) => `${subject} ${link}`).sort()).toEqual([
    `core.echo #/jobs/${id}`,
    `late #/jobs/${run.id}`,
  ]);
  await alertsAre("kind=success-overdue", [{ state: "open", link: "#/rules/rare" }]);
  await node.post("/rules/rare/disable");
  await node.post(`/queues/${queue}/resume`);
  await alertsAre("state=open", []);
});

test("the watchdog reports an unfinished job once, and a service that keeps failing", async () => {
  await set({ unfinishedAfter: "1s" });
  const id = await node.enqueue("core.echo", {}, { queue: await newQueue(node, { enabled: false }) });
  await node.put("/services/sync", { activity: "trial.fail", input: { message: "login refused" }, every: "1h" });
  for (let cycle = 0; cycle < 3; cycle++) await runCycle(node, "sync");
  const round = async () => {
    await runCycle(node, "watchdog");
    return (await node.get("/alerts?kind=jobs-unfinished")).items;
  };
  await eventually(async () => expect(await round()).toHaveLength(1));
  expect(await round()).toMatchObject([{ count: 1, link: `#/jobs/${id}` }]);
  await alertsAre("kind=service-failing", [
    { state: "open", subject: "sync", message: expect.stringContaining("login refused") },
  ]);
  await node.post("/services/sync/stop");
  await node.post(`/jobs/${id}/cancel`);
  await alertsAre("state=open", []);
});
