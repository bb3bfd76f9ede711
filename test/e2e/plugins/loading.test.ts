import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode, startNode } from "../../support/node.ts";
import { writeFiles } from "../../support/project.ts";

const IMPORT = 'import { definePlugin } from "@millrace/sdk";';
const offer = (name, output = `"${name}"`) => `{ name: "${name}", activities: { run: { run: () => ${output} } } }`;
const plugin = (name, ...before) => [IMPORT, ...before, `export default definePlugin(${offer(name)});`].join("\n");

const node = await shareNode(afterAll, {
  env: { MILLRACE_TOKEN: "a-secret-token" },
  files: {
    "plugins/ts.ts": plugin("ts", "enum Kind { A }"),
    "plugins/js.js": plugin("js"),
    "plugins/mjs.mjs": plugin("mjs", "const __filename = new URL(import.meta.url).pathname;"),
    "plugins/cjs.cjs": `const { definePlugin } = require("@millrace/sdk");\nmodule.exports = definePlugin(${offer("cjs")});`,
    "plugins/bare.cjs": `module.exports = ${offer("bare")};`,
    "plugins/folder/index.ts": `import { word } from "./word.js";\nexport default ${offer("folder", "word")};`,
    "plugins/folder/word.ts": 'export const word: string = "folder";',
    "plugins/main/package.json": '{"main": "lib/start.js"}',
    "plugins/main/lib/start.js": plugin("main"),
    "plugins/relative.ts": `import { a } from "./_part";\nimport b from "../data.json";\nexport default ${offer("relative", "a + b.text")};`,
    "plugins/_part.ts": 'export const a = "rela";',
    "data.json": '{"text": "tive"}',
    "plugins/circle/index.ts": `import { back } from "./round.ts";\nexport const word = "circle";\nexport default ${offer("circle", "back()")};`,
    "plugins/circle/round.ts": 'import { word } from "./index.ts";\nexport const back = () => word;',
    "plugins/required.cjs": `const { word } = require("./_required.ts");\nmodule.exports = ${offer("required", "word")};`,
    "plugins/_required.ts":
      'import { compilePattern } from "@millrace/sdk/folder";\nexport const word = compilePattern && "required";',
    "plugins/ahead/package.json": '{\n"peerDependencies": {"@millrace/sdk": "^99.0.0"}}',
    "plugins/ahead/index.ts": plugin("ahead"),
    "plugins/ts.test.ts": 'throw new Error("a test is no plugin");',
    "package.json": JSON.stringify({ millrace: { plugins: ["@acme/packaged", "absent"] } }),
    "node_modules/@acme/packaged/package.json": '{"type": "module", "exports": {"import": "./index.js"}}',
    "node_modules/@acme/packaged/index.js": plugin("packaged"),

    "plugins/witness.ts": [
      'import { appendFileSync } from "node:fs";',
      'appendFileSync(__dirname + "/../importers", process.pid + "\\n");',
      `export default ${offer("witness", "process.env.MILLRACE_TOKEN")};`,
    ].join("\n"),
    "plugins/trace.ts": [
      "interface Order {\n  id: string;\n}",
      "function fail(order?: Order): never {",
      '  throw new Error("outer", { cause: new Error("inner") });\n}',
      `export default ${offer("trace", "fail()")};`,
    ].join("\n"),
    "plugins/sloppy.ts": plugin(
      "sloppy",
      'import { readFile } from "node:fs";',
      'Promise.reject(new Error("nobody awaits this"));',
      'readFile(".", () => { throw new Error("nobody catches this"); });',
      "await new Promise((resolve) => readFile(__filename, resolve));",
    ),

    "plugins/syntax.ts": plugin("syntax", "", "const = 1;"),
    "plugins/throws.ts": plugin("throws", "function check() {", '  throw new Error("no licence");', "}", "check();"),
    "plugins/throws-mjs.mjs": 'const a = 1;\nthrow new Error("no licence");',
    "plugins/throws-cjs.cjs": 'const a = 1;\nthrow new Error("no licence");',
    "plugins/deep.ts": plugin("deep", 'import "./_deep.ts";'),
    "plugins/_deep.ts": '\n\n\nthrow new Error("from a part");',
    "plugins/imports.ts": plugin("imports", "", 'import "left-pad";'),
    "plugins/exits.ts": plugin("exits", "", "process.exit(1);"),
    "plugins/kills.ts": plugin("kills", "const a = 1;", 'process.kill(process.pid, "SIGKILL");', "for (;;);"),
    "plugins/kills-mjs.mjs": 'const a = 1;\nprocess.kill(process.pid, "SIGKILL");\nfor (;;);',
    "plugins/no-default.ts": "\nexport const a = 1;",
    "plugins/misspelt.ts": 'export default {\n  name: "misspelt",\n  activites: {},\n};',
    "plugins/twin.ts": plugin("ts", ""),
    "plugins/usurper.ts": plugin("core"),
    "plugins/empty/readme.md": "",
  },
});
const pluginsOf = async (node) => (await node.get("/plugins")).items;
const plugins = await pluginsOf(node);

test.each(["ts", "js", "mjs", "cjs", "bare", "folder", "main", "relative", "packaged", "circle", "required"])(
  "the plugin %s loads with no build step and no SDK installed",
  async (name) => {
    expect(plugins.find((each) => each.name === name)).toMatchObject({ state: "loaded", activities: [`${name}.run`] });
    expect(await node.run(`${name}.run`)).toMatchObject({ state: "succeeded", output: name });
  },
);

