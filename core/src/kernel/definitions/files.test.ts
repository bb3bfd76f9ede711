import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeProject } from "../../../../test/support/project.ts";
import { readDefinitionFiles } from "./files.ts";

const queue = (name) => `kind: queue\nname: ${name}\nspec:\n  timeout: 5m\n`;

async function read(files, paths = ["."], prepare = (_folder) => {}) {
  const folder = makeProject(files);
  prepare(folder);
  const { documents, problems } = await readDefinitionFiles(paths.map((path) => join(folder, path)));
  const relative = (text) => text.replaceAll(`${folder}/`, "");
  return {
    documents: documents.map((document) => ({ ...document, origin: relative(document.origin) })),
    names: documents.map(({ name }) => name),
    problems: problems.map(relative),
  };
}

test("a folder is searched in name order, without hidden files, backups and other types", async () => {
  const { names, problems } = await read({
    "c.YML": queue("c"),
    "b/inner.yaml": queue("b"),
    "a.yaml": queue("a"),
    ...Object.fromEntries(
      [".a.yaml", ".git/a.yaml", "a.yaml~", "#a.yaml#", "~$a.yaml", "a_BASE_12.yaml", "a.txt"].map((n) => [n, "]"]),
    ),
  });
  expect({ names, problems }).toEqual({ names: ["a", "b", "c"], problems: [] });
});

test("links are followed, and no file is read twice", async () => {
  const { names, problems } = await read({ "in/a.yaml": queue("a"), "b.txt": queue("b") }, ["in", "in/a.yaml"], (f) => {
    symlinkSync(join(f, "in"), join(f, "in/loop"));
    symlinkSync(join(f, "b.txt"), join(f, "in/b.yaml"));
  });
  expect({ names, problems }).toEqual({ names: ["a", "b"], problems: [] });
});

test("each document has its file and line, and empty ones are skipped", async () => {
  const { documents } = await read({ "a.yaml": `# note\n---\n${queue("a")}---\n---\n\nkind: queue\nname: 007\n---\n` });
  expect(documents).toEqual([
    { kind: "queue", name: "a", spec: { timeout: "5m" }, origin: "a.yaml:3" },
    { kind: "queue", name: "007", spec: {}, origin: "a.yaml:10" },
  ]);
});

test.each([
  ["a byte order mark", `\uFEFF${queue("a")}`],
  ["CRLF", queue("a").replaceAll("\n", "\r\n")],
  ["CR", queue("a").replaceAll("\n", "\r")],
  ["a capital in its kind", queue("a").replace("queue", "Queue")],
  ["a merge key", "kind: queue\nname: a\nspec:\n  <<: {timeout: 5m}\n"],
])("a file with %s reads the same", async (_form, text) => {
  const { documents } = await read({ "a.yaml": text });
  expect(documents).toEqual([{ kind: "queue", name: "a", spec: { timeout: "5m" }, origin: "a.yaml:1" }]);
});

test("an integer past 2^53 keeps its digits", async () => {
  const { documents } = await read({ "a.yaml": "kind: queue\nname: a\nspec: [8202522731445525542, 3]" });
  expect(documents[0].spec).toEqual([8202522731445525542n, 3]);
});

const head = "kind: queue\nname: a\n";
const bomb = Array.from({ length: 12 }, (_, n) => `  k${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]\n`).join("");

test.each([
  ["a tab", `${head}spec:\n\ttimeout: 5m\n`, /^a.yaml:4: bad YAML: Tabs.*Indent with spaces/],
  ["a missing separator", queue("a") + queue("b"), /^a.yaml:5: .*"---" between/],
  ["a no-break space", "kind: queue\nname:\u00a0a\nspec: {}", /no-break space at a.yaml:2/],
  ["a missing kind", "name: a", /^a.yaml:1: "kind" is missing/],
  ["an empty name", "kind: queue\nname:", /^a.yaml:1: "name" is missing/],
  ["a list for a name", "kind: queue\nname: [a]", /^a.yaml:1: "name" is not plain text/],
  ["an unknown key", `${head}timeout: 5m`, /^a.yaml:3: the key "timeout" is unknown.*below "spec"/],
  ["a capital in a key", "Kind: Queue\nname: a", /^a.yaml:1: .*Did you mean "kind"/],
  ["a list of definitions", "- kind: queue", /^a.yaml:1: this is not a definition/],
  ["a tag", `${head}spec: !env HOME`, /^a.yaml:3: .*Remove the tag/],
  ["infinity", `${head}spec: {concurrency: .inf}`, /^a.yaml:1: .*Infinity/],
  ["Latin-1", Buffer.from(`${head}# Müller`, "latin1"), /^a.yaml:3: the text is not UTF-8/],
  ["a huge file", "#".repeat(5 * 2 ** 20), /^a.yaml: the file is larger than 4 MB/],
  ["an alias bomb", `${head}spec:\n  k0: &a0 [x]\n${bomb}`, /^a.yaml:1: .*without aliases/],
  ["a bomb of empty lists", `${head}spec:\n  k0: &a0 []\n${bomb}`, /^a.yaml:1: .*aliases/],
  ["an alias that contains itself", `${head}spec: &a [*a]`, /^a.yaml:1: .*contains itself/],
  ["endless nesting", `${head}spec: ${"[".repeat(20_000)}${"]".repeat(20_000)}`, /^a.yaml:3: .*less deeply/],
])("%s is reported, and other files are still read", async (_flaw, text, problem) => {
  const { names, problems } = await read({ "a.yaml": text, "z.yaml": queue("z") });
  expect({ names, problems }).toEqual({ names: ["z"], problems: [expect.stringMatching(problem)] });
});

test("a second definition of one name is reported with both places", async () => {
  const { names, problems } = await read({ "a.yaml": queue("a"), "b.yaml": `${queue("b")}---\n${queue("a")}` });
  expect(names).toEqual(["a", "b"]);
  expect(problems).toEqual(['b.yaml:6: queue "a" is already defined at a.yaml:1. Remove or rename one.']);
});

test("a path that does not exist is reported", async () => {
  expect((await read({}, ["nowhere"])).problems).toEqual(["nowhere: there is no such file or folder. Check the path."]);
});

test("the settings need no name", async () => {
  expect((await read({ "a.yaml": "kind: settings\nspec: {language: cs}" })).names).toEqual(["settings"]);
});
