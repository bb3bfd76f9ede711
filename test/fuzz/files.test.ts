import { stringifyJson } from "@millrace/sdk/json";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toYaml } from "../../core/src/cli/output/yaml.ts";
import { parseDefinitions } from "../../core/src/kernel/definitions/yaml-documents.ts";
import { locate } from "../../core/src/runner/thread/code/locate.ts";
import { decodeRow, type Heading, readDump, writeDump } from "../../core/src/store/dump/format.ts";
import { fuzz, longTexts, seeded, textsNear } from "./texts.ts";

const head = "kind: queue\nname: a\nspec:\n";
const lines = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");

test("any definition file gives definitions that JSON can hold, and problems with their lines", () => {
  const examples = [`${head}  retry: &r {attempts: 3}\n  b: [*r, "x", 1e3]\n  <<: *r\n---\n${head}  c: |\n    text\n`];
  const pieces = [
    "[",
    "]",
    "{",
    ": ",
    "- ",
    "? ",
    "&r ",
    "*r",
    "!!",
    "---\n",
    "%YAML 1.1\n",
    "#",
    "'",
    "<<: ",
    "9",
    ",",
  ];
  fuzz({ examples, pieces, length: 5000 }, (text) => {
    for (const { problem, kind, name, spec } of parseDefinitions(text, "a.yaml")) {
      if (problem === undefined)
        expect([typeof kind, typeof name, typeof stringifyJson(spec)]).toEqual(["string", "string", "string"]);
      else expect(problem).toMatch(/^a\.yaml:\d+: .*[.?]$/s);
    }
  });
});

test.each([
  ["100,000 keys", lines(100_000, (n) => ` k${n}: 1\n`), undefined],
  ["a key that comes twice", " a: {b: 1, 'b': 2}", /^a.yaml:4: .*"b" is given twice/],
  ["30,000 aliases", lines(30_000, (n) => ` - &a${n} x\n - *a${n}\n`), /2000 anchors and aliases/],
  ["4 MB of stray brackets", "]".repeat(4_000_000), /1000000 YAML tokens/],
  ["an integer of 1,001 digits", ` a: ${"9".repeat(1001)}`, /1000 digits/],
])("a definition with %s is answered", (_what, spec, problem) => {
  expect(parseDefinitions(head + spec, "a.yaml")[0].problem).toEqual(problem && expect.stringMatching(problem));
});

test("a text with a million line breaks is exported", () => {
  expect(toYaml(`${"\n".repeat(1_000_000)}x`).length).toBeGreaterThan(1_000_000);
});

test("any error of a plugin that loads is given a place", () => {
  const examples = [
    "ParseError: Unexpected token  \n /p/a.ts:3:14",
    "Error: no\n    at /p/a.ts:7:1\nRequire stack:\n- b",
  ];
  const reached = { file: "/p/a.ts", line: 2 };
  expect(examples.map((message) => locate({ message, stack: message }, reached).line)).toEqual([3, 7]);
  fuzz({ examples, pieces: ["ParseError: ", ":", "1", ":1:1", "/p/a.ts:", " \n", "-"] }, (text) => {
    const { message, file, line } = locate({ message: text, stack: text }, reached);
    expect([typeof message, file !== "", Number.isInteger(line)]).toEqual(["string", true, true]);
  });
});

const rows = [
  [1, "é\n", null],
  [2n ** 62n, "", Buffer.from("bytes")],
];
let dump = "";
const header = { release: "0.1.0", migration: 1, takenAt: "2027-01-31T08:00:00Z", lastId: 2 };
for await (const text of writeDump(header, [{ table: "t", columns: ["a", "b", "c"], batches: [rows] }])) dump += text;

async function rowsOf(chunks) {
  const read = [];
  let heading: Heading | undefined;
  for await (const part of readDump(chunks)) {
    heading = part.heading ?? heading;
    if (heading) read.push(...(part.rows ?? []).map((line) => decodeRow(line, heading)));
  }
  return read;
}

test("any dump, in chunks of any size, gives the rows that were written or a reason", async () => {
  const pieces = ["[", "]", "{", "}", ",", '"', "1", "\n[]\n", '{"toString":1}', "null", "true"];
  async function check(text, size) {
    const bytes = Buffer.from(text);
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
      bytes.subarray(n * size, (n + 1) * size),
    );
    const read = await rowsOf(chunks).catch((error) => error);
    if (text === dump || !(read instanceof Error)) expect(read).toEqual(rows);
    else expect(read.message).toMatch(/^(the dump is|this is not a file)/);
  }
  await check(dump, 1);
  await fc.assert(fc.asyncProperty(textsNear([dump], pieces), fc.integer({ min: 1, max: 400 }), check), seeded);
  for (const text of longTexts([dump], pieces, 100_000)) await check(text, 65_536);
});
