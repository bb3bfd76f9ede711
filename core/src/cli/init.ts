import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { jsonOption } from "./client/options.ts";
import { note, print, printJson } from "./output/terminal.ts";
import { FIRST_JOB, TEMPLATE } from "./project-template.ts";

export function registerInit(program: Command): void {
  program
    .command("init")
    .description("make a small working project; files that exist are kept")
    .argument("[folder]", "where to make it", ".")
    .addOption(jsonOption())
    .action(init);
}

async function init(folder: string, { json }: { json?: boolean }): Promise<void> {
  const items: { file: string; created: boolean }[] = [];
  for (const [name, text] of Object.entries(TEMPLATE)) {
    const path = join(folder, name);
    const created = await create(path, text).catch((error: Error) => {
      throw new Error(`${path} cannot be written (${error.message}). Choose a folder that you may write to.`);
    });
    items.push({ file: path, created });
    if (!json) print(created ? `Created ${path}` : `Kept ${path}, which exists`);
  }
  if (!/^\/?data\b/m.test(await readFile(join(folder, ".gitignore"), "utf8"))) {
    note("Add data/ to .gitignore: that folder will hold the database and the admin token.");
  }
  if (json) return printJson({ items });

  const enter = resolve(folder) === process.cwd() ? "" : `  cd ${shellWord(folder)}\n`;
  // Who came through npx has no `millrace` on the PATH.
  const npx = process.env.npm_command === "exec" ? "npx " : "";
  print(`\nStart a node, which takes up each change to these files:\n${enter}  ${npx}millrace start --watch`);
  print(`\nThen, in another terminal, run a job and get the link to the web page:\n${enter}  ${npx}${FIRST_JOB}`);
  print(`  ${npx}millrace sign-in`);
}

/** False if the file exists. */
async function create(path: string, text: string): Promise<boolean> {
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(path, text, { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

function shellWord(path: string): string {
  const word = path.startsWith("-") ? `./${path}` : path;
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
