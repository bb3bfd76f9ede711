import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { makeProject } from "../../support/project.ts";
import { checkout } from "../../support/runtime.ts";

/** The conditions, in SQL and in JavaScript, by which an outcome is recorded only for the job's current claim. */
const FENCES = [
  [/ and jobs\.fence = given\.fence and jobs\.lease is not null/g, ""],
  [/ \|\| job\.lease === null \|\| job\.fence !== ending\.fence/g, ""],
];

/** A copy of the built product without its fences. The answer is its `millrace` command. */
export function buildUnfenced(cleanUp) {
  const copy = makeProject({ "package.json": JSON.stringify({ type: "module" }) }, cleanUp);
  for (const path of ["bin", "core/dist"]) cpSync(join(checkout, path), join(copy, path), { recursive: true });
  for (const path of ["node_modules", "web"]) symlinkSync(join(checkout, path), join(copy, path));

  const files = readdirSync(join(copy, "core/dist")).map((name) => join(copy, "core/dist", name));
  for (const [fence, without] of FENCES) {
    const fenced = files.filter((file) => readFileSync(file, "utf8").match(fence));
    expect(fenced, `built files with ${fence}`).not.toEqual([]);
    for (const file of fenced) writeFileSync(file, readFileSync(file, "utf8").replace(fence, without));
  }
  return join(copy, "bin/millrace.js");
}
