import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode, startNode } from "../../support/node.ts";
import { writeFiles } from "../../support/project.ts";
import { millrace } from "../../support/runtime.ts";
import { act, cyclesOf, shows } from "../services/project.ts";

const index = (more = "") => `
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import data from "./data.json";
import old from "./old.cjs";
import { word } from "./word.ts";

const until = async (done) => { while (!done()) await sleep(20); };
const all = async () => [word, data.word, old.word, (await import("./late.mjs")).word].join();
export default {
  name: "shop",
  activities: {
    say: { run: all },
    apart: { ownRunner: true, run: all },
    hold: { run: (_input, job) => (job.progress("held"), until(() => existsSync("go")).then(all)) },
    stay: { run: (_input, job) => (job.progress(word), until(() => job.signal.aborted)) },
    ${more}
  },
  channels: { feed: { receiver: {
    listen: (_options, inbox) => (inbox.log.info("listening as " + word), inbox.alive(), until(() => inbox.signal.aborted)),
  } } },
  services: { watch: { activity: "stay" } },
};`;
const version = (word) => ({
  "plugins/shop/index.ts": index(),
  "plugins/shop/word.ts": `export const word: string = "${word}";`,
  "plugins/shop/data.json": JSON.stringify({ word }),
  "plugins/shop/old.cjs": `exports.word = "${word}";`,
  "plugins/shop/late.mjs": `export const word = "${word}";`,
});
const said = (word) => Array(4).fill(word).join();
const calm = `export default {
  name: "calm",
  activities: { stay: { run: (_input, job) => (job.progress("calm"), new Promise((end) => job.signal.onabort = end)) } },
  services: { watch: { activity: "stay" } },
};`;

const node = await shareNode(afterAll, { files: { ...version("one"), "plugins/calm.ts": calm } });
const edit = (files) => writeFiles(node.folder, files);
const reload = async () => (await node.post("/plugins/reload")).items.find(({ name }) => name === "shop");
const output = async (activity, on = node) => (await on.run(activity)).output;

test("jobs after a reload run the new code, and one that was running ends on the old", async () => {
  const held = await node.enqueue("shop.hold");
  await eventually(async () => expect((await node.get(`/jobs/${held}`)).progress).toBe("held"));
  edit(version("two"));
  expect(await output("shop.apart")).toBe(said("one"));

  expect(await reload()).toMatchObject({ state: "loaded", error: null });
  expect(await output("shop.say")).toBe(said("two"));
  edit({ go: "" });
  expect(await node.reach(held, "succeeded")).toMatchObject({ output: said("one"), attempts: 1 });
});

test("a broken edit shows its error, and the old version serves, in new threads too", async () => {
  edit({ ...version("three"), "plugins/shop/late.mjs": "\nexport const = 1;" });
  rmSync(join(node.folder, "plugins/shop/data.json"));
  const { code, stdout } = await millrace(["plugins", "reload"], { cwd: node.folder });
  expect([code, stdout]).toEqual([1, expect.stringMatching(/earlier version[\s\S]*plugins\/shop\/late\.mjs:2: /)]);
  expect(await output("shop.say")).toBe(said("two"));

  edit({ ...version("three"), "plugins/shop/word.ts": "\n\nprocess.exit(3);" });
  expect(await reload()).toMatchObject({ state: "loaded", error: { file: "plugins/shop/word.ts", line: 3 } });
  expect(await output("shop.apart")).toBe(said("two"));
});

test("a new activity can be enqueued at once, and its stack has the line of its TypeScript", async () => {
  const added = index('fail: { run(): never {\n throw new Error("no"); } },');
  edit({ ...version("four"), "plugins/shop/index.ts": added });
  expect((await reload()).error).toBeNull();
  const { error } = await node.reach(await node.enqueue("shop.fail"), "scheduled");
  const line = added.split("\n").findIndex((text) => text.includes("throw")) + 1;
  expect(error.stack.split("\n")[1]).toContain(`plugins/shop/index.ts:${line}:`);
});

test("the services and listeners of a changed plugin restart on the new code, and others go on", async () => {
  await node.put("/profiles/feed", { receive: { channel: "shop.feed" } });
  const listener = (await node.get("/profiles/feed")).status.service;
  const heard = async () => JSON.stringify(await node.get(`/services/${listener}/logs`));
  for (const sid of ["shop.watch", "calm.watch"]) await act(node, sid, "enable");
  await shows(node, "shop.watch", { text: "four" });
  await shows(node, "calm.watch", { text: "calm" });
  await eventually(async () => expect(await heard()).toContain("listening as four"));

  edit(version("five"));
  await reload();
  await shows(node, "shop.watch", { text: "five", failures: 0 });
  await eventually(async () => expect(await heard()).toContain("listening as five"));
  expect(await cyclesOf(node, "calm.watch")).toMatchObject([{ state: "running" }]);
});

test("a plugin whose files are gone is taken out of service", async () => {
  rmSync(join(node.folder, "plugins/shop"), { recursive: true });
  expect(await reload()).toBeUndefined();
  const id = await node.enqueue("shop.say");
  await node.run("core.echo");
  expect((await node.get(`/jobs/${id}/why`)).reason).toBe("no-node");
});

test("with --watch, a new plugin, an edit of what it imports and a missing file each lead to a reload, and definitions follow their files", async () => {
  const watching = await startNode({ args: ["--watch"] });
  const view = async () => (await watching.get("/plugins")).items.find(({ name }) => name === "late");
  const change = (files) => writeFiles(watching.folder, files);
  change({
    "plugins/late.ts":
      'import { word } from "../lib/word.ts";\nexport default { name: "late", activities: { say: { run: () => word } } };',
    "lib/word.ts": 'export const word = "one";',
  });
  await eventually(async () => expect((await view()).state).toBe("loaded"));

  change({ "lib/word.ts": 'export { word } from "./other.ts";' });
  await eventually(async () => expect((await view()).error.message).toContain("./other.ts"));
  expect(await output("late.say", watching)).toBe("one");
  for (const concurrency of [1, 2, 1]) {
    change({ "definitions/q.yaml": `{kind: queue, name: late, spec: {concurrency: ${concurrency}}}` });
    await eventually(async () => expect((await watching.get("/queues/late")).spec.concurrency).toBe(concurrency));
  }

  change({ "lib/other.ts": 'export const word = "two";' });
  await eventually(async () => expect((await view()).error).toBeNull());
  expect(await output("late.say", watching)).toBe("two");
});
