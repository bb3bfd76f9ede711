import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { checkout } from "../support/runtime.ts";

const SEARCHED = ["docs", "examples", "core", "sdk", "plugins", "web", "scripts", "test"];

const filesBelow = (folder) =>
  readdirSync(join(checkout, folder), { withFileTypes: true }).flatMap((entry) => {
    if (/^(\.|node_modules$|dist$|data$)/.test(entry.name)) return [];
    if (!entry.isDirectory()) return join(folder, entry.name);
    return folder || SEARCHED.includes(entry.name) ? filesBelow(join(folder, entry.name)) : [];
  });

const files = filesBelow("");
const pages = files.filter((file) => file.endsWith(".md"));
const read = (file) => readFileSync(join(checkout, file), "utf8");
const proseOf = (page) => read(page).replace(/^```.*?^```/gms, "");

const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );

const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    from: page,
    to: path ? join(dirname(page), path) : page,
    anchor,
  }));

const isDead = ({ to, anchor }) => !existsSync(join(checkout, to)) || (anchor && !anchorsOf(to).includes(anchor));

test("every relative link leads to a file, and to a heading in it", () => {
  expect(pages.flatMap(linksOf).filter(isDead)).toEqual([]);
});

test("every page that the code names exists", () => {
  const named = files
    .filter((file) => /\.(tsx?|js|yaml)$/.test(file))
    .flatMap((from) =>
      [...read(from).matchAll(/\b(docs\/[\w/-]+\.md)(?:#([\w-]+))?/g)].map(([, to, anchor]) => ({ from, to, anchor })),
    );
  expect(named).not.toEqual([]);
  expect(named.filter(isDead)).toEqual([]);
});

test("the README's tables list every page", () => {
  const rows = read("README.md").match(/^\|.*/gm).join("\n");
  expect(pages.filter((page) => page.startsWith("docs/") && !rows.includes(`](${page})`))).toEqual([]);
});