test("parts and tests in the plugins folder are not taken for plugins", () => {
  expect(plugins.map(({ file }) => file).filter((file) => /\/_|\.test\./.test(file))).toEqual([]);
});

test.each([
  ["syntax.ts", 3, /Unexpected token/],
  ["throws.ts", 3, /^no licence$/],
  ["throws-mjs.mjs", 2, /^no licence$/],
  ["throws-cjs.cjs", 2, /^no licence$/],
  ["_deep.ts", 4, /^from a part$/],
  ["imports.ts", 3, /left-pad/],
  ["exits.ts", 3, /process\.exit\(1\)/],
  ["kills.ts", 3, /killed its runner/],
  ["kills-mjs.mjs", 2, /killed its runner/],
  ["no-default.ts", 2, /default export/],
  ["misspelt.ts", 3, /activites/],
  ["twin.ts", 3, /"ts" clashes with that of plugins\/ts\.ts/],
  ["usurper.ts", 2, /"core" clashes with that of a bundled plugin/],
  ["ahead/package.json", 2, /needs @millrace\/sdk \^99\.0\.0, and this Millrace has \d/],
  ["empty", null, /no index\.ts/],
])("the fault in plugins/%s is reported at line %s", (name, line, message) => {
  const file = `plugins/${name}`;
  expect(plugins.map(({ error }) => error).find((error) => error?.file === file)).toEqual({
    file,
    line,
    message: expect.stringMatching(message),
  });
});

test("compiled plugins are kept in the data folder, for the next thread and the next start", () => {
  expect(readdirSync(join(node.folder, "data/cache"), { recursive: true }).join()).toContain("plugins-trace");
});

test("a package that is listed and not installed is reported", () => {
  expect(plugins.find(({ name }) => name === "absent").error.message).toMatch(/npm install/);
});

test("errors that a plugin leaves uncaught while loading are logged, and jobs still run", async () => {
  expect(await node.run("sloppy.run")).toMatchObject({ state: "succeeded", attempts: 1 });
  await eventually(() => {
    for (const text of ["nobody awaits this", "nobody catches this"]) expect(node.printed.stdout).toContain(text);
  });
});

test("a stack trace points at the TypeScript line, and includes the cause", async () => {
  const { error } = await node.reach(await node.enqueue("trace.run"), "scheduled");
  expect(error.stack).toMatch(/^Error: outer\n.*fail.*plugins\/trace\.ts:5:[\s\S]*Caused by: Error: inner/);
});

test("no plugin is imported in the node's process, or given its token", async () => {
  expect(await node.run("witness.run")).toMatchObject({ state: "succeeded", output: null });
  expect(readFileSync(join(node.folder, "importers"), "utf8").split("\n")).not.toContain(String(node.pid));
});

test.concurrent.for([
  ["in a loop", "while (true) {}"],
  ["on a promise", "await new Promise(() => {});"],
])("a plugin that hangs %s is reported with its line, and the next one loads", async ([_how, hang], context) => {
  const files = { "plugins/a.ts": plugin("a", "const before = 1;", hang), "plugins/b.ts": plugin("b") };
  const node = await startNode({ files, cleanUp: context.onTestFinished });
  context.expect((await pluginsOf(node)).find(({ name }) => name === "a").error).toEqual({
    file: "plugins/a.ts",
    line: 3,
    message: "it did not finish loading within 5 s",
  });
  context.expect((await node.run("b.run")).output).toBe("b");
});

test.concurrent("a job whose plugin is missing waits, and runs when it is back", async (context) => {
  const cleanUp = context.onTestFinished;
  const files = { "plugins/away.ts": plugin("away") };
  const { folder, stop } = await startNode({ files, cleanUp });
  await stop();
  rmSync(join(folder, "plugins/away.ts"));

  const without = await startNode({ folder, cleanUp });
  const id = await without.enqueue("away.run");
  await without.run("core.echo");
  context.expect(await without.get(`/jobs/${id}`)).toMatchObject({ state: "queued", attempts: 0 });
  context.expect((await without.get(`/jobs/${id}/why`)).reason).toBe("no-node");
  await without.stop();

  writeFiles(folder, files);
  await (await startNode({ folder, cleanUp })).reach(id, "succeeded");
});

test.concurrent.for([
  ["throws", 'throw new Error("the port is taken")', /the port is taken/],
  ["kills its process", 'process.kill(process.pid, "SIGKILL")', /killed its runner/],
])("a plugin that loads once and then %s is taken out of service", async ([_how, fault, message], context) => {
  const fickle = plugin(
    "fickle",
    'import { existsSync, writeFileSync } from "node:fs";',
    `if (existsSync("loaded")) ${fault};`,
    'writeFileSync("loaded", "");',
  );
  const node = await startNode({ files: { "plugins/fickle.ts": fickle }, cleanUp: context.onTestFinished });
  const id = await node.enqueue("fickle.run");
  await eventually(async () => context.expect((await pluginsOf(node)).at(-1).error.message).toMatch(message));
  context.expect((await node.run("core.echo")).state).toBe("succeeded");
  context.expect(await node.get(`/jobs/${id}`)).toMatchObject({ state: "queued", attempts: 0 });
});
