import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkout, fail, run } from "./run.js";

const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

/** Whether each package of the lock file is there in its version. It reads no stamp, so any install counts. */
export function isInstalled(folder) {
  return Object.entries(readJson(join(folder, "package-lock.json")).packages).every(([path, locked]) => {
    if (!path.includes("node_modules/")) return true;
    const manifest = join(folder, path, "package.json");
    if (!existsSync(manifest)) return Boolean(locked.optional);
    return locked.link || readJson(manifest).version === locked.version;
  });
}

/** Brings a folder's node_modules in line with its lock file. */
export function install(folder = checkout) {
  if (isInstalled(folder)) return;
  console.error(`Installing the packages of ${join(folder, "package-lock.json")}`);
  // NODE_ENV=production would leave out the build tools. No dependency needs its install script.
  const flags = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  if (!run("npm", ["ci", ...flags], { cwd: folder })) fail(`\`npm ci\` failed in ${folder}: see its message above.`);
}
