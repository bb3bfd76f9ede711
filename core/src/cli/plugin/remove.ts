import { resolve } from "node:path";
import { unknownName } from "../../kernel/refusal.ts";
import { print, printJson } from "../output/terminal.ts";
import { npm, QUIETLY } from "./npm.ts";
import { changePackage, readPackage } from "./package-file.ts";

export async function removePlugin(name: string, { project = ".", json = false }): Promise<void> {
  const folder = resolve(project);
  const listed = (await readPackage(folder))?.millrace?.plugins ?? [];
  if (!listed.includes(name))
    throw new Error(
      `the package ${unknownName(name, listed, `The project has added: ${listed.join(", ") || "none"}.`)}`,
    );
  await npm(folder, "uninstall", ...QUIETLY, "--", name);
  await changePackage(folder, (content) => {
    content.millrace = { ...content.millrace, plugins: listed.filter((each) => each !== name) };
  });
  if (json) return printJson({ package: name, removed: true });
  print(`Removed the package ${name}. A node that is running lets go of it with \`millrace plugins reload\`.`);
}
