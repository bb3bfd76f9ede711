// biome-ignore-all lint/suspicious/noTemplateCurlyInString: they are the rules' own variables
import { readFileSync, renameSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { writeFiles } from "../../support/project.ts";
import { millrace } from "../../support/runtime.ts";
import { files, gate, jobsOf, never } from "../rules/shift.ts";
import { BANK, holds, namesOf, statements, watch } from "./inbox.ts";

const node = await shareNode(afterAll, { files });
const OK = "succeeded";

test("each complete group runs once, in order, and why says what the others lack", async () => {
  const given = { ...statements("20270104"), ...statements("20270103"), ...statements("20270105", ["aa", "bb"]) };
  const rule = await watch(node, "days", BANK, { files: { group: true }, given: { ...given, "20270105_cc.txt": "c" } });
  await rule.says("waiting-for-files", "day=20270105: 2 of 3 files; 20270105_cc.txt has no semaphore");
  rule.put({ "20270105_cc.txt_sem": "" });
  const jobs = await rule.ran(OK, OK, OK);
  expect(jobs.map(({ output }) => output.day)).toEqual(["20270103", "20270104", "20270105"]);
  expect(jobs[1].startedAt >= jobs[0].endedAt).toBe(true);
  expect(jobs[0].input.files[0]).toEqual({
    path: join(rule.folder, "20270103_aa.txt"),
    name: "20270103_aa.txt",
    size: 2,
  });

  rule.put(statements("20270106", ["aa", "bb", "cc", "dd"].reverse()));
  await eventually(async () =>
    expect(
      await node.post("/files/preview", { paths: [{ directory: rule.folder, ...BANK }], group: true }),
    ).toMatchObject({ sets: { length: 3 }, awaited: [expect.stringContaining("day=20270106: too many files: 4")] }),
  );
});

test("a touched file does not run again, new content does whatever its time, and so does a deleted entry", async () => {
  const rule = await watch(node, "content", {}, { given: { "a.txt": "one", "b.txt": "b" } });
  const path = join(rule.folder, "a.txt");
  await rule.ran(OK);
  utimesSync(path, 1000, 1000);
  await rule.ran(OK);
  rule.put({ "a.txt": "two" });
  utimesSync(path, 1000, 1000);
  expect((await rule.ran(OK, OK)).map(namesOf)).toEqual([["a.txt", "b.txt"], ["a.txt"]]);

  const entries = await rule.entries();
  expect(entries.map(({ name, goneAt }) => [name, goneAt !== null])).toEqual([
    ["a.txt", false],
    ["b.txt", false],
    ["a.txt", true],
  ]);
  const { stdout } = await millrace(["rules", "forget", "content", entries[1].id], { cwd: node.folder });
  expect(stdout).toBe("Deleted 1 entry.\n");
  expect(namesOf((await rule.ran(OK, OK, OK))[2])).toEqual(["b.txt"]);
  expect((await node.request("DELETE", `/rules/content/files/${entries[1].id}`)).status).toBe(404);
});

test("files are archived after a success, a correction runs with them, and a repeat is reported", async () => {
  const after = { copyTo: "${archive}/${cycleDate:yyyy}", delete: true };
  await node.put("/settings", { variables: { archive: "kept" } });
  const archive = join(node.folder, "kept", String(new Date().getUTCFullYear()));
  const rule = await watch(node, "moved", BANK, {
    files: { group: true, after },
    given: statements("20270105"),
    timeZone: "UTC",
  });
  await holds(rule.folder, []);
  await holds(archive, Object.keys(statements("20270105")));

  rule.put(statements("20270105", ["bb"], "corrected"));
  const [, second] = await rule.ran(OK, OK);
  expect(second.input.files.map(({ path }) => path)).toEqual(
    [archive, rule.folder, archive].map((folder, at) => join(folder, namesOf(second)[at])),
  );
  await holds(rule.folder, []);
  await eventually(async () => expect((await rule.entries())[0].state).toBe("done"));
  expect(readFileSync(join(archive, "20270105_bb.txt"), "utf8")).toBe("bb");
  expect(readFileSync((await rule.entries())[0].copy, "utf8")).toBe("corrected");

  rule.put(statements("20270105", ["aa"]));
  await rule.says("waiting-for-files", "sent again with identical content: 20270105_aa.txt");
  expect((await rule.status()).warnings).toHaveLength(1);
  await rule.ran(OK, OK);
});

test("a broken set keeps its files and its job, which until-success runs again", async () => {
  const { path: file, open } = gate(node, "mended");
  const task = { activity: "shift.need", input: { file } };
  const rule = await watch(
    node,
    "again",
    {},
    { cycle: "until-success", task, files: { after: { delete: true } }, given: { a: "a" } },
  );
  await eventually(async () => expect((await jobsOf(node, "again"))[0].attempts).toBeGreaterThan(2));
  await holds(rule.folder, ["a"]);
  open();
  await holds(rule.folder, []);
  rule.put({ b: "b" });
  await rule.says("cycle-done", "it has had its run");
  await rule.ran(OK);
});

test("sets wait behind a running one whatever overlap says, but not behind a broken one", async () => {
  const { path: until } = gate(node, "never");
  const spec = {
    overlap: "skip",
    cycle: "once",
    task: { activity: "shift.wait", input: { until } },
    files: { group: true },
  };
  const rule = await watch(node, "line", { pattern: "(?<n>\\d+)-.*" }, { ...spec, given: { "10-a": "a", "9-a": "a" } });
  const jobs = await rule.ran("running", "queued");
  expect(jobs.map(({ input }) => input.n)).toEqual(["9", "10"]);
  for (const { id } of jobs) await node.post(`/jobs/${id}/cancel`);
  rule.put({ "9-b": "b" });
  await rule.says("cycle-done", "n=9: it has had its run");

  const failing = {
    task: { activity: "shift.need", input: { file: until } },
    files: { group: true },
    given: { 1: "a", 2: "b" },
  };
  await (await watch(node, "past", { pattern: "(?<n>\\d)" }, failing)).ran("broken", "broken");
});

test("a file that changed while its job ran is not deleted, and runs next", async () => {
  const { path: until, open } = gate(node, "go-on");
  const task = { activity: "shift.wait", input: { until } };
  const rule = await watch(
    node,
    "changed",
    { name: "a" },
    { task, files: { after: { copyTo: "changed", delete: true } }, given: { a: "one" } },
  );
  await rule.ran("running");
  rule.put({ a: "two" });
  await rule.says("running", "a waits for job");
  open();
  await rule.ran(OK, OK);
  await holds(rule.folder, []);
  expect(readFileSync(join(node.folder, "changed/a"), "utf8")).toBe("two");
});

test("odd names stay text, and empty files and links that lead out are not taken", async () => {
  const names = ["=1+1", "a b", "line\nbreak", "žluťoučký"];
  const rule = await watch(
    node,
    "odd",
    { pattern: "(?<text>.*)\\.txt" },
    { files: { group: true }, given: { "empty.txt": "" } },
  );
  symlinkSync(join(node.folder, "plugins/shift.ts"), join(rule.folder, "out.txt"));
  for (const name of names) {
    writeFiles(node.folder, { staged: "x" });
    renameSync(join(node.folder, "staged"), join(rule.folder, `${name}.txt`));
  }
  expect((await rule.ran(OK, OK, OK, OK)).map(({ output }) => output.text).sort()).toEqual(names);
  await rule.says("unreadable-file", "text=empty: empty.txt is empty; out.txt is a link that leads out");
});

test("missing files are an error and one alert, until they come; so is a folder that is not there yet", async () => {
  const rule = await watch(
    node,
    "late",
    { directory: "in/not-yet", name: "x-${cycleDate}" },
    { files: { expectBy: "0:00" }, timeZone: "UTC" },
  );
  const quiet = await watch(node, "quiet", {}, { files: { expectBy: "00:00", missingIsError: false } });
  await rule.says("unreachable-folder", "it does not exist");
  await eventually(async () => expect((await rule.status()).error).toContain("files are missing"));
  await rule.ran();
  expect((await node.get("/alerts")).items.filter(({ kind }) => kind === "file-missing")).toMatchObject([
    { subject: "late" },
  ]);
  expect((await quiet.status()).error).toBeNull();
  writeFiles(node.folder, { [`in/not-yet/x-${new Date().toISOString().slice(0, 10)}`]: "x" });
  await rule.ran(OK);
  expect((await rule.status()).error).toBeNull();
});

test("a run by hand waits for a file to settle, the rule's input wins, and reprocess takes a file again", async () => {
  const task = { activity: "core.echo", input: { n: "own" } };
  const rule = await watch(
    node,
    "hand",
    { pattern: "(?<n>\\d)" },
    { ...never, task, files: { settle: "700ms", reprocess: true } },
  );
  expect((await node.request("POST", "/rules/hand/run", {})).body.detail).toContain("no files like");
  rule.put({ 7: "x" });
  const job = await node.reach((await node.post("/rules/hand/run")).id, OK);
  expect(Date.parse(job.createdAt) - statSync(join(rule.folder, "7")).mtimeMs).toBeGreaterThanOrEqual(700);
  expect(job.output.n).toBe("own");
  expect((await node.post("/rules/hand/run")).id).not.toBe(job.id);
  expect(await rule.entries()).toHaveLength(1);
});

test.each([
  [{ paths: [{ directory: "${inbx}" }] }, 'files.paths.0.directory: the variable "inbx" is unknown'],
  [{ paths: [{ directory: "a", name: "${cycleDate:HH}" }] }, 'files.paths.0.name: "HH" is no part of a date'],
  [{ paths: [{ directory: "a", pattern: "*.csv" }] }, "It is no wildcard"],
  [{ paths: [{ directory: "a", pattern: "(a)" }], group: true }, "files.group: needs a named group"],
  [{ paths: [{ directory: "a" }], after: { copyTo: "./a" } }, "is a folder that the rule watches"],
  [{ paths: [] }, "must have at least one path"],
])("a section that cannot work is refused: %j", async (section, cause) => {
  const { status, body } = await node.request("PUT", "/rules/bad", {
    ...never,
    task: { activity: "core.echo" },
    files: section,
  });
  expect([status, body.detail]).toEqual([422, expect.stringContaining(cause)]);
});

test("an occurrence with several sets has the state of the one that broke, and not of the first", async () => {
  // The group names the file that each job needs: "." is always there.
  const spec = { ...never, task: { activity: "shift.need" }, files: { group: true } };
  const rule = await watch(
    node,
    "several",
    { pattern: "set-(?<file>.+)" },
    { ...spec, given: { "set-.": "a", "set-gone": "b" } },
  );
  const { jobIds } = await node.post("/rules/several/run");
  await node.reach(jobIds[0], OK);
  await node.reach(jobIds[1], "broken");
  expect((await node.get("/rules/several/occurrences")).items).toMatchObject([
    { jobId: jobIds[1], jobState: "broken", jobIds },
  ]);
  expect((await rule.status()).lastRun).toMatchObject({ jobId: jobIds[1], state: "broken" });
});
