import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  chmodSync,
  mkdirSync,
  renameSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { makeProject as makeFolder, writeFiles } from "../../../test/support/project.ts";
import { compilePattern, contentHash, FileChanged, readFound, scanFolder } from "../folder.ts";

const inAMinute = () => Date.now() + 60_000;
const states = ({ files }) => Object.fromEntries(files.map(({ name, state, reason }) => [name, reason ?? state]));
const later = async (watch, look = {}) => states(await scanFolder(watch, { now: inAMinute, ...look }));

test("a file is ready once it has not changed for the time to settle, whatever time it claims", async () => {
  const directory = makeFolder({ "a.txt": "1" });
  utimesSync(join(directory, "a.txt"), 0, 0);
  const { ctimeMs } = statSync(join(directory, "a.txt"));
  const [file] = (await scanFolder({ directory }, { now: () => ctimeMs + 1500 })).files;
  expect(file).toMatchObject({ state: "waiting", reason: "may still be being written" });
  expect(file.readyIn).toBeGreaterThanOrEqual(500);
  expect(await later({ directory })).toEqual({ "a.txt": "ready" });
});

test("a file whose clock is not ours settles by what two looks have seen", async () => {
  const directory = makeFolder({ "a.txt": "1", "b.txt": "1" });
  const { sightings, files } = await scanFolder({ directory }, { now: () => 1000 });
  expect(files.map(({ state }) => state)).toEqual(["waiting", "waiting"]);
  appendFileSync(join(directory, "b.txt"), "2");
  expect(states(await scanFolder({ directory }, { now: () => 3000, sightings }))).toEqual({
    "a.txt": "ready",
    "b.txt": "may still be being written",
  });
});

test("a semaphore lets its file through at once, even an empty one, and is no file itself", async () => {
  const directory = makeFolder({ "a.txt": "", "a.txt_sem": "", "b.txt": "1" });
  expect(states(await scanFolder({ directory, pattern: ".*", semaphore: "_sem", settle: 60_000 }))).toEqual({
    "a.txt": "ready",
    "b.txt": "has no semaphore",
  });
});

test("a semaphore that is older than its file does not spare it the settling", async () => {
  const directory = makeFolder({ "a.txt_sem": "" });
  const changed = (name) => statSync(join(directory, name)).ctimeMs;
  do writeFileSync(join(directory, "a.txt"), "half");
  while (changed("a.txt") <= changed("a.txt_sem"));
  const watch = { directory, semaphore: "_sem", settle: 50_000 };
  expect(states(await scanFolder(watch))).toEqual({ "a.txt": "may still be being written" });
  expect(await later(watch)).toEqual({ "a.txt": "ready" });
});

test("an empty file waits unless it is allowed", async () => {
  const directory = makeFolder({ "a.txt": "" });
  expect(await later({ directory })).toEqual({ "a.txt": "is empty" });
  expect(await later({ directory, allowEmpty: true })).toEqual({ "a.txt": "ready" });
});

test("a partial upload counts only once it has been renamed", async () => {
  const directory = makeFolder({ "a.txt.part": "1", ".hidden": "1", "sub/b.txt": "1" });
  expect(await later({ directory })).toEqual({});
  renameSync(join(directory, "a.txt.part"), join(directory, "a.txt"));
  expect(await later({ directory })).toEqual({ "a.txt": "ready" });
});

test("a pattern matches whole names, with spaces, accents of either spelling and line breaks", async () => {
  const names = ["1_café a.txt", "2_cafe\u0301.txt", "3_café\n.txt", "4_café.txt.bak", "x5_café.txt"];
  const directory = makeFolder(Object.fromEntries(names.map((name) => [name, "1"])));
  const { files } = await scanFolder({ directory, pattern: String.raw`(?<day>\d)_(café)(?:.*)\.txt(?<more>x)?` });
  expect(files.map(({ name, groups }) => [name, groups])).toEqual(
    names.slice(0, 3).map((name) => [name, { day: name[0], more: "" }]),
  );
  expect(await later({ directory, name: "2_café.txt" })).toEqual({ [names[1]]: "ready" });
});

