import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isInstalled } from "../../scripts/install.js";
import { makeProject, writeFiles } from "../support/project.ts";
import { checkout } from "../support/runtime.ts";

const passing = `test("passes", () => {});`;

/** The checkout's scripts in a project of two small suites, with a PATH that holds only `env`, a `curl` and `programs`. */
function miniature({ programs = {}, files = {} } = {}) {
  const projects = ["unit", "browser"].map((name) => ({ test: { name, include: [`${name}/*.js`], globals: true } }));
  const cwd = makeProject({
    "package.json": `{"type": "module"}`,
    "vitest.config.js": `export default ${JSON.stringify({ test: { projects } })};`,
    "unit/a.js": passing,
    "browser/a.js": passing,
    ...files,
  });
  cpSync(join(checkout, "scripts"), join(cwd, "scripts"), { recursive: true });
  for (const folder of ["node_modules", "bin"]) mkdirSync(join(cwd, folder));
  symlinkSync(join(checkout, "node_modules/vitest"), join(cwd, "node_modules/vitest"));
  symlinkSync("/usr/bin/env", join(cwd, "bin/env"));
  writeFiles(cwd, { "bin/curl": "" });
  for (const [name, script] of Object.entries(programs)) {
    writeFiles(cwd, { [`bin/${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(cwd, "bin", name), 0o755);
  }
  const npmTest = (args = [], env = {}) =>
    spawnSync(process.execPath, ["scripts/test.js", "--reporter=./scripts/tally.js", ...args], {
      cwd,
      env: { PATH: join(cwd, "bin"), ...env },
      encoding: "utf8",
    });
  return { cwd, npmTest };
}

const apt = {
  sudo: `shift; exec "$@"`,
  "apt-get": `echo "$@" >> apt.log; case "$*" in *install*) : > bin/chromium; esac`,
};

test.each([[[]], [["--project", "browser", "--project=unit"]]])(
  "with arguments %j, a suite whose program cannot be had is named, and the rest run",
  (args) => {
    const { status, stdout, stderr } = miniature().npmTest(args);
    expect(stderr).toMatch(/left out: browser\..*sudo apt-get install chromium chromium-headless-shell\n/);
    expect([status, stdout]).toEqual([0, "1 passed, 0 failed\n"]);
  },
);

test("a suite that this user may not run is named with the reason", () => {
  const projects = ["unit", "disk"].map((name) => ({ test: { name, include: [`${name}/*.js`], globals: true } }));
  const files = {
    "vitest.config.js": `export default ${JSON.stringify({ test: { projects } })};`,
    "disk/a.js": passing,
  };
  const { status, stdout, stderr } = miniature({ programs: { unshare: "exit 1", initdb: "" }, files }).npmTest();
  expect(stderr).toContain("left out: disk. This user cannot mount a tmpfs");
  expect([status, stdout]).toEqual([0, "1 passed, 0 failed\n"]);
});

test("the conformance suite runs only where its variable names a folder", () => {
  const projects = ["unit", "conformance"].map((name) => ({
    test: { name, include: [`${name}/*.js`], globals: true },
  }));
  const files = {
    "vitest.config.js": `export default ${JSON.stringify({ test: { projects } })};`,
    "conformance/a.js": passing,
  };
  const { npmTest } = miniature({ files });
  const { stdout, stderr } = npmTest();
  expect(stderr).toContain("left out: conformance. MILLRACE_TEST_DATA does not name the folder");
  expect(stdout).toBe("1 passed, 0 failed\n");
  expect(npmTest([], { MILLRACE_TEST_DATA: "unit" }).stdout).toBe("2 passed, 0 failed\n");
});

test("under CI=true a suite that cannot run is a failure", () => {
  const { status, stderr } = miniature().npmTest([], { CI: "true" });
  expect(stderr).toContain("left out: browser");
  expect(status).toBe(1);
});

test("a missing program is installed by apt, and its suite runs", () => {
  const { cwd, npmTest } = miniature({ programs: apt });
  expect(npmTest([], { CI: "true" })).toMatchObject({ status: 0, stdout: "2 passed, 0 failed\n" });
  expect(readFileSync(join(cwd, "apt.log"), "utf8")).toMatch(
    /update\n.*install --yes --no-install-recommends chromium chromium-headless-shell\n$/,
  );
});

test("a server's units are masked before it is installed, so that it does not start", () => {
  const { cwd, npmTest } = miniature({ programs: { ...apt, systemctl: `echo "$@" >> apt.log` } });
  const need = { program: "chromium", debian: "chromium", units: ["some.service"], projects: ["browser"] };
  writeFiles(cwd, { "scripts/test-needs.js": `export const testNeeds = ${JSON.stringify([need])};` });
  expect(npmTest().status).toBe(0);
  expect(readFileSync(join(cwd, "apt.log"), "utf8")).toMatch(/^mask some\.service\n.*update\n.*install/);
});

test("nothing is installed for suites that were not asked for", () => {
  const { cwd, npmTest } = miniature({ programs: apt });
  expect(npmTest(["unit/a.js"])).toMatchObject({ status: 0, stdout: "1 passed, 0 failed\n" });
  expect(existsSync(join(cwd, "apt.log"))).toBe(false);
});

test("the closing line counts failed tests, files that do not load and hooks that throw", () => {
  const files = {
    "unit/b.js": `test("fails", () => expect(1).toBe(2)); test.skip("waits", () => {});`,
    "unit/c.js": `throw new Error("does not load");`,
    "unit/d.js": `describe("group", () => { afterAll(() => { throw new Error("hook"); }); ${passing} });`,
  };
  const { npmTest } = miniature({ programs: { chromium: "" }, files });
  expect(npmTest()).toMatchObject({ status: 1, stdout: "3 passed, 3 failed, 1 skipped\n" });
});

test("node_modules is current only when it has every required package in its locked version", () => {
  const packages = { "": {}, "node_modules/a": { version: "2.0.0" }, "node_modules/b": { optional: true } };
  const folder = makeProject({ "package-lock.json": JSON.stringify({ packages }) });
  expect(isInstalled(folder)).toBe(false);
  writeFiles(folder, { "node_modules/a/package.json": `{"version": "1.0.0"}` });
  expect(isInstalled(folder)).toBe(false);
  writeFiles(folder, { "node_modules/a/package.json": `{"version": "2.0.0"}` });
  expect(isInstalled(folder)).toBe(true);
});
