import { realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeProject } from "../../../../../test/support/project.ts";
import { checkPath } from "./path-check.ts";

const OUT = "leads out of the project's folder";
const OWN = "the project's own code";

/** A project `shop` with neighbours. `links` are made inside it. */
function scene(links: Record<string, string> = {}) {
  const files = ["shop/in/a.csv", "shop/data/admin-token", "shop/plugins/a.ts", "shop-2/a.csv", "out/deep/a.csv"];
  const top = realpathSync(makeProject(Object.fromEntries(files.map((file) => [file, ""]))));
  const folder = join(top, "shop");
  for (const [link, target] of Object.entries(links)) symlinkSync(target, join(folder, link));
  const rules = (paths, write = true) => paths.map((path) => ({ path, write }));
  const check = (path, { write = false, folders = [], readOnly = [] } = {}) => {
    const reach = { context: "shop", hosts: [], folders: [...rules(readOnly, false), ...rules(folders)] };
    return checkPath(path, write, { folder, ownFiles: [join(folder, "db/jobs.db")] }, reach);
  };
  return { top, folder, check };
}

test("a path in the project is given back absolute and without links, whether or not it exists", () => {
  const { folder, check } = scene({ alias: "in" });
  expect(check("alias/a.csv")).toBe(join(folder, "in/a.csv"));
  expect(check(join(folder, "alias/new/../b.csv"), { write: true })).toBe(join(folder, "in/b.csv"));
  for (const path of ["in/data/a.csv", "database.csv", "db/export.csv", "."])
    expect(check(path)).toBe(join(folder, path));
});

test("no path leads out, by .., by a link, or by a link to what does not exist yet", () => {
  const { top, check } = scene({ away: "../out", dangling: "../out/new.csv", twice: "dangling" });
  for (const path of ["..", "in/../../out/a", "../shop-2/a.csv", join(top, "out"), "away/new/a", "dangling", "twice"]) {
    expect(() => check(path, { write: true }), path).toThrow(OUT);
  }
});

test("a .. after a link cannot make the given path differ from the checked one", () => {
  const { folder, check } = scene({ away: "../out/deep" });
  expect(check("away/../a.csv")).toBe(join(folder, "a.csv"));
});

test("the project's own files are closed, also when the project or a parent of it is listed", () => {
  const { top, check } = scene({ "in/token": "../data/admin-token", etc: "conf" });
  const own = [
    ...[
      "plugins/new.txt",
      "services/run",
      "etc/a.xml",
      "conf/a.xml",
      "definitions/a.yaml",
      "data",
      "DATA/a",
      "in/token",
    ],
    ...["node_modules/a/b", "package.json", "package-lock.json", "deno.lock", ".env", ".git/config", "in/.git/config"],
    ...["db/jobs.db", "lib/imported.ts"],
  ];
  for (const folders of [[], ["."], [top]]) {
    for (const path of own) expect(() => check(path, { folders }), path).toThrow(OWN);
  }
  expect(() => check("db/jobs.db", { folders: ["db"] })).toThrow(OWN);
});

test("a dump in the project is closed, unless its subfolder is listed", () => {
  const { folder, check } = scene();
  for (const path of ["nightly.dump", "backups/nightly.dump.gz", "nightly.dump.0a1b2c3d.partial"])
    expect(() => check(path), path).toThrow("it may be a dump of the database");
  for (const path of ["backups/nightly.dump", "dump.csv", "a.dumpling"])
    expect(check(path, { folders: ["backups"] })).toBe(join(folder, path));
});

test("a plugins folder that is kept elsewhere stays closed when its parent is listed", () => {
  const { check } = scene({ services: "../out/deep" });
  expect(() => check("../out/deep/a.csv", { folders: ["../out"] })).toThrow(OWN);
});

test("a folder that holds the project's own files cannot be written as a whole", () => {
  const { check } = scene();
  for (const path of [".", "db", ".."]) expect(() => check(path, { write: true, folders: [".."] })).toThrow("it holds");
});

test("a listed folder is open, even one of the project's own, and its neighbours are not", () => {
  const { top, folder, check } = scene();
  const folders = ["../out/deep", "data/exports", "site"];
  expect(check("../out/deep/.hidden", { write: true, folders })).toBe(join(top, "out/deep/.hidden"));
  for (const path of ["data/exports/a.csv", "site/app.js"]) expect(check(path, { folders })).toBe(join(folder, path));
  expect(() => check("../out/deeper", { folders })).toThrow(OUT);
  expect(() => check("data/exports/../admin-token", { folders })).toThrow(OWN);
});

test("the nearest listed folder decides whether a path may be written", () => {
  const { folder, check } = scene();
  const options = { readOnly: ["."], folders: ["in/done"] };
  expect(check("in/a.csv", options)).toBe(join(folder, "in/a.csv"));
  expect(check("in/done/a.csv", { ...options, write: true })).toBe(join(folder, "in/done/a.csv"));
  expect(() => check("in/a.csv", { ...options, write: true })).toThrow(
    'may not write "in/a.csv": its folder is read-only',
  );
});

test("a folder that is open for writing opens nothing else", () => {
  const { top, check } = scene();
  expect(check("../out/a", { write: true, readOnly: ["../out"], folders: ["../out"] })).toBe(join(top, "out/a"));
  expect(() => check("../shop-2/a.csv", { folders: ["../out"] })).toThrow(OUT);
  expect(() => check("data/admin-token", { folders: [top] })).toThrow(OWN);
});

test("what is no path gets a clear error", () => {
  const { check } = scene({ a: "b", b: "a" });
  for (const path of ["", "a\0b", "a/".repeat(3000), undefined])
    expect(() => check(path)).toThrow("job.path takes a string");
  expect(() => check("a")).toThrow("go round in a circle");
});
