import { execFile } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { makeProject } from "../support/project.ts";
import { checkout } from "../support/runtime.ts";

const isInherited = ([name]) => !/^(npm_|GIT_|MILLRACE_|VITEST|NODE_ENV$|INIT_CWD$)/.test(name);

/** A user's shell: without what `npm test` adds, such as the checkout's tools on PATH. */
export const userEnv = {
  ...Object.fromEntries(Object.entries(process.env).filter(isInherited)),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.endsWith(join("node_modules", ".bin")))
    .join(delimiter),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  // Users need no compiler. With one, each install would build ssh2's optional addons.
  CC: "false",
  CXX: "false",
  // The checkout has just been built from the same files.
  TURBO_CACHE_DIR: join(checkout, ".turbo/cache"),
};

/** Runs a program in a folder, and gives its stdout. It throws unless the program succeeds. */
export async function sh(cwd, program, ...args) {
  return (await promisify(execFile)(program, args, { cwd, env: userEnv })).stdout;
}

/**
 * What a clone would hold if the working tree were committed now. Installs and builds happen in it, because in the
 * checkout they would clean the dist folders that other test files are running from.
 */
export async function freshClone(cleanUp = undefined) {
  const clone = makeProject({}, cleanUp);
  const listed = await sh(checkout, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of listed.split("\0").filter((file) => file && existsSync(join(checkout, file)))) {
    cpSync(join(checkout, file), join(clone, file));
  }
  const settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgSign=false"];
  await sh(clone, "git", "init", "--quiet");
  await sh(clone, "git", "add", "--all");
  await sh(clone, "git", ...settings.flatMap((setting) => ["-c", setting]), "commit", "--quiet", "--message=Snapshot");
  return clone;
}
