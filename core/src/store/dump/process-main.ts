/** The process that writes one dump to its stdout. If the node dies, the next write ends it. */

import root from "../../../../package.json" with { type: "json" };
import type { Snapshot } from "./contract.ts";
import { type Heading, type Value, writeDump } from "./format.ts";
import { transferFor } from "./transfer.ts";

const BATCH = { rows: 1000, bytes: 2 ** 20 };

/** A batch passes its size by one row at most. */
async function* batchesOf(snapshot: Snapshot, table: Heading): AsyncGenerator<Value[][]> {
  const reader = await snapshot.open(table);
  for (let sizes = await reader.sizes(BATCH.rows); sizes.length > 0; sizes = await reader.sizes(BATCH.rows)) {
    let rows = 0;
    let bytes = 0;
    for (const [index, size] of sizes.entries()) {
      rows++;
      bytes += size;
      if (bytes < BATCH.bytes && index < sizes.length - 1) continue;
      yield await reader.rows(rows);
      rows = 0;
      bytes = 0;
    }
  }
}

async function write(stream: NodeJS.WriteStream, text: string): Promise<void> {
  await new Promise<void>((resolve, reject) => stream.write(text, (error) => (error ? reject(error) : resolve())));
  // libSQL frees its statements only when the event loop turns.
  await new Promise(setImmediate);
}

async function dump(): Promise<void> {
  const database = process.env.MILLRACE_DATABASE as string;
  const snapshot = await (await transferFor(database)).openSnapshot(database);
  const { migration, lastId } = snapshot;
  const header = { release: root.version, migration, takenAt: new Date().toISOString(), lastId };
  const tables = snapshot.tables.map((table) => ({ ...table, batches: batchesOf(snapshot, table) }));
  for await (const text of writeDump(header, tables)) await write(process.stdout, text);
  await snapshot.close();
  process.exit(0);
}

dump().catch(async (error: Error) => {
  await write(process.stderr, error.message);
  process.exit(1);
});
