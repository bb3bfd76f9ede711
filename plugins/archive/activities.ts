import { createReadStream, openSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { DataError, type Job, PermanentError } from "@millrace/sdk";
import { placeFile } from "@millrace/sdk/folder";
import { gunzipped, gunzippedName, gzipped } from "./gzip.ts";
import { kindOf } from "./kind.ts";
import type { Input, Limits } from "./options.ts";
import { openZip } from "./read-zip.ts";
import { type FileToZip, zipped } from "./write-zip.ts";

type Source = FileToZip & { path: string; size: number };
type Content = Pick<FileToZip, "name" | "bytes">;

/** In the form of a rule's files, so that one activity's output can be the next one's input. */
interface Made {
  files: { path: string; name: string; size: number }[];
}

function sourcesOf({ files }: Input, job: Job): Source[] {
  return files.map((file) => {
    const given = typeof file === "string" ? file : file.path;
    const path = job.path(given);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile())
      throw new PermanentError(`${JSON.stringify(given)} ${stats ? "is not a file" : "does not exist"}`);
    const bytes = { [Symbol.asyncIterator]: () => createReadStream(path)[Symbol.asyncIterator]() };
    return { path, name: basename(given), size: stats.size, modified: stats.mtimeMs, bytes };
  });
}

async function write(
  path: string,
  { name, bytes }: Content,
  { ifDifferent }: Input,
  job: Job,
): Promise<Made["files"][0]> {
  const placed = await placeFile(path, bytes, { key: job.id, ifDifferent, signal: job.signal });
  return { path: placed.path, name, size: statSync(placed.path).size };
}

/** Checks all the places before it writes to one. */
async function writeAll(contents: Content[], input: Input, job: Job): Promise<Made["files"]> {
  const folder = job.path(input.to);
  const paths = contents.map(({ name }) => {
    const path = join(folder, name);
    if (job.path(path, { write: true }) === path) return path;
    throw new PermanentError(`${JSON.stringify(name)} would be written through a link in ${JSON.stringify(input.to)}`);
  });
  const made: Made["files"] = [];
  for (const [at, content] of contents.entries()) made.push(await write(paths[at] as string, content, input, job));
  return made;
}

async function unpackOne(
  { path, name, size, bytes }: Source,
  input: Input,
  job: Job,
  limits: Limits,
): Promise<Made["files"]> {
  const kind = await kindOf(bytes);
  if (!kind) throw new DataError("it is neither zip nor gzip");
  if (kind === "gzip")
    return writeAll([{ name: gunzippedName(name), bytes: gunzipped(bytes, size, limits) }], input, job);
  const { files, close } = await openZip(openSync(path, "r"), limits);
  return writeAll(files, input, job).finally(close);
}

export async function unpack(input: Input, job: Job, limits: Limits): Promise<Made> {
  const made: Made["files"][] = [];
  for (const source of sourcesOf(input, job)) {
    try {
      made.push(await unpackOne(source, input, job, limits));
    } catch (error) {
      throw error instanceof DataError ? new DataError(`${JSON.stringify(source.name)}: ${error.message}`) : error;
    }
  }
  return { files: made.flat() };
}

function distinct(sources: Source[]): Source[] {
  const names = new Set<string>();
  for (const { name } of sources) {
    if (names.has(name))
      throw new PermanentError(`two of the files are named ${JSON.stringify(name)}. Pack them apart`);
    names.add(name);
  }
  return sources;
}

export async function zip(input: Input, job: Job): Promise<Made> {
  const content = { name: basename(input.to), bytes: zipped(distinct(sourcesOf(input, job))) };
  return { files: [await write(job.path(input.to, { write: true }), content, input, job)] };
}

export async function gzip(input: Input, job: Job): Promise<Made> {
  const contents = distinct(sourcesOf(input, job)).map(({ name, bytes }) => ({
    name: `${name}.gz`,
    bytes: gzipped(bytes),
  }));
  return { files: await writeAll(contents, input, job) };
}
