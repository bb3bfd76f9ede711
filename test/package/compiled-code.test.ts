import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeProject, writeFiles } from "../support/project.ts";
import { checkout, denoProgram } from "../support/runtime.ts";

const saying = (word) => ({ "dist/say.bundle.cjs": `console.log("${word}"); whenWarm();` });

/** The built launcher, in front of a program of one line. */
function program(files = {}, [runtime, ...flags] = [process.execPath]) {
  const launcher = readFileSync(join(checkout, "core/dist/cli.cjs"), "utf8");
  const folder = makeProject({ "dist/say.cjs": launcher, ...saying("one"), ...files });
  return {
    folder,
    run: () => execFileSync(runtime, [...flags, join(folder, "dist/say.cjs")], { encoding: "utf8" }).trim(),
    kept: () => join(folder, ".cache", readdirSync(join(folder, ".cache"))[0]),
  };
}

test.each([
  ["Node", [process.execPath]],
  ["Deno", [denoProgram(), "run", "-A"]],
])("on %s, compiled code is used again until the program changes, even at the same length", (_, runtime) => {
  const { folder, run, kept } = program({}, runtime);
  run();
  const { ino } = statSync(kept());
  expect([run(), statSync(kept()).ino]).toEqual(["one", ino]);
  writeFiles(folder, saying("two"));
  expect(run()).toBe("two");
});

test("compiled code that was cut short is made anew", () => {
  const { run, kept } = program();
  run();
  truncateSync(kept(), 100);
  expect(run()).toBe("one");
  expect(statSync(kept()).size).toBeGreaterThan(100);
});

test("a program runs where its compiled code cannot be kept", () => {
  expect(program({ ".cache": "no folder" }).run()).toBe("one");
});
