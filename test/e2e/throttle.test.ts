import { afterAll, afterEach, expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { shareNode, startNode } from "../support/node.ts";
import { writeFiles } from "../support/project.ts";
import { millrace } from "../support/runtime.ts";
import { newToken, newUser, visitor } from "../support/visitor.ts";

const node = await shareNode(afterAll);
await node.put("/queues/slowed", { throttle: "on", timeout: "2s" });
await node.put("/queues/spared", { throttle: "off" });
afterEach(() => node.put("/throttle", { simulate: false }));

const toggle = (simulate, init) => fetch(`${node.url}/dw/rc/v1/throttle?simulate=${simulate}`, init);
const xml = (sets) => `<?xml version="1.0" encoding="ISO-8859-1"?>\n<Configure>${sets}</Configure>`;

test("it has its defaults, and the switch alone does not configure it", async () => {
  const defaults = { limit: 97, duration: 60, durationMultiplier: 10, minDelay: 1000, minMappingDelay: 10 };
  expect(await node.get("/throttle")).toMatchObject({ ...defaults, active: false, profiles: 0, queues: 1 });
  expect(await node.put("/throttle", { simulate: true })).toMatchObject({ active: true, configured: false });
  expect((await node.get("/nodes")).items[0]).toMatchObject({ throttled: true, loadFactor: Number.MAX_SAFE_INTEGER });
  expect((await node.put("/throttle", { ...(await node.get("/throttle")), simulate: false })).active).toBe(false);
  expect((await node.request("PUT", "/throttle", { limt: 5 })).body.detail).toContain('Did you mean "limit"');
});

test("a job waits by its queue and its priority", async () => {
  await node.put("/throttle", { simulate: true, minDelay: 40, onByDefault: false });
  const held = async (options) => (await node.run("core.echo", 1, options)).throttledMs;
  expect(await held({ queue: "slowed", priority: -2 })).toBeGreaterThanOrEqual(200);
  expect(await held({ queue: "slowed", priority: 2 })).toBeGreaterThanOrEqual(40);
  expect(await held({})).toBe(0);
  expect((await node.put("/throttle", { onByDefault: true })).queues).toBe(2);
  expect(await held({})).toBeGreaterThanOrEqual(120);
  expect(await held({ queue: "spared" })).toBe(0);
});

test("a held job outlasts its timeout, shows the time, and goes on as soon as the throttle is off", async () => {
  await node.put("/throttle", { simulate: true, minDelay: 3_600_000 });
  const [id, other] = [
    await node.enqueue("core.echo", 1, { queue: "slowed" }),
    await node.enqueue("core.echo", 2, { queue: "slowed" }),
  ];
  await eventually(async () => expect((await node.get(`/jobs/${id}`)).throttledMs).toBeGreaterThan(2500));
  expect((await node.post(`/jobs/${other}/cancel`)).state).toBe("cancelled");
  await node.put("/throttle", { simulate: false });
  expect(await node.reach(id, "succeeded")).toMatchObject({ attempts: 1, output: 1 });
});

test("real load turns it on with an alert, and calm turns it off", async () => {
  await node.put("/throttle", { limit: 0, duration: 1, durationMultiplier: 1, mailOnThrottle: true });
  await eventually(async () => expect((await node.get("/throttle")).active).toBe(true));
  await eventually(async () => expect((await node.get("/alerts")).items).toMatchObject([{ kind: "throttled" }]));
  await node.put("/throttle", { limit: 100 });
  await eventually(async () => expect((await node.get("/throttle")).active).toBe(false));
});

test("Lobster_data's switch takes an operator's token either way, and never a session", async () => {
  const { token } = await newToken(node, "operator");
  const basic = { authorization: `Basic ${btoa(`any:${token}`)}` };
  expect(await (await toggle(true, { headers: basic })).json()).toMatchObject({ active: true });
  const off = await toggle(false, { method: "POST", headers: { authorization: `Bearer ${token}` } });
  expect(await off.json()).toMatchObject({ active: false });
  expect((await toggle("maybe", { headers: basic })).status).toBe(422);

  const browser = visitor(node.url);
  await browser.signIn(await newUser(node, { role: "admin" }));
  expect((await browser.request("GET", "/throttle")).status).toBe(200);
  expect((await browser.request("GET", "/../../dw/rc/v1/throttle?simulate=true")).status).toBe(401);
  const viewer = { authorization: `Bearer ${(await newToken(node, "viewer")).token}` };
  expect((await toggle(true, { headers: viewer })).status).toBe(403);
  expect((await node.request("PUT", "/throttle", { minDelay: 1 }, { authorization: `Bearer ${token}` })).status).toBe(
    403,
  );
  expect((await node.get("/throttle")).active).toBe(false);
});

test("the command changes and shows the settings", async () => {
  const { stdout } = await millrace(["throttle", "set", "limit=99.5", "simulate=true"], { cwd: node.folder });
  expect(stdout).toMatch(/State:? +on\n.*limit: 99.5/s);
});

test("throttle.xml is applied when its text changes, and only then", async () => {
  const first = await startNode({ files: { "etc/throttle.xml": xml('<Set name="limit" type="int">80</Set>') } });
  expect(await first.get("/throttle")).toMatchObject({ limit: 80, configured: true });
  await first.put("/throttle", { limit: 70 });
  await first.stop();

  const again = await startNode({ folder: first.folder });
  writeFiles(first.folder, { "etc/throttle.xml": xml('<Set name="limit">high</Set>') });
  await eventually(async () =>
    expect(await again.get("/throttle")).toMatchObject({
      limit: 70,
      fileError: expect.stringContaining("limit: must"),
    }),
  );
  writeFiles(first.folder, { "etc/throttle.xml": xml('<Set name="simulate" type="boolean">true</Set>') });
  await eventually(async () =>
    expect(await again.get("/throttle")).toMatchObject({ limit: 97, active: true, fileError: null }),
  );
});
