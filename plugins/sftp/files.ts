import { posix } from "node:path";
import { FileChanged } from "@millrace/sdk/folder";
import type { Attributes, Stats } from "ssh2";
import { NO_SUCH_FILE, Refused, type Session } from "./session.ts";

/** Every server takes requests of this size. Many are under way at once, so that a far one is not slow. */
const CHUNK = 32_000;
const AHEAD = 64;

export const stampOf = ({ size, mtime }: Pick<Attributes, "size" | "mtime">): string => `${size}:${mtime}`;

const unlessRefused = (error: unknown): void => {
  if (!(error instanceof Refused)) throw error;
};

/** It is awaited later, or not at all if an earlier one fails. */
function heldBack<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(() => {});
  return promise;
}

/** A file's bytes. If it does not have this stamp before and after, the stream ends in a `FileChanged`. */
export async function* download(session: Session, path: string, stamp: string): AsyncGenerator<Uint8Array> {
  const what = `read ${JSON.stringify(path)}`;
  const handle = await session
    .ask<Buffer>(what, (sftp, done) => sftp.open(path, "r", done))
    .catch((error) => Promise.reject(error.status === NO_SUCH_FILE ? new FileChanged(path) : error));

  async function checkedSize(): Promise<number> {
    const stats = await session.find(path);
    if (!stats?.isFile() || stampOf(stats) !== stamp) throw new FileChanged(path);
    return stats.size;
  }

  async function read(position: number, length: number): Promise<Buffer> {
    const buffer = Buffer.allocUnsafe(length);
    for (let at = 0; at < length; ) {
      const got = await session.ask<number>(what, (sftp, done) =>
        sftp.read(handle, buffer, at, length - at, position + at, done),
      );
      if (!got) throw new FileChanged(path);
      at += got;
    }
    return buffer;
  }

  try {
    const size = await checkedSize();
    const asked: Promise<Buffer>[] = [];
    for (let position = 0; position < size; position += CHUNK) {
      asked.push(heldBack(read(position, Math.min(CHUNK, size - position))));
      if (asked.length === AHEAD) yield await (asked.shift() as Promise<Buffer>);
    }
    for (const rest of asked) yield await rest;
    await checkedSize();
  } finally {
    await session.ask(what, (sftp, done) => sftp.close(handle, done)).catch(() => {});
  }
}

/** Writes a file, and has the server sync it if it can. */
export async function upload(
  session: Session,
  path: string,
  bytes: AsyncIterable<Uint8Array> | Uint8Array[],
): Promise<void> {
  const what = `write in ${JSON.stringify(posix.dirname(path))}`;
  const handle = await session.ask<Buffer>(what, (sftp, done) => sftp.open(path, "w", done));
  const asked: Promise<void>[] = [];
  let position = 0;
  for await (const chunk of bytes) {
    for (let at = 0; at < chunk.length; at += CHUNK) {
      const part = Buffer.from(chunk.subarray(at, at + CHUNK));
      asked.push(heldBack(session.ask(what, (sftp, done) => sftp.write(handle, part, 0, part.length, position, done))));
      position += part.length;
      if (asked.length === AHEAD) await asked.shift();
    }
  }
  await Promise.all(asked);
  await session.ask(what, (sftp, done) => sftp.ext_openssh_fsync(handle, done)).catch(unlessUnsupported);
  await session.ask(what, (sftp, done) => sftp.close(handle, done));
}

/** ssh2 throws this, without a code, for an extension that the server does not have. */
export function unlessUnsupported(error: Error): "unsupported" {
  if (/does not support/.test(error.message)) return "unsupported";
  throw error;
}

export const remove = (session: Session, path: string): Promise<void> =>
  session.ask(`delete ${JSON.stringify(path)}`, (sftp, done) => sftp.unlink(path, done));

/** By the protocol, it fails if the new name is taken. */
export const rename = (session: Session, from: string, to: string): Promise<void> =>
  session.ask(`rename a file to ${JSON.stringify(to)}`, (sftp, done) => sftp.rename(from, to, done));

export async function makeFolder(session: Session, path: string): Promise<void> {
  const exists = (): Promise<unknown> =>
    session.ask<Stats>("look", (sftp, done) => sftp.stat(path, done)).catch(unlessRefused);
  if (posix.dirname(path) === path || (await exists())) return;
  await makeFolder(session, posix.dirname(path));
  await session
    .ask(`make the folder ${JSON.stringify(path)}`, (sftp, done) => sftp.mkdir(path, done))
    // Another job may have made it meanwhile.
    .catch(async (error) => (await exists()) || Promise.reject(error));
}
