import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

type Specs = Record<string, string>;

export interface PackageFile {
  private?: boolean;
  exports?: unknown;
  dependencies?: Specs;
  devDependencies?: Specs;
  peerDependencies?: Specs;
  overrides?: Record<string, unknown>;
  millrace?: { plugins?: string[] };
}

export async function readPackage(folder: string): Promise<PackageFile | undefined> {
  const file = join(folder, "package.json");
  if (!existsSync(file)) return undefined;
  try {
    return Object(JSON.parse(new TextDecoder().decode(await readFile(file))));
  } catch (error) {
    throw new Error(`${file} cannot be read: ${(error as Error).message}`);
  }
}

/** It keeps the file's indentation. */
export async function changePackage(folder: string, change: (content: PackageFile) => void): Promise<void> {
  const file = join(folder, "package.json");
  const content = (await readPackage(folder)) ?? { private: true };
  const indent = existsSync(file) ? /^[ \t]+(?=")/m.exec(await readFile(file, "utf8"))?.[0] : undefined;
  change(content);
  await writeFile(file, `${JSON.stringify(content, null, indent ?? 2)}\n`);
}
