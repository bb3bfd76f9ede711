/** What becomes of a set whose job breaks, with each kind of task. */
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { newProfile } from "../../support/hooks.ts";
import { shareNode } from "../../support/node.ts";
import { env, files as mill, words } from "../profiles/project.ts";
import { gate, jobsOf, files as shift } from "../rules/shift.ts";
import { BANK, holds, namesOf, statements, watch } from "./inbox.ts";

const picky = `
  import { readFileSync } from "node:fs";
  import { definePlugin, PermanentError, z } from "@millrace/sdk";

  export default definePlugin({
    name: "picky",
    activities: {
      read: {
        run({ files }, job) {
          const texts = files.map(({ path }) => readFileSync(job.path(path), "utf8"));
          if (texts.includes("bad")) throw new PermanentError("a bad file");
          return texts;
        },
      },
      short: { input: z.object({ n: z.string().max(1) }), run: ({ n }) => n },
    },
  });`;
const node = await shareNode(afterAll, { files: { ...shift, ...mill, "plugins/picky.ts": picky }, env });
const [OK, task, after] = ["succeeded", { activity: "picky.read" }, { delete: true }];

test("the rule names a broken set's job, and a correction brings along the files that it left unprocessed", async () => {
  const rule = await watch(node, "loose", {}, { task, files: { after }, given: { a: "bad", b: "good" } });
  const [first] = await rule.ran("broken");
  await rule.says("waiting-for-files", `The files of the broken job ${first.id} have not been processed`);
  rule.put({ a: "mended" });
  expect((await rule.ran("broken", OK))[1].output).toEqual(["mended", "good"]);
  await holds(rule.folder, []);
  expect((await rule.status()).warnings).toEqual([]);
});

test("until-success does not retry a job while one of its files is being replaced", async () => {
  const given = { a: "bad", a_sem: "" };
  const rule = await watch(node, "half", { semaphore: "_sem" }, { task, cycle: "until-success", given });
  await eventually(async () => expect((await jobsOf(node, "half"))[0].attempts).toBeGreaterThan(1));
  rmSync(join(rule.folder, "a_sem"));
  rule.put({ a: "bad" });
  await rule.says("waiting-for-files", "a has no semaphore");
  await rule.ran("broken");
  rule.put({ a: "ha" });
  await rule.ran("broken");
  rule.put({ a: "half and whole" });
  rule.put({ a_sem: "" });
  expect((await rule.ran("broken", OK))[1].output).toEqual(["half and whole"]);
});

test("until-success does not go back to a broken set whose archived file has since been corrected", async () => {
  const files = { group: true, after: { copyTo: "stale", delete: true } };
  const rule = await watch(node, "stale", BANK, { task, files, given: statements("20270105") });
  await holds(rule.folder, []);
  rule.put(statements("20270105", ["bb"], "bad"));
  await rule.ran(OK, "broken");
  rule.put(statements("20270105", ["aa"], "later"));
  const [, second] = await rule.ran(OK, "broken", "broken");
  await node.put("/rules/stale", { ...(await node.get("/rules/stale")).spec, cycle: "until-success" });
  await eventually(async () => expect((await jobsOf(node, "stale"))[2].attempts).toBeGreaterThan(2));
  expect((await node.get(`/jobs/${second.id}`)).attempts).toBe(1);
});

test("a set that the task refuses is named, and holds no other back", async () => {
  const spec = { task: { activity: "picky.short" }, files: { group: true }, given: { 1: "x", 22: "x", x: "x" } };
  const rule = await watch(node, "refused", { pattern: "(?<n>.+)" }, spec);
  expect((await rule.ran(OK, OK)).map(namesOf)).toEqual([["1"], ["x"]]);
  await rule.says("error", "n=22: input.n");
});

test("until-success resumes a set's run without repeating a step, and only then do its files go", async () => {
  const { path: file, open } = gate(node, "flow-may-end");
  const read = { activity: "picky.read", input: { files: "=parameters.files" } };
  await node.put("/flows/two", { steps: { read, need: { activity: "shift.need", after: ["read"], input: { file } } } });
  const spec = { task: { flow: "two" }, cycle: "until-success", files: { after }, given: { a: "one" } };
  const rule = await watch(node, "flowing", {}, spec);
  await eventually(async () => expect((await jobsOf(node, "flowing"))[0].attempts).toBeGreaterThan(1));
  await holds(rule.folder, ["a"]);
  open();
  await holds(rule.folder, []);
  const [{ id }] = await rule.ran(OK);
  const { steps } = await node.get(`/runs/${id}`);
  expect(await node.get(`/jobs/${steps.read.jobId}`)).toMatchObject({ attempts: 1, output: ["one"] });
});

test("a profile delivers each file once, although a broken one beside it is retried and then corrected", async () => {
  const file = join(node.folder, "delivered");
  const profile = await newProfile(node, {
    parse: { format: "json" },
    format: words,
    deliver: [{ channel: "mill.notes", file }],
  });
  const given = { a: "{", b: '{"word": "b"}' };
  const rule = await watch(node, "milled", {}, { task: { profile }, cycle: "until-success", files: { after }, given });
  const starters = async () => (await jobsOf(node, "milled")).filter(({ activity }) => activity !== "system.profile");
  await eventually(async () => expect((await starters())[0].attempts).toBeGreaterThan(1));
  await holds(rule.folder, ["a", "b"]);
  rule.put({ a: '{"word": "a"}' });
  await holds(rule.folder, []);
  expect((await starters())[1]).toMatchObject({ state: OK, output: { jobs: { length: 2 } } });
  expect(readFileSync(file, "utf8")).toBe('[null,"b;"]\n[null,"a;"]\n');
});
