import { existsSync, readdirSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { print, printJson } from "../output/terminal.ts";
import { vendorSdk } from "./npm.ts";
import { scaffold } from "./scaffold.ts";

/** What suits both a plugin and an npm package. */
const NAME = /^[a-z][a-z\d_-]{0,63}$/;

export async function newPlugin(name: string, { json = false }): Promise<void> {
  if (!NAME.test(name))
    throw new Error(`a plugin's name starts with a small letter, and has up to 64 small letters, digits, "-" and "_"`);
  if (name === "core" || name === "system") throw new Error(`the name "${name}" is Millrace's own. Choose another.`);
  if (existsSync(name) && readdirSync(name).length > 0)
    throw new Error(`./${name} exists, and is not empty. Choose another name, or remove it.`);

  const files = scaffold(name, await vendorSdk(resolve(name)));
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(name, path)), { recursive: true });
    await writeFile(join(name, path), text, { flag: "wx" });
  }
  if (json) return printJson({ name, files: Object.keys(files).map((path) => join(name, path)) });
  print(`Created the plugin ${name} in ./${name}. Its activity is in src/index.ts.`);
  print(`\nTest it:\n  cd ${name}\n  npm install\n  npm test`);
  print("\nIts README says how to try it in a project, and how to ship it.");
}
