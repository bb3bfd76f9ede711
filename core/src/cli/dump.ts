import { randomUUID } from "node:crypto";
import { rmSync, statSync } from "node:fs";
import { open, rename } from "node:fs/promises";
import { dirname } from "node:path";
import type { Command } from "commander";
import { syncPath } from "../sync-path.ts";
import { Client } from "./client/client.ts";
import { type ClientOptions, clientCommand } from "./client/options.ts";
import { DumpProgress } from "./output/dump-progress.ts";
import { note, printJson } from "./output/terminal.ts";

type Sink = (chunk: Uint8Array) => Promise<void>;

export function registerDump(program: Command): void {
  clientCommand(program, "dump")
    .description("save a consistent copy of a running node's database")
    .argument("[file]", "- for stdout (default: stdout, or a dated file if that is a terminal)")
    .action(async (named: string | undefined, options: ClientOptions) => {
      const client = new Client(options);
      const file = named ?? (process.stdout.isTTY ? datedName() : "-");
      if (options.json && file === "-") throw new Error("--json needs stdout to itself. Name a file.");
      const progress = new DumpProgress();
      const copy = (sink: Sink): Promise<void> => copyDump(client, sink, progress);
      await (file === "-" ? toStdout(copy) : toFile(file, copy));
      note(`Dumped ${progress.total}${file === "-" ? "" : ` to ${file}`}.`);
      if (options.json) printJson({ file });
    });
}

const datedName = (): string => `millrace-${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}.dump`;

/** Resolves only if what the sink got is a whole dump. */
async function copyDump(client: Client, sink: Sink, progress: DumpProgress): Promise<void> {
  const { DUMP_TYPE, readDump } = await import("../store/dump/format.ts");
  async function* copied(): AsyncGenerator<Uint8Array> {
    for await (const chunk of client.download("/dump", DUMP_TYPE)) {
      await sink(chunk);
      yield chunk;
    }
  }
  for await (const _part of progress.follow(readDump(copied())));
}

function toStdout(copy: (sink: Sink) => Promise<void>): Promise<void> {
  // The write that failed reports it.
  process.stdout.on("error", () => {});
  return copy(
    (chunk) =>
      new Promise((resolve, reject) => {
        process.stdout.write(chunk, (error) => (error ? reject(unwritable("stdout", error)) : resolve()));
      }),
  );
}

/** The file is written under another name, and takes its own once it is whole and on disk. */
async function toFile(file: string, copy: (sink: Sink) => Promise<void>): Promise<void> {
  // The rename would put a file in the place of a device or a pipe.
  if (statSync(file, { throwIfNoEntry: false })?.isFile() === false)
    throw new Error(`${file} is not a regular file. Name one, or - for stdout.`);
  const draft = `${file}.${randomUUID().slice(0, 8)}.partial`;
  const discard = (): void => rmSync(draft, { force: true });
  const refuse = (error: Error): Promise<never> => Promise.reject(unwritable(file, error));
  const interrupted = (): never => {
    discard();
    note("error: the dump was interrupted, and nothing was saved.");
    return process.exit(1);
  };
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, interrupted);

  const handle = await open(draft, "wx", 0o600).catch(refuse);
  try {
    await copy((chunk) => handle.appendFile(chunk).catch(refuse));
    await handle.sync().catch(refuse);
    await rename(draft, file).catch(refuse);
  } finally {
    await handle.close();
    discard();
    for (const signal of ["SIGINT", "SIGTERM"]) process.off(signal, interrupted);
  }
  if (process.platform !== "win32") await syncPath(dirname(file));
}

function unwritable(where: string, { code, message }: NodeJS.ErrnoException): Error {
  return new Error(`the dump cannot be written to ${where} (${code ?? message}). Choose another place.`);
}
