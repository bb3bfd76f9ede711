import { createWriteStream } from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { BackupView, DefinitionView, RejectedRecord } from "@millrace/sdk/api";
import type { Command } from "commander";
import { type Client, pathOf } from "./client/client.ts";
import { Collection } from "./client/collection.ts";
import { addPaging, type PagingOptions, printPage } from "./client/paging.ts";
import { addBackupFilter } from "./jobs/restart.ts";
import { toSecond } from "./output/table.ts";
import { note, printJson } from "./output/terminal.ts";

const COLUMNS = {
  job: ({ jobId }: BackupView) => jobId,
  profile: ({ profile }: BackupView) => profile,
  state: ({ state }: BackupView) => state,
  created: ({ createdAt }: BackupView) => toSecond(createdAt),
  size: ({ size }: BackupView) => size,
  name: ({ name }: BackupView) => name,
};

/** With a little of what comes before the hit, since a cell is cut at its end. */
const around = ({ snippet = "", hit }: BackupView): string => snippet.slice(Math.max(0, (hit?.start ?? 0) - 15));

/** Or "not found" would pass for "never came". */
async function noteUnindexed(client: Client, only: string | undefined): Promise<void> {
  const { items } = await client.all<DefinitionView>("/profiles");
  const names = items
    .filter(({ name, spec }) => name === (only ?? name) && !Object(spec.backup).index)
    .map(({ name }) => name);
  if (names.length > 0)
    note(`Not searched, until they have \`backup: {index: true}\`: the profiles ${names.join(", ")}.`);
}

async function save(client: Client, path: string, file: string | undefined): Promise<void> {
  if (file === undefined && process.stdout.isTTY)
    throw new Error("a partner's bytes could act on a terminal. Name a file, or pipe them into a program.");
  const chunks = client.download(path);
  // A refusal comes with the first, and must leave no file.
  const first = await chunks.next();
  async function* all(): AsyncGenerator<Uint8Array> {
    if (!first.done) yield first.value;
    yield* chunks;
  }
  const target = file === undefined ? process.stdout : createWriteStream(file, { flags: "wx", mode: 0o600 });
  await pipeline(Readable.from(all()), target).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error.code === "EEXIST" ? new Error(`${file} exists. Name another file.`) : error;
  });
  if (file !== undefined) note(`Saved ${file}.`);
}

export function registerBackups(program: Command): void {
  const backups = new Collection<BackupView>(program, "backups", "list, search and download the inputs of profiles", {
    thing: "backup",
    key: "id",
  });

  addBackupFilter(backups.addList("list the backups, newest first", COLUMNS));

  addBackupFilter(addPaging(backups.command.command("search <text>")))
    .description("find the backups that hold a text, in profiles with backup.index")
    .action(async (q: string, query: PagingOptions & { profile?: string }) => {
      if (q === "") throw new Error("the text is empty. Give at least 3 characters.");
      await printPage(backups.options, "/backups", { ...query, q } as PagingOptions, "backups", {
        ...COLUMNS,
        text: around,
      });
      await noteUnindexed(backups.client, query.profile);
    });

  for (const [verb, what, description] of [
    ["get", "backup", "save a job's input, byte for byte"],
    ["result", "result", "save what a job has formatted"],
  ] as const) {
    backups.command
      .command(`${verb} <job>`)
      .description(description)
      .argument("[file]", "a new file (default: stdout)")
      .action(async (id: string, file?: string) => {
        if (backups.options.json && file === undefined) throw new Error("--json needs stdout to itself. Name a file.");
        await save(backups.client, `${pathOf("jobs", id)}/${what}`, file);
        if (backups.options.json) printJson({ file });
      });
  }

  addPaging(backups.command.command("rejected <job>"))
    .description("list the records that a job has set aside")
    .action((id: string, query: PagingOptions) =>
      printPage<RejectedRecord>(backups.options, `${pathOf("jobs", id)}/rejected`, query, "rejected records", {
        record: ({ record }) => record,
        line: ({ line }) => line,
        phase: ({ phase }) => phase,
        message: ({ message }) => message,
      }),
    );

  backups.command
    .command("reindex")
    .description("build the index for searches anew")
    .action(async () => {
      const answer = await backups.client.post<{ count: number }>("/backups/reindex");
      backups.report(answer, `Backups that the service fulltext will now index: ${answer.count}.`);
    });
}
