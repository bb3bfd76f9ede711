import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { millrace } from "../../support/runtime.ts";
import { act, shows } from "../services/project.ts";

const pool = `
import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { definePlugin, defineSetup, secret, z } from "@millrace/sdk";

const note = (line) => appendFileSync("events", line + "\\n");
const setup = defineSetup({
  config: z.object({
    host: z.string().refine((host) => host !== "nowhere", "must be somewhere"),
    size: z.int().default(4),
    password: secret(z.string().min(4)).optional(),
  }),
  async setUp({ host }) {
    if (host === "down" && !existsSync("up")) throw new Error("no route");
    const id = host + " " + crypto.randomUUID();
    note("up " + id);
    return { id };
  },
  async tearDown({ id }, { host }) {
    await (host === "stuck" ? new Promise(() => {}) : sleep(20));
    note("down " + id);
  },
});
const until = async (done) => { while (!done()) await sleep(20); };

export default definePlugin({
  name: "pool",
  setup,
  activities: {
    show: { run: () => ({ ...setup.config, ...setup.value, letters: setup.config.password?.length }) },
    hold: { run: (_input, job) => (job.progress(setup.value.id), until(() => existsSync("go") || job.signal.aborted).then(() => setup.value.id)) },
    stay: { run: (_input, job) => (job.progress(setup.config.host), until(() => job.signal.aborted)) },
  },
  extensions: { tag: { before: () => ({ input: setup.config.host }) } },
  services: { watch: { activity: "stay" } },
});`;

const node = await shareNode(afterAll, {
  files: { "plugins/pool.ts": pool },
  env: { MILLRACE_SECRET_KEY: "k".repeat(32) },
  args: ["--max-threads", "2"],
});
const events = () => readFileSync(join(node.folder, "events"), "utf8").trim().split("\n");
const configure = (config) => node.put("/plugins/pool", { config });
const view = async () => (await node.get("/plugins")).items.find(({ name }) => name === "pool");
const show = async () => (await node.run("pool.show")).output;
const tornDown = (id) => eventually(() => expect(events()).toContain(`down ${id}`));
const holding = (id) => eventually(async () => (await node.get(`/jobs/${id}`)).progress ?? expect.unreachable());

test("a plugin that lacks a required field shows that as its error, and its jobs wait until it is given", async () => {
  expect(await view()).toMatchObject({
    state: "unconfigured",
    error: { file: "plugins/pool.ts", message: expect.stringMatching(/^config\.host: is required/) },
  });
  const id = await node.enqueue("pool.show");
  await node.run("core.echo");
  expect((await node.get(`/jobs/${id}/why`)).reason).toBe("no-node");
  expect(existsSync(join(node.folder, "events"))).toBe(false);

  await configure({ host: "a" });
  expect((await node.reach(id, "succeeded")).output).toMatchObject({ host: "a", size: 4 });
  expect(await view()).toMatchObject({ state: "loaded", error: null });
});

test.each([
  [{ host: 7 }, "config.host: must be string"],
  [{ size: 2 }, "config.host: is required"],
  [{ host: "a", pasword: "typed" }, 'config.pasword: the field "pasword" is unknown. Did you mean "password"?'],
  [{ host: "nowhere" }, "config.host: must be somewhere"],
  [{ host: "a", password: "ab" }, "config.password: Too small"],
])("the configuration %j is refused on saving", async (config, detail) => {
  const { status, body } = await node.request("PUT", "/plugins/pool", { config });
  expect([status, body.detail]).toEqual([422, expect.stringContaining(detail)]);
  expect((await node.get("/plugins/pool")).config).toEqual({ host: "a" });
});

test("a plugin that takes no configuration is given none", async () => {
  expect((await node.request("PUT", "/plugins/core", { config: {} })).body.detail).toMatch(/takes none/);
});

test("a thread sets a plugin up once, and the switch leaves it and its configuration alone", async () => {
  const { id } = await show();
  await node.put("/plugins/pool", { background: false });
  await node.put("/plugins/pool", { background: true });
  expect((await show()).id).toBe(id);
  expect(events()).toEqual([`up ${id}`]);
});

test("after a change, a running job ends on the old set-up, which is then torn down", async () => {
  const held = await node.enqueue("pool.hold");
  const old = await holding(held);
  await configure({ host: "b" });
  expect((await show()).host).toBe("b");
  expect(events()).not.toContain(`down ${old}`);
  writeFileSync(join(node.folder, "go"), "");
  expect(await node.reach(held, "succeeded")).toMatchObject({ output: old, attempts: 1 });
  await tornDown(old);
});

test("an extension has its plugin's configuration in another plugin's job", async () => {
  await configure({ host: "c" });
  await node.put("/queues/tagged", { extensions: ["pool.tag"] });
  expect((await node.run("core.echo", {}, { queue: "tagged" })).output).toBe("c");
});

test("a typed-in secret reaches the plugin, and shows nowhere", async () => {
  const saved = await configure({ host: "d", password: "tiny" });
  expect(saved.config.password).toEqual({ secret: expect.stringMatching(/^plugin\.pool\.config\.password\./) });
  for (const output of [await show(), await show()])
    expect(output).toMatchObject({ password: "[redacted]", letters: 4 });
  const { stdout } = await millrace(["plugins", "config", "pool"], { cwd: node.folder });
  expect(stdout).toMatch(/^host: d\npassword:\n +secret: /);
  expect(JSON.stringify(await node.get("/audit")) + node.printed.stdout).not.toContain("tiny");
});

test("a new value of a named secret sets the plugin up anew", async () => {
  await node.put("/secrets/pool", { value: "first" });
  await configure({ host: "e", password: { secret: "pool" } });
  const { id, letters } = await show();
  await node.put("/secrets/pool", { value: "the second" });
  expect([letters, (await show()).letters]).toEqual([5, 10]);
  await tornDown(id);
});

test("a set-up that fails costs an attempt, and the next one tries it again", async () => {
  await configure({ host: "down" });
  const { error } = await node.reach(await node.enqueue("pool.show"), "scheduled");
  expect(error.message).toBe('the plugin "pool" could not be set up: no route');
  writeFileSync(join(node.folder, "up"), "");
  expect((await show()).host).toBe("down");
});

test("a tear-down that hangs is cut off", async () => {
  await configure({ host: "stuck" });
  await show();
  await configure({ host: "f" });
  await eventually(() => expect(node.printed.stdout).toContain("the tear-down of pool was cut off"));
});

test("a continuous service restarts with the new configuration", async () => {
  await act(node, "pool.watch", "enable");
  await shows(node, "pool.watch", { text: "f" });
  await configure({ host: "g" });
  await shows(node, "pool.watch", { text: "g", failures: 0 });
});

test("a node that stops tears down all that it has set up", async () => {
  await show();
  expect((await node.stop()).code).toBe(0);
  const ids = (kind) => events().flatMap((line) => (line.startsWith(kind) ? [line.slice(kind.length)] : []));
  expect(ids("down ").sort()).toEqual(
    ids("up ")
      .filter((id) => !id.startsWith("stuck"))
      .sort(),
  );
});
