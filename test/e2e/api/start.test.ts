import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { startNode } from "../../support/node.ts";
import { makeProject, writeFiles } from "../../support/project.ts";
import { millrace } from "../../support/runtime.ts";
import { ended, files, refusal, whyIs } from "./trial.ts";

const logOf = ({ stdout }) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
const queueFile = (name, spec) => ({ [`definitions/${name}.yaml`]: `kind: queue\nname: ${name}\nspec: ${spec}\n` });

test("an empty folder is a project, whose data is its owner's alone and whose log is JSON without the token", async () => {
  const node = await startNode({ args: ["--node-name", "first", "--log-level", "debug"] });
  expect((await node.run("core.echo", 1)).output).toBe(1);
  const data = join(node.folder, "data");
  expect(statSync(data).mode & 0o777).toBe(0o700);
  const inData = readdirSync(data, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => name);
  expect(inData).toContain("admin-token");
  expect(inData.filter((name) => statSync(join(data, name)).mode & 0o077)).toEqual([]);

  const printed = await node.stop();
  expect(printed.stderr).toContain(`${node.url}/#token=${node.token}`);
  expect(printed.stdout).not.toContain(node.token);
  const lines = logOf(printed);
  expect(lines).toContainEqual(expect.objectContaining({ level: "info", msg: "the node is ready", url: node.url }));
  for (const line of lines)
    expect(line).toMatchObject({ node: "first", time: expect.stringMatching(/Z$/), msg: expect.any(String) });
});

test("a second start on one folder or one port says so, and the first runs on", async () => {
  const env = { MILLRACE_TOKEN: "given-token" };
  const node = await startNode({ env });
  const [sameFolder, samePort] = await Promise.all([
    millrace(["start", node.folder, "--port", "0", ...(node.databaseUrl ? ["--database", node.databaseUrl] : [])], {
      env,
    }),
    millrace(["start", makeProject(), "--port", new URL(node.url).port]),
  ]);
  expect(sameFolder).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/another node|a live node is already named/i),
  });
  expect(samePort).toMatchObject({ code: 1, stderr: expect.stringContaining("the port is in use") });
  expect(sameFolder.stderr + samePort.stderr).not.toMatch(/^\s+at /m);
  expect((await node.run("core.echo", 1)).output).toBe(1);
  expect(readdirSync(join(node.folder, "data"))).not.toContain("admin-token");
});

test("a database's URL in the folder's place is refused, and its password is neither shown nor made a path", async () => {
  const cwd = makeProject();
  const before = readdirSync(cwd);
  const url = "postgres://shop:hunter2@127.0.0.1:1/shop";
  for (const command of [
    ["start", "--port", "0"],
    ["restore", "none.dump"],
  ]) {
    const { code, stderr } = await millrace([...command, url], { cwd });
    expect([code, stderr.includes("Put --database before"), stderr.includes("hunter2")]).toEqual([1, true, false]);
  }
  expect(readdirSync(cwd)).toEqual(before);
});

test("a start applies new texts, reverts nothing with stale ones, and reports conflicts and bad files", async () => {
  const names = ["changed", "stale", "edited", "conflicting", "deleted", "spoilt"];
  const first = await startNode({ files: Object.assign({}, ...names.map((name) => queueFile(name, "{keep: 1d}"))) });
  const { folder } = first;
  await first.post("/definitions/apply", { documents: [{ kind: "queue", name: "stale", spec: { keep: "2d" } }] });
  for (const name of ["edited", "conflicting"]) await first.put(`/queues/${name}`, { keep: "5d" });
  await first.request("DELETE", "/queues/deleted");
  await first.stop();
  writeFiles(folder, {
    ...queueFile("changed", "{keep: 3d}"),
    ...queueFile("conflicting", "{keep: 3d}"),
    ...queueFile("spoilt", "{keep: soon}"),
    "definitions/unreadable.yaml": "kind: [",
  });

  const second = await startNode({ folder });
  const { items } = await second.get("/queues");
  expect(Object.fromEntries(items.map(({ name, spec }) => [name, spec.keep]))).toEqual({
    ...{ changed: "3d", stale: "2d", edited: "5d", conflicting: "5d", spoilt: "1d" },
    ...{ standard: "7d", system: "1h" },
  });
  await eventually(() =>
    expect(
      logOf(second.printed)
        .filter(({ level }) => level === "error")
        .map(({ msg }) => msg),
    ).toEqual([
      expect.stringContaining("unreadable.yaml"),
      expect.stringMatching(/conflicting\.yaml.*millrace apply --force/),
      expect.stringMatching(/spoilt\.yaml.*keep: must be a duration/),
    ]),
  );
});

test("a restart keeps the token, keys, lines, rates and the order of queues, and a job whose plugin is gone waits", async () => {
  const first = await startNode({ files });
  const { folder } = first;
  for (const name of ["old", "new"]) await first.put(`/queues/${name}`, { activity: "core.sleep" });
  await first.request("DELETE", "/queues/old");
  await first.put("/queues/old", { activity: "core.sleep" });
  await first.put("/queues/slow", { rate: { limit: 1, per: "1h" } });
  const { queue } = await first.run("core.sleep", { ms: 0 });
  const once = await first.run("core.echo", 1, { idempotencyKey: "once", queue: "slow" });
  const holder = await first.run("trial.fail", {}, { lockKey: "held" });
  const behind = await first.enqueue("core.echo", 1, { lockKey: "held" });
  await first.stop();
  rmSync(join(folder, "plugins"), { recursive: true });

  const second = await startNode({ folder });
  expect(second.token).toBe(first.token);
  expect(second.printed.stderr).not.toContain(second.token);
  expect((await second.run("core.sleep", { ms: 0 })).queue).toBe(queue);
  expect(await second.enqueue("core.echo", 1, { idempotencyKey: "once" })).toBe(once.id);
  await whyIs(second, await second.enqueue("core.echo", 1, { queue: "slow" }), "rate-limited");
  expect((await second.get(`/jobs/${behind}/why`)).holder).toBe(holder.id);

  refusal(await second.request("POST", "/jobs", { activity: "trial.divide", input: {} }), 422, "input.a");
  await second.post(`/jobs/${holder.id}/retry`);
  expect((await whyIs(second, holder.id, "no-node")).message).toContain('the plugin "trial"');
  await second.post(`/jobs/${holder.id}/cancel`);
  expect((await ended(second, behind)).state).toBe("succeeded");
});
