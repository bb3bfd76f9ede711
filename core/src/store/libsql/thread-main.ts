/** The thread that holds the libSQL connection, whose calls block, syncs included. */
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { groupCommit } from "../group-commit.ts";
import { migrate } from "../migrate.ts";
import { StoreFull, StoreUnavailable } from "../records.ts";
import type { Operations } from "../store.ts";
import { pack, unpack } from "./columns.ts";
import { openLibsql } from "./database.ts";
import { lockFile } from "./file-lock.ts";
import type { ThreadCall, ThreadReply } from "./thread-messages.ts";

const port = parentPort as MessagePort;
let replies: ThreadReply[] = [];

function reply(message: ThreadReply): void {
  // The next tick comes once all the calls of a commit have resolved, and before the next commit begins.
  if (replies.push(message) > 1) return;
  process.nextTick(() => {
    port.postMessage(replies);
    replies = [];
  });
}

function answer(id: number, work: Promise<unknown>): void {
  work.then(
    (result) => {
      const packed = pack(result);
      reply(packed ? [id, "packed", packed] : [id, "result", result]);
    },
    (error: Error) => {
      const kind = error instanceof StoreFull ? "full" : error instanceof StoreUnavailable ? "unavailable" : "error";
      reply([id, kind, error.message, error.stack]);
    },
  );
}

async function serve(file: string, more: Operations[]): Promise<void> {
  const unlock = await lockFile(file);
  const database = openLibsql(file);
  const { invoke, idle } = groupCommit(database, (notices) => reply([null, "notices", notices]), more);
  const close = async (): Promise<void> => {
    await idle();
    await database.close();
    unlock();
  };
  await migrate(database).catch((error) => close().then(() => Promise.reject(error)));
  port.on("message", (calls: ThreadCall[]) => {
    for (const [id, name, args, first] of calls)
      answer(id, name === "close" ? close() : invoke(name, first ? [unpack(first), ...args] : args));
  });
}

export function serveStore(more: Operations[]): void {
  answer(0, serve(workerData as string, more));
}
