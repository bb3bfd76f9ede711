import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startNode } from "../../support/node.ts";
import { millrace } from "../../support/runtime.ts";
import { files, hashOf, KEY } from "./vault.ts";

const start = (options = {}, env = {}) => startNode({ ...options, env });
const read = async (node) => (await node.run("vault.read", { name: "erp" })).output;

async function withSecret() {
  const node = await start({ files });
  await node.put("/secrets/erp", { value: "the value" });
  const file = join(node.folder, "data/secret-key");
  return { node, folder: node.folder, file, key: readFileSync(file, "utf8") };
}

test("an embedded node makes its own key, and will not start without it once it has secrets", async () => {
  const { node, folder, file, key } = await withSecret();
  expect(statSync(file).mode & 0o777).toBe(0o600);
  await node.stop();
  await expect(start({ folder }, { MILLRACE_SECRET_KEY: KEY })).rejects.toThrow("MILLRACE_SECRET_KEY is the wrong key");
  await expect(start({ folder }, { MILLRACE_SECRET_KEY: "short" })).rejects.toThrow("32 characters or more, not 5");
  writeFileSync(file, KEY);
  await expect(start({ folder })).rejects.toThrow("secret-key holds the wrong key");
  rmSync(file);
  await expect(start({ folder })).rejects.toThrow("secret-key is missing");
  expect(existsSync(file)).toBe(false);

  const again = await start({ folder }, { MILLRACE_SECRET_KEY: key });
  expect(await read(again)).toBe(hashOf("the value"));
  expect((await again.run("vault.variables")).output).toEqual([]);
});

test("a rotation keeps all that was encrypted, retires the old key, and survives a crash on either side of its commit", async () => {
  const { node, folder, file, key: old } = await withSecret();
  await node.run("vault.keep", { name: "erp" });
  const broken = await node.run("vault.signIn", { password: "inline value", fail: true });
  expect(await node.post("/secret-key/rotate")).toEqual({ newOutsideKey: true, secrets: 1 });
  await node.stop("SIGKILL");
  const key = readFileSync(file, "utf8");
  writeFileSync(file, old);
  await expect(start({ folder })).rejects.toThrow("wrong key");

  for (const [current, next] of [
    [old, key],
    [key, "a key that was half writ"],
  ]) {
    writeFileSync(file, current);
    writeFileSync(`${file}.next`, next);
    const again = await start({ folder });
    expect([readFileSync(file, "utf8"), existsSync(`${file}.next`)]).toEqual([key, false]);
    expect([await read(again), (await again.run("vault.recall")).output]).toEqual([
      hashOf("the value"),
      hashOf("the value"),
    ]);
    if (current === key) {
      await again.post(`/jobs/${broken.id}/retry`, { input: { ...broken.input, fail: false } });
      expect((await again.reach(broken.id, "succeeded")).output.hash).toBe(hashOf("inline value"));
    }
    await again.stop("SIGKILL");
  }
});

test("a lost key costs nothing if it was never used, and otherwise only the secrets", async () => {
  const first = await start({ files });
  const { folder } = first;
  const lose = () => rmSync(join(folder, "data/secret-key"));
  await first.stop();
  lose();
  const node = await start({ folder });
  const { id } = await node.run("vault.signIn", { password: "inline value" });
  const forget = (...more) => millrace(["secrets", "forget", folder, ...more]);
  expect((await forget("--yes")).code).toBe(1);
  await node.stop();
  lose();
  await expect(start({ folder })).rejects.toThrow("millrace secrets forget");
  expect((await forget()).stderr).toContain("Add --yes");
  expect((await forget("--yes")).code).toBe(0);
  expect((await (await start({ folder })).get(`/jobs/${id}`)).state).toBe("succeeded");
});

test("each database file of a folder has its own key, so a rotation or a restore leaves the others theirs", async () => {
  const { node, folder } = await withSecret();
  const on = (name) => start({ folder, args: ["--database", join(folder, name)] });
  await node.stop();
  const other = await on("other.db");
  await other.put("/secrets/erp", { value: "another" });
  await other.post("/secret-key/rotate");
  await millrace(["dump", "other.dump"], { cwd: folder });
  await millrace(["restore", "other.dump", "--database", "copy.db", "--key-file", "other.db.keys/secret-key"], {
    cwd: folder,
  });
  await other.stop();
  expect(statSync(join(folder, "other.db.keys")).mode & 0o777).toBe(0o700);
  expect(await read(await start({ folder }))).toBe(hashOf("the value"));
  expect(await read(await on("copy.db"))).toBe(hashOf("another"));
});
