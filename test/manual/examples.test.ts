import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { program } from "../../core/src/cli/program.ts";
import { KINDS } from "../../scripts/reference/definitions.ts";
import { checkout } from "../support/runtime.ts";

const pages = readdirSync(join(checkout, "docs"), { recursive: true })
  .filter((page) => page.endsWith(".md") && !page.startsWith("reference"))
  .map((page) => ({ page, text: readFileSync(join(checkout, "docs", page), "utf8") }));

const found = (pattern) =>
  pages.flatMap(({ page, text }) => [...text.matchAll(pattern)].map(([, part]) => ({ page, part })));

function isKnown(line) {
  const words = line.trim().split(/\s+/);
  const path = [program];
  while (path[0].commands.length > 0 && /^[a-z]/.test(words[0] ?? "")) {
    const name = words.shift();
    const command = path[0].commands.find((each) => each.name() === name);
    if (!command) return false;
    path.unshift(command);
  }
  const byDefault = path[0].commands.filter((command) => command.name() === "list");
  const flags = [...path, ...byDefault].flatMap(({ options }) => options.map(({ long }) => long));
  return words.every((word) => !word.startsWith("--") || flags.includes(word));
}

test("every command that the manual shows exists, with its flags", () => {
  const lines = found(/(?:^ *|`|\| |npx )millrace ([a-z][^`|#\n]*)/gm);
  expect(lines.length).toBeGreaterThan(100);
  expect(lines.filter(({ part }) => !isKnown(part))).toEqual([]);
  expect(["jobs wy 1", "jobs --stat broken"].filter(isKnown)).toEqual([]);
});

test("every definition that the manual shows fits the schema of its kind", () => {
  const faults = found(/^```yaml\n((?:#[^\n]*\n)?kind: .*?)^```/gms).flatMap(({ page, part }) =>
    parseAllDocuments(part).map((document) => {
      const { kind, name, spec } = document.toJS();
      return { page, name, fault: document.errors[0]?.message ?? KINDS[kind][0].safeParse(spec).error?.message };
    }),
  );
  expect(faults.length).toBeGreaterThan(20);
  expect(faults.filter(({ fault }) => fault)).toEqual([]);
});
