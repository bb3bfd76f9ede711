import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { findPluginSources } from "../../kernel/plugins/sources.ts";
import { placedError } from "../output/placed-error.ts";
import { print, printJson } from "../output/terminal.ts";
import { inspectHere, shortPath } from "./inspect-here.ts";
import { npm, QUIETLY, SDK, vendorSdk } from "./npm.ts";
import { changePackage, readPackage } from "./package-file.ts";

export async function addPlugin(given: string, { project = ".", json = false }): Promise<void> {
  const folder = resolve(project);
  if (!existsSync(folder)) throw new Error(`${project} does not exist. \`millrace init ${project}\` makes a project.`);
  // npm would take `shop` for a name on the registry, and `../shop` from the project's folder.
  const spec = existsSync(given) ? `file:${resolve(given)}` : given;
  if (spec === `file:${folder}`) throw new Error("that is the project itself. Run this in the folder of a project.");
  const undo = await keep(folder);
  try {
    const name = await install(folder, spec);
    const { manifest } = await load(folder, name);
    if (json) return printJson({ name: manifest.name, package: name });
    print(`Added the plugin ${manifest.name}, from the package ${name}.`);
    if (manifest.config) print(`It takes a configuration: \`millrace plugins config ${manifest.name} '{…}'\`.`);
    print("A node that is running loads it with `millrace plugins reload`.");
  } catch (error) {
    await undo();
    throw error;
  }
}

/** Answers with the package's name. */
async function install(folder: string, spec: string): Promise<string> {
  const sdk = await vendorSdk(folder);
  await changePackage(folder, (content) => {
    delete content.devDependencies?.[SDK.name];
    content.dependencies = { ...content.dependencies, [SDK.name]: sdk };
    // Or npm would ask the registry for the SDK on behalf of a plugin, and take whatever goes by that name there.
    content.overrides = { ...content.overrides, [SDK.name]: `$${SDK.name}` };
  });
  const before = (await readPackage(folder))?.dependencies ?? {};
  await npm(folder, "install", ...QUIETLY, "--save-prod", "--", spec);
  const after = (await readPackage(folder))?.dependencies ?? {};
  const names = Object.keys(after).filter((name) => name !== SDK.name);
  const name = names.find((each) => after[each] !== before[each]) ?? (await installedAlready(folder, spec, after));
  await changePackage(folder, (content) => {
    content.millrace = { ...content.millrace, plugins: [...new Set([...(content.millrace?.plugins ?? []), name])] };
  });
  return name;
}

async function installedAlready(folder: string, spec: string, dependencies: Record<string, string>): Promise<string> {
  const named = Object.keys(dependencies).find((name) => spec === name || spec.startsWith(`${name}@`));
  return named ?? JSON.parse(await npm(folder, "pack", "--dry-run", "--json", "--ignore-scripts", "--", spec))[0].name;
}

/** Among the project's others, since it may clash with one. */
async function load(folder: string, name: string) {
  const sources = await findPluginSources(folder);
  const others = sources.filter(({ specifier }) => specifier !== name);
  const plugin = (await inspectHere(folder, [...others, { kind: "package", specifier: name }])).at(-1);
  if (plugin && "manifest" in plugin) return plugin;
  const cause = plugin && placedError({ ...plugin.error, file: shortPath(plugin.error.file) });
  throw new Error(`${name} was not added, since it does not load: ${cause}`);
}

/** The answer puts the project's packages back as they are now. */
async function keep(folder: string): Promise<() => Promise<void>> {
  const files = ["package.json", "package-lock.json"].map((name) => join(folder, name));
  const contents = await Promise.all(files.map((file) => (existsSync(file) ? readFile(file) : undefined)));
  const made = ["node_modules", "vendor"].map((name) => join(folder, name)).filter((path) => !existsSync(path));
  return async () => {
    const lock = files[1] as string;
    const hasInstalled = existsSync(lock) && !contents[1]?.equals(await readFile(lock));
    for (const [index, file] of files.entries()) {
      const content = contents[index];
      await (content ? writeFile(file, content) : rm(file, { force: true }));
    }
    for (const path of made) await rm(path, { recursive: true, force: true });
    if (hasInstalled && contents[0] && existsSync(join(folder, "node_modules")))
      await npm(folder, "install", ...QUIETLY);
  };
}
