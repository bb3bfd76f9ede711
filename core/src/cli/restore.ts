import { createReadStream, existsSync, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { databaseOption, jsonOption, refuseUrlAsFolder } from "./client/options.ts";
import { DumpProgress } from "./output/dump-progress.ts";
import { note, oneLine, printJson } from "./output/terminal.ts";
import type { KeyOptions } from "./secrets/restored-key.ts";

type Options = KeyOptions & { database?: string; json?: boolean };

export function registerRestore(program: Command): void {
  program
    .command("restore")
    .description("load a dump into an empty database that no node is using")
    .argument("<file>", "from millrace dump; - for stdin")
    .argument("[folder]", "the project; it is made if it does not exist", ".")
    .addOption(databaseOption())
    .option(
      "--key-file <file>",
      "holds the key of the dump's secrets (default: MILLRACE_SECRET_KEY, or it is asked for)",
    )
    .option("--without-secrets", "leave out the secrets, and so need no key")
    .addOption(jsonOption())
    .action(async (file: string, folder: string, { database, json, ...options }: Options) => {
      refuseUrlAsFolder(folder);
      const { locateDatabase, openDataFolder } = await import("../data-folder.ts");
      const { readDump } = await import("../store/dump/format.ts");
      const { restore } = await import("../store/dump/restore.ts");
      const { RestoredKey } = await import("./secrets/restored-key.ts");
      // A database that is named needs no project folder.
      if (!database && !existsSync(folder)) mkdirSync(folder, { recursive: true });
      const target = locateDatabase(database ? "" : openDataFolder(resolve(folder)), database);
      const key = new RestoredKey(options, target, resolve(folder));
      const progress = new DumpProgress();
      const dump = progress.follow(readDump(chunksOf(file)));
      // An open stdin would keep the process alive after a refusal.
      const { takenAt } = await restore(target, dump, undefined, key.beforeCommit).finally(() =>
        dump.return(undefined),
      );
      note(`Restored ${progress.total}, as of ${oneLine(takenAt)}.`);
      key.afterCommit();
      if (json) printJson({ file, takenAt });
    });
}

async function* chunksOf(file: string): AsyncGenerator<Uint8Array> {
  try {
    yield* file === "-" ? process.stdin : createReadStream(file, { highWaterMark: 2 ** 18 });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new Error(`${file === "-" ? "stdin" : file} cannot be read (${code ?? message}). Name a dump's file.`);
  }
}
