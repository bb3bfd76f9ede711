import { DrizzleQueryError } from "drizzle-orm";
import type { Database } from "./database.ts";
import { groupBy } from "./group-by.ts";
import type { Claim } from "./jobs/claim.ts";
import { passKeys } from "./jobs/lock-line.ts";
import { type Hooks, loadCargo, tellFeatures } from "./jobs/watch.ts";
import { mergedWrites, reads, urgentWrites, writes } from "./operations.ts";
import { type Notice, StoreFull, StoreUnavailable } from "./records.ts";
import { Room } from "./room.ts";
import type { Invoke, NoticeListener, Operations } from "./store.ts";
import { Write } from "./write.ts";

interface Call {
  name: string;
  args: unknown[];
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

type Table = Record<string, ((...args: unknown[]) => Promise<unknown>) | undefined>;

/** Runs the store's operations on a database. Writes that arrive while one commit is under way share the next. */
export function groupCommit(
  database: Database,
  listener: NoticeListener,
  more: Operations[] = [],
): { invoke: Invoke; idle(): Promise<void> } {
  const allReads: Table = Object.assign({}, reads, ...more.map((each) => each.reads));
  const allWrites: Table = Object.assign({}, writes, urgentWrites, ...more.map((each) => each.writes));
  const allMerged: Table = Object.assign({}, mergedWrites, ...more.map((each) => each.mergedWrites));
  const hooks: Hooks = {
    watchers: Object.assign({}, ...more.map((each) => each.watchers)),
    effects: Object.assign({}, ...more.map((each) => each.effects)),
    loaders: Object.assign({}, ...more.map((each) => each.loaders)),
  };
  const room = new Room(database, listener, Object.assign({}, ...more.map((each) => each.weights)));
  let waiting: Call[] = [];
  let flushing: Promise<void> | undefined;

  async function flush(): Promise<void> {
    do {
      // Lets more writes arrive. libSQL also frees its statements only when the event loop turns.
      await new Promise(setImmediate);
      const calls = waiting;
      waiting = [];
      const fitting = await room.sift(calls);
      if (fitting.length > 0) await commit(fitting);
    } while (waiting.length > 0);
    flushing = undefined;
  }

  async function commit(calls: Call[]): Promise<void> {
    let committed: { results: Map<Call, unknown>; notices: Notice[] };
    try {
      committed = await database.transaction((session) =>
        perform(new Write(session), calls, allWrites, allMerged, hooks),
      );
    } catch (thrown) {
      const error = withoutValues(thrown);
      const full = error instanceof StoreFull;
      if (full) room.ranOut();
      if (calls.length === 1 || (error instanceof StoreUnavailable && !full))
        for (const call of calls) call.reject(error);
      // One call spoiled the transaction, or was too large for the disk. Each gets its own, so that only that one fails.
      else for (const call of full ? await room.sift(calls) : calls) await commit([call]);
      return;
    }
    room.committed(calls);
    if (committed.notices.length > 0) listener(committed.notices);
    for (const [call, result] of committed.results) call.resolve(result);
  }

  return {
    invoke(name, args) {
      if (name === "canShrink") return database.canShrink?.() ?? Promise.resolve(false);
      if (name === "shrink") return database.shrink?.() ?? Promise.resolve(0);
      const read = allReads[name];
      if (read) {
        return database
          .read((session) => read(session, ...args))
          .catch((error) => Promise.reject(withoutValues(error)));
      }
      return new Promise((resolve, reject) => {
        const call = { name, args, resolve, reject };
        if (name in urgentWrites) return void commit([call]);
        waiting.push(call);
        flushing ??= flush();
      });
    },
    idle: async () => flushing,
  };
}

async function perform(
  write: Write,
  calls: Call[],
  allWrites: Table,
  allMerged: Table,
  hooks: Hooks,
): Promise<{ results: Map<Call, unknown>; notices: Notice[] }> {
  const results = new Map<Call, unknown>();
  const merged = calls.filter(({ name }) => name in allMerged);
  for (const same of groupBy(merged, ({ name }) => name)) {
    const each = same.map(({ args }) => args[0]);
    const answers = (await allMerged[same[0].name]?.(write, each)) as unknown[];
    for (const [index, call] of same.entries()) results.set(call, answers[index]);
  }
  // These lock their queues, and every node must take those locks in one order.
  const queueOf = ({ name, args }: Call): string =>
    name === "claim" || name === "redateGrants" ? (args[0] as { queue: string }).queue : "";
  const rest = calls.filter((call) => !results.has(call));
  for (const call of rest.sort((a, b) => Number(queueOf(a) > queueOf(b)) - Number(queueOf(a) < queueOf(b)))) {
    const operation = allWrites[call.name];
    if (!operation) throw new Error(`the store has no operation "${call.name}"`);
    results.set(call, await operation(write, ...call.args));
    if (call.name === "claim") await loadCargo(write, (results.get(call) as Claim).jobs, hooks);
    // At once, so that the next write finds the features' records in step with the jobs.
    await tellFeatures(write, hooks);
  }
  await passKeys(write);
  return { results, notices: await write.conclude() };
}

/** drizzle's own message holds the query's parameters, which are users' data and must stay out of logs. */
export function withoutValues(error: unknown): unknown {
  return error instanceof DrizzleQueryError ? error.cause : error;
}
