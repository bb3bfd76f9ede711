import { Worker } from "node:worker_threads";
import { StoreFull, StoreUnavailable } from "../records.ts";
import { type Invoke, type NoticeListener, type OpenStore, storeOver } from "../store.ts";
import { pack, unpack } from "./columns.ts";
import type { ThreadCall, ThreadReply } from "./thread-messages.ts";

const ERRORS = { error: Error, unavailable: StoreUnavailable, full: StoreFull };
/** Calls leave together at the end of the event loop's turn, but this many at once: the thread can commit meanwhile. */
const SEND_AT = 28;

/** The store in a libSQL file, on a thread of its own. If that thread fails, so does the process. */
export async function openEmbeddedStore(file: string, listener: NoticeListener): Promise<OpenStore> {
  // The flags of an application that embeds the node, such as its loaders, are not for this thread.
  const thread = new Worker(new URL("./store-thread.cjs", import.meta.url), { workerData: file, execArgv: [] });
  const pending = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  const answerTo = (id: number): Promise<unknown> =>
    new Promise((resolve, reject) => pending.set(id, { resolve, reject }));
  let lastId = 0;
  let outgoing: ThreadCall[] = [];
  let closed = false;

  thread.on("message", (replies: ThreadReply[]) => {
    for (const reply of replies) {
      if (reply[1] === "notices") {
        listener(reply[2]);
        continue;
      }
      const call = pending.get(reply[0]);
      pending.delete(reply[0]);
      if (reply[1] === "result") call?.resolve(reply[2]);
      else if (reply[1] === "packed") call?.resolve(unpack(reply[2]));
      else call?.reject(Object.assign(new ERRORS[reply[1]](reply[2]), { stack: reply[3] }));
    }
  });

  function send(): void {
    if (outgoing.length > 0) thread.postMessage(outgoing);
    outgoing = [];
  }

  const invoke: Invoke = (name, args) => {
    if (closed) return Promise.reject(new StoreUnavailable("the node is stopping"));
    const first = pack(args[0]);
    const waiting = outgoing.push(first ? [++lastId, name, args.slice(1), first] : [++lastId, name, args]);
    if (waiting === 1) setImmediate(send);
    else if (waiting === SEND_AT) queueMicrotask(send);
    return answerTo(lastId);
  };

  // Ending a thread inside a libSQL call can abort the process, so it is ended only after it has closed the database.
  await answerTo(0).catch((error) => thread.terminate().then(() => Promise.reject(error)));
  return {
    store: storeOver(invoke),
    shared: false,
    async close() {
      const closing = invoke("close", []);
      closed = true;
      await closing;
      await thread.terminate();
    },
  };
}