test("a pattern that would backtrack without end gets its answer, and one that cannot work is refused", () => {
  expect(compilePattern("(?<x>(a+)+)b").match("a".repeat(255))).toBeUndefined();
  expect(() => compilePattern("(?!tmp).*")).toThrow("looks ahead");
  expect(() => compilePattern("*.csv")).toThrow("no wildcard");
  expect(() => compilePattern("(a")).toThrow("is not a regular expression: missing closing )");
  expect(() => compilePattern("a{1000}".repeat(6))).toThrow("repeats too much");
});

test("what is not a file of this folder is named with its fault", async () => {
  const outside = makeFolder({ "in/a": "1", "in-secret": "2" });
  const directory = join(outside, "in");
  symlinkSync("a", join(directory, "inside"));
  symlinkSync("../in-secret", join(directory, "outside"));
  symlinkSync("missing", join(directory, "broken"));
  execFileSync("mkfifo", [join(directory, "pipe")]);
  writeFileSync(Buffer.from(`${directory}/caf\xe9`, "latin1"), "1");
  expect(await later({ directory })).toEqual({
    a: "ready",
    inside: "ready",
    outside: "is a link that leads out of the folder",
    broken: "is a link that leads nowhere",
    pipe: "is not a regular file",
    "caf\uFFFD": "has a name that is not UTF-8. Rename it",
  });
});

test("a file that does not open as it must is named with the cause", async () => {
  const directory = makeFolder({ closed: "1", readable: "1", writable: "1" });
  const modes = { ".": 0o755, closed: 0, readable: 0o444, writable: 0o666 };
  for (const [name, mode] of Object.entries(modes)) chmodSync(join(directory, name), mode);
  // Root opens anything.
  const user = process.geteuid();
  if (user === 0) process.seteuid("nobody");
  const found = await Promise.all([later({ directory }), later({ directory, access: "write" })]).finally(() =>
    process.seteuid(user),
  );
  const lacks = (way) => `cannot be opened to ${way}: this user lacks the permission`;
  expect(found).toEqual([
    { closed: lacks("read"), readable: "ready", writable: "ready" },
    { closed: lacks("write"), readable: lacks("write"), writable: "ready" },
  ]);
});

test("a folder that cannot be read says so, and is read once it has been made", async () => {
  const directory = join(makeFolder({ file: "" }), "in");
  await expect(scanFolder({ directory })).rejects.toMatchObject({ name: "UnreachableFolder", missing: true });
  await expect(scanFolder({ directory: join(directory, "../file") })).rejects.toThrow("it is not a folder");
  mkdirSync(directory);
  writeFiles(directory, { a: "1" });
  expect(await later({ directory })).toEqual({ a: "ready" });
});

test("new content of the same size and modification time is no longer known", async () => {
  const directory = makeFolder({ a: "one" });
  utimesSync(join(directory, "a"), 5, 5);
  const [first] = (await scanFolder({ directory, settle: 0 })).files;
  const hash = await contentHash(first);
  const known = (_name, stamp) => stamp === first.stamp;
  expect(await later({ directory }, { known })).toEqual({ a: "known" });

  writeFiles(directory, { a: "two" });
  utimesSync(join(directory, "a"), 5, 5);
  const [second] = (await scanFolder({ directory, settle: 0 }, { known })).files;
  expect(second.state).toBe("ready");
  expect(await contentHash(second)).not.toBe(hash);
});

test("reading fails if the file changes on the way, or has become a link", async () => {
  const directory = makeFolder({ a: "x".repeat(600_000), b: "1" });
  const [a, b] = (await scanFolder({ directory, settle: 0 })).files;
  const reading = readFound(a);
  await reading.next();
  appendFileSync(a.path, "more");
  await expect(buffer(reading)).rejects.toThrow(FileChanged);
  renameSync(b.path, `${b.path}2`);
  symlinkSync("b2", b.path);
  await expect(buffer(readFound(b))).rejects.toThrow(FileChanged);
});
