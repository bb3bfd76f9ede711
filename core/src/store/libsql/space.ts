import { statfsSync, statSync } from "node:fs";
import type { Space } from "../database.ts";
import type { Connection } from "./connection.ts";

const MB = 2 ** 20;
const RESERVE = 64 * MB;
/** With this much free, no commit comes near the reserve. */
const PLENTY = 1024 * MB;
/** Milliseconds in which no disk writes that much. */
const PLENTY_LASTS = 50;

type InTurn = <Result>(work: (connection: Connection) => Result) => Promise<Result>;

/** The room that a database file has. It is asked for before every commit, so it is exact only when it is scarce. */
export function watchSpace(file: string, inTurn: InTurn): () => Promise<Space | undefined> {
  let plentyUntil = 0;
  return async () => {
    if (performance.now() < plentyUntil) return undefined;
    const space = await spaceFor(file, inTurn);
    if (!space) plentyUntil = performance.now() + PLENTY_LASTS;
    return space;
  };
}

async function spaceFor(file: string, inTurn: InTurn): Promise<Space | undefined> {
  const { bavail, blocks, bsize } = statfsSync(file);
  // Some file systems give no size.
  if (blocks === 0 || bavail * bsize >= PLENTY) return undefined;
  const reserve = Math.min(RESERVE, (blocks * bsize) / 4);
  // What is in the write-ahead log takes room again when it reaches the file.
  const atLeast = bavail * bsize - (statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ?? 0);
  if (atLeast >= 3 * reserve) return { usable: atLeast, reserve };

  return inTurn((connection) => {
    // The log then also starts over instead of growing.
    connection.execute("pragma wal_checkpoint(passive)");
    // The file never shrinks, but the pages of removed jobs are used again.
    const { rows } = connection.execute(
      "select freelist_count * page_size from pragma_freelist_count, pragma_page_size",
    );
    return { usable: statfsSync(file).bavail * bsize + Number(rows[0]?.[0]), reserve };
  });
}
