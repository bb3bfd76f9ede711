import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import sdk from "../../../../../sdk/package.json" with { type: "json" };
import type { PluginSource } from "../../messages.ts";
import type { Compiler } from "./compiler.ts";

/** A package names its TypeScript source under `millrace`, and then needs no build, and has stacks with the right lines. */
const conditions = ["millrace", "node", "import"];

interface PackageJson {
  name?: string;
  exports?: unknown;
  dependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
}

/** Where a plugin begins, and its package.json if it has one of its own. */
export interface Entry {
  file: string;
  packageFile?: string;
}

function readPackage(file: string): PackageJson {
  try {
    return Object(JSON.parse(new TextDecoder().decode(readFileSync(file))));
  } catch (error) {
    throw new Error(`its package.json cannot be read: ${(error as Error).message}`);
  }
}

export function findEntry({ kind, specifier }: PluginSource, project: string, compiler: Compiler): Entry {
  const resolve = (id: string, from: string): string | undefined => {
    const url = compiler.at(from).esmResolve(id, { conditions, try: true });
    return url ? fileURLToPath(url) : undefined;
  };
  const from = join(project, "package.json");
  if (kind === "package") {
    const file = resolve(specifier, from);
    if (!file) throw new Error("the package is not installed. Run `npm install` in the project's folder");
    return { file, packageFile: packageAbove(file) };
  }
  const own = join(specifier, "package.json");
  const packageFile = existsSync(own) ? own : undefined;
  const { name, exports } = packageFile ? readPackage(own) : {};
  const file = (name && exports ? resolve(name, own) : undefined) ?? resolve(specifier, from);
  if (!file) throw new Error("the folder has no index.ts, index.js or package.json with a `main`");
  return { file, packageFile };
}

/** One without a name only says what kind of modules a folder holds. */
function packageAbove(path: string): string | undefined {
  const folder = dirname(path);
  const file = join(folder, "package.json");
  if (existsSync(file) && readPackage(file).name) return file;
  return folder === path || folder.endsWith("node_modules") ? undefined : packageAbove(folder);
}

/** Why a package cannot have this node's SDK, if it says so itself. */
export async function sdkFault(packageFile: string): Promise<string | undefined> {
  const { peerDependencies, dependencies } = readPackage(packageFile);
  const range = peerDependencies?.[sdk.name] ?? dependencies?.[sdk.name];
  if (range === undefined) return undefined;
  const { default: semver } = await import("semver");
  // A path or a URL says nothing of versions.
  if (!semver.validRange(range) || semver.satisfies(sdk.version, range, { includePrerelease: true })) return undefined;
  return `it needs ${sdk.name} ${range}, and this Millrace has ${sdk.version}. Use a release of the plugin, or of Millrace, that fits.`;
}
