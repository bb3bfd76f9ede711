import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import sdk from "../../../../sdk/package.json" with { type: "json" };

export const SDK = { name: sdk.name, version: sdk.version };

export const QUIETLY = ["--no-audit", "--no-fund", "--loglevel=error"];

/** Runs npm, with its messages on stderr, and gives what it answers. */
export async function npm(cwd: string, ...args: string[]): Promise<string> {
  const child = spawn("npm", args, { cwd, stdio: ["inherit", "pipe", "inherit"] });
  const [answer, [code]] = await Promise.all([text(child.stdout), once(child, "close")]).catch((error: Error) => {
    throw new Error(`npm could not be run (${error.message}). Install Node.js, which brings it.`);
  });
  if (code !== 0) throw new Error(`npm ${args[0]} failed: see its message above`);
  return answer;
}

/** Packs this Millrace's own SDK, which is on no registry, into the folder's vendor/. Answers with its npm spec. */
export async function vendorSdk(folder: string): Promise<string> {
  const vendor = join(folder, "vendor");
  await mkdir(vendor, { recursive: true });
  const name = `millrace-sdk-${SDK.version}.tgz`;
  // A lock file may hold the hash of the one that is there.
  if (!existsSync(join(vendor, name))) await packSdk(vendor);
  return `file:vendor/${name}`;
}

/** The installed package has the SDK's files but no second manifest, which bundlers would follow and Node would not. */
async function packSdk(destination: string): Promise<void> {
  // From core/dist, in a clone and in an installed package alike.
  const source = fileURLToPath(new URL("../../sdk", import.meta.url));
  const staged = await mkdtemp(join(tmpdir(), "millrace-"));
  try {
    for (const part of [...sdk.files, "README.md", "LICENSE"])
      await cp(join(source, part), join(staged, part), { recursive: true });
    await writeFile(join(staged, "package.json"), JSON.stringify({ ...sdk, scripts: undefined }, null, 2));
    await npm(destination, "pack", staged, "--loglevel=error", "--pack-destination=.");
  } finally {
    await rm(staged, { recursive: true });
  }
}
