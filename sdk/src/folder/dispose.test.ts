import { chmodSync, readdirSync, renameSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { contentsOf } from "../../../test/support/folder-contents.ts";
import { makeProject as makeFolder, writeFiles } from "../../../test/support/project.ts";
import { contentHash, disposeOf, placeFile, scanFolder, temporaryName } from "../folder.ts";

async function taken(files, watch = {}) {
  const root = makeFolder(files);
  const directory = join(root, "in");
  const [found] = (await scanFolder({ directory, settle: 0, ...watch })).files;
  const copyTo = join(root, "archive/bank");
  return { file: { ...found, hash: await contentHash(found) }, directory, copyTo, both: { copyTo, delete: true } };
}

test("a file and its semaphore move to a new archive, and doing it again finds the copy", async () => {
  const { file, directory, copyTo, both } = await taken({ "in/a.txt": "1", "in/a.txt.ok": "" }, { semaphore: ".ok" });
  expect(await disposeOf(file, both)).toEqual({ outcome: "done", copy: join(copyTo, "a.txt") });
  expect(await disposeOf(file, both)).toEqual({ outcome: "gone", copy: join(copyTo, "a.txt") });
  expect([contentsOf(directory), contentsOf(copyTo)]).toEqual([{}, { "a.txt": "1", "a.txt.ok": "" }]);
});

test("a different file in the archive stays, and a repeat makes no second copy", async () => {
  const { file, copyTo, both } = await taken({ "in/a.txt": "new", "archive/bank/a.txt": "old" });
  await disposeOf(file, { copyTo });
  await disposeOf(file, both);
  expect(contentsOf(copyTo)).toEqual({ "a.txt": "old", [`a.${file.hash.slice(0, 12)}.txt`]: "new" });
});

test("a file that changed after it was taken stays with its semaphore, and one that was only touched goes", async () => {
  const { file, directory, both } = await taken({ "in/a.txt": "1", "in/a.txt.ok": "" }, { semaphore: ".ok" });
  writeFiles(directory, { "a.txt": "2" });
  expect((await disposeOf(file, both)).outcome).toBe("changed");
  expect(contentsOf(directory)).toEqual({ "a.txt": "2", "a.txt.ok": "" });
  writeFiles(directory, { "a.txt": "1" });
  utimesSync(file.path, 5, 5);
  chmodSync(file.path, 0o600);
  const { outcome, copy } = await disposeOf(file, both);
  expect([outcome, contentsOf(directory), statSync(copy).mode & 0o777]).toEqual(["done", {}, 0o600]);
});

test("nothing is deleted when the copy fails, or would be the file itself", async () => {
  const { file, directory, both } = await taken({ "in/a.txt": "1", archive: "a file in the way" });
  await expect(disposeOf(file, both)).rejects.toThrow("ENOTDIR");
  await expect(disposeOf(file, { copyTo: directory, delete: true })).rejects.toThrow("Name another");
  expect(contentsOf(directory)).toEqual({ "a.txt": "1" });
});

test("after a crash, the rest is done, and a newer file that had been moved aside comes back", async () => {
  const { file, directory } = await taken({ "in/a.txt": "1", "in/a.txt.ok": "" }, { semaphore: ".ok" });
  const aside = join(directory, temporaryName(`${file.path}/${file.stamp}`, "gone"));
  renameSync(file.path, aside);
  await disposeOf(file, { delete: true });
  expect(contentsOf(directory)).toEqual({});

  writeFiles(directory, { "a.txt": "newer" });
  renameSync(file.path, aside);
  expect((await disposeOf(file, { delete: true })).outcome).toBe("changed");
  expect(contentsOf(directory)).toEqual({ "a.txt": "newer" });
});

test("deleting a link leaves what it leads to", async () => {
  const directory = makeFolder({ real: "1" });
  symlinkSync("real", join(directory, "link"));
  const [link] = (await scanFolder({ directory, name: "link", settle: 0 })).files;
  await disposeOf(link, { delete: true });
  expect(contentsOf(directory)).toEqual({ real: "1" });
});

test("a file that is being placed has no name of its own yet, and a failure leaves nothing", async () => {
  const folder = makeFolder();
  async function* failing() {
    yield Buffer.from("half");
    expect(readdirSync(folder)).toEqual([expect.stringMatching(/^\.millrace-.*\.part$/)]);
    expect((await scanFolder({ directory: folder, pattern: ".*" })).files).toEqual([]);
    throw new Error("cut off");
  }
  await expect(placeFile(join(folder, "a"), failing(), { key: "k" })).rejects.toThrow("cut off");
  expect(contentsOf(folder)).toEqual({});
});

test("placing takes the same content as done, and replaces other content only when told to", async () => {
  const folder = makeFolder({ a: "one", [temporaryName("k/a")]: "left by a crash" });
  const place = (text, ifDifferent) => placeFile(join(folder, "a"), [Buffer.from(text)], { key: "k", ifDifferent });
  expect((await place("one")).written).toBe(false);
  await expect(place("two")).rejects.toThrow("exists with other content");
  expect(contentsOf(folder)).toEqual({ a: "one" });
  await place("two", "replace");
  expect(contentsOf(folder)).toEqual({ a: "two" });
  rmSync(join(folder, "a"));
  expect((await place("")).written).toBe(true);
});
