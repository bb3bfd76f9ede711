import { afterAll, expect, test } from "vitest";
import { shareNode, startNode } from "../support/node.ts";
import { writeFiles } from "../support/project.ts";
import { millrace } from "../support/runtime.ts";

const node = await shareNode(afterAll);
const cli = (...args) => millrace(args, { cwd: node.folder });
const queue = (name, spec) => `kind: queue\nname: ${name}\nspec: {${spec}}\n`;
const specOf = async (name) => (await node.get(`/queues/${name}`)).spec;

test("apply reads ./definitions, and tells created from unchanged and updated", async () => {
  writeFiles(node.folder, { "definitions/a.yaml": queue("mail", "concurrency: 1") });
  expect(await cli("apply")).toMatchObject({ code: 0, stdout: "KIND   NAME  RESULT\nqueue  mail  created\n" });
  expect((await cli("apply")).stdout).toContain("unchanged");
  writeFiles(node.folder, { "definitions/a.yaml": queue("mail", "concurrency: 2") });
  expect((await cli("apply")).stdout).toContain("updated");
  expect((await specOf("mail")).concurrency).toBe(2);
});

test("a conflict with a later edit fails until --force settles it", async () => {
  writeFiles(node.folder, { "b.yaml": queue("post", "concurrency: 1") });
  await cli("apply", "b.yaml");
  await node.put("/queues/post", { concurrency: 2 });
  writeFiles(node.folder, { "b.yaml": queue("post", "concurrency: 3") });
  const { code, stdout, stderr } = await cli("apply", "b.yaml");
  expect([code, (await specOf("post")).concurrency]).toEqual([1, 2]);
  expect(stdout).toContain("conflict");
  expect(stderr).toContain("--force");
  expect((await cli("apply", "b.yaml", "--force")).code).toBe(0);
  expect((await specOf("post")).concurrency).toBe(3);
});

test.each([
  ["an invalid spec", "first", queue("bad", "timeout: soon"), /bad\.yaml:3: timeout/],
  ["bad YAML", "second", "kind: queue\nspec:\n\ttimeout: 1m\n", /bad\.yaml:3.*Indent with spaces/],
])("%s fails apply by file and line, and the other files are applied", async (_case, name, text, cause) => {
  writeFiles(node.folder, { "bad.yaml": text, "good.yaml": queue(name, "concurrency: 4") });
  const { code, stdout, stderr } = await cli("apply", "bad.yaml", "good.yaml", "--json");
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(cause) });
  expect(JSON.parse(stdout).items).toContainEqual({ kind: "queue", name, result: "created" });
});

test("apply gives each fault its own line, and warns of what is saved but will not do what it seems to", async () => {
  writeFiles(node.folder, {
    "c.yaml": `
kind: flow
name: faulty
spec:
  keep: long
  steps:
    first: {activity: core.echo}
    second:
      activity: core.echo
      after: first
---
kind: rule
name: month-end
spec:
  enabled: false
  schedule: {type: monthly, days: last, workingDays: true, from: "18:00"}
  task: {activity: core.echo}
---
kind: profile
name: keyless
spec:
  receive: {channel: http}
  deliver: [{channel: http, url: "http://127.0.0.1:9", auth: {type: bearer, token: {secret: erp}}}]`,
  });
  expect((await cli("apply", "c.yaml")).stderr.trim().split("\n").sort()).toEqual([
    expect.stringMatching(/^error: c.yaml:10: steps.second.after: must be a list/),
    expect.stringMatching(/^error: c.yaml:5: keep: must be a duration/),
    expect.stringMatching(/^warning: c.yaml:12: .*the last working day is `businessDays: \[-1\]`/),
    expect.stringMatching(/^warning: c.yaml:19: .*`millrace secrets set erp`/),
  ]);
  for (const path of ["/rules/month-end", "/profiles/keyless"]) await node.request("DELETE", path);
});

test("an export changes nothing on its own node, and makes another node the same", async () => {
  await node.put("/queues/007", { rate: { limit: 5, per: "1s" }, retry: { factor: 1.5 } });
  const { stdout } = await cli("export");
  expect(stdout).toContain('name: "007"');
  writeFiles(node.folder, { "all.yaml": stdout });
  const { items } = JSON.parse((await cli("apply", "all.yaml", "--json")).stdout);
  expect(new Set(items.map(({ result }) => result))).toEqual(new Set(["unchanged"]));

  const other = await startNode();
  expect((await millrace(["apply", `${node.folder}/all.yaml`], { cwd: other.folder })).code).toBe(0);
  expect(await other.get("/definitions")).toEqual(JSON.parse((await cli("export", "--json")).stdout));
});

test("a queue is paused, listed, shown, resumed and deleted", async () => {
  await node.put("/queues/reports", { concurrency: 9 });
  expect((await cli("queues", "pause", "reports")).stdout).toBe("Queue reports is paused.\n");
  const id = await node.enqueue("core.echo", {}, { queue: "reports" });
  expect((await cli("queues")).stdout).toMatch(/^reports +paused +0 +0 +1 +0 +0 +0 +0$/m);
  expect((await cli("queues", "show", "reports")).stdout).toMatch(/queued: 1$[\s\S]*concurrency: 9$/m);

  expect(JSON.parse((await cli("queues", "resume", "reports", "--json")).stdout).spec.enabled).toBe(true);
  await node.reach(id, "succeeded");
  expect((await cli("queues", "delete", "reports")).code).toBe(0);
  const names = JSON.parse((await cli("queues", "--json")).stdout).items.map(({ name }) => name);
  expect(names).toContain("standard");
  expect(names).not.toContain("reports");
});

test("the standard queue cannot be deleted", async () => {
  const refusal = { code: 1, stdout: "", stderr: expect.stringContaining("standard") };
  expect(await cli("queues", "delete", "standard")).toEqual(refusal);
});
