import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { onTerminal } from "../e2e/secrets/terminal.ts";
import { files, hashOf, KEY } from "../e2e/secrets/vault.ts";
import { createDatabase } from "../support/database.ts";
import { shareNode, startNode } from "../support/node.ts";
import { makeProject } from "../support/project.ts";
import { millrace } from "../support/runtime.ts";

const embedded = { MILLRACE_DATABASE: "" };
const source = await shareNode(afterAll, { files, env: embedded });
await source.put("/secrets/erp", { value: "the value" });
await source.run("vault.keep", { name: "erp" });
const broken = await source.run("vault.signIn", { password: "inline value", fail: true });
await millrace(["dump", "all.dump"], { cwd: source.folder });
await source.stop();
const [dump, keyFile] = ["all.dump", "data/secret-key"].map((name) => join(source.folder, name));
const key = readFileSync(keyFile, "utf8").trim();

async function expectAllSecrets(node) {
  expect((await node.run("vault.read", { name: "erp" })).output).toBe(hashOf("the value"));
  expect((await node.run("vault.recall")).output).toBe(hashOf("the value"));
  await node.post(`/jobs/${broken.id}/retry`, { input: { ...broken.input, fail: false } });
  expect((await node.reach(broken.id, "succeeded")).output.hash).toBe(hashOf("inline value"));
}

test("an embedded node's secrets move to a cluster with its key, and not without", async () => {
  const database = await createDatabase();
  const restore = (env, ...more) => millrace(["restore", dump, "--database", database, ...more], { env });
  expect(await restore({})).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/need their key.*--without-secrets/),
  });
  expect(await restore({ MILLRACE_SECRET_KEY: KEY })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("the wrong key"),
  });
  expect(await restore({}, "--key-file", keyFile)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("Start every node with it"),
  });
  await expectAllSecrets(await startNode({ files, env: { MILLRACE_DATABASE: database, MILLRACE_SECRET_KEY: key } }));
});

test("on a terminal restore asks for the key, and gives it to the folder's node without destroying the one it had", async () => {
  const folder = makeProject({ ...files, "data/secret-key": KEY });
  const { code, screen } = await onTerminal(["restore", dump], folder, [
    ["Their key:", "a wrong one"],
    ["Try again:", key],
  ]);
  expect([code, screen.includes(key)]).toEqual([0, false]);
  const aside = readdirSync(join(folder, "data")).find((name) => name.startsWith("secret-key.until-"));
  expect(readFileSync(join(folder, "data", aside), "utf8")).toBe(KEY);
  await expectAllSecrets(await startNode({ folder, env: embedded }));
});

test("a restore without secrets needs no key, and a job that had one says what to do", async () => {
  const folder = makeProject(files);
  expect((await millrace(["restore", dump, folder, "--without-secrets"])).code).toBe(0);
  const node = await startNode({ folder, env: embedded });
  expect((await node.get("/secrets")).items).toEqual([]);
  expect((await node.run("vault.recall")).output).toBe(hashOf(""));
  await node.post(`/jobs/${broken.id}/retry`);
  expect((await node.reach(broken.id, "broken")).error.message).toContain("Retry the job with the value in its input");
});
