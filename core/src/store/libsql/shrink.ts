import { statfsSync } from "node:fs";
import type { Connection } from "./connection.ts";

const MB = 2 ** 20;
/** A file keeps this much room, or this share of what it holds, which new jobs are about to use again. */
const SLACK = { bytes: 2 * MB, share: 0.25 };
const STEP = 4 * MB;
/** Rewriting a file holds a copy in memory, and keeps every other call waiting: for so much, about a second. */
const LARGEST_TO_REWRITE = 64 * MB;

type Plan = { by: "steps"; pages: number } | { by: "rewriting" };

function measure(connection: Connection): { pageSize: number; size: number; free: number; steps: boolean } {
  const { rows } = connection.execute(`
    select page_size, page_count * page_size, freelist_count * page_size, auto_vacuum
    from pragma_page_size, pragma_page_count, pragma_freelist_count, pragma_auto_vacuum`);
  const [pageSize = 0, size = 0, free = 0, mode] = Array.from(rows[0] ?? [], Number);
  return { pageSize, size, free, steps: mode !== 0 };
}

/** `underWay` says that a step has been taken, so the rest of the way down to the slack is worth going. */
export function planShrink(connection: Connection, file: string, underWay: boolean): Plan | undefined {
  const { pageSize, size, free, steps } = measure(connection);
  const used = size - free;
  const spare = free - Math.max(SLACK.bytes, used * SLACK.share);
  if (spare < (underWay ? pageSize : Math.max(SLACK.bytes, used * SLACK.share))) return undefined;
  const { bavail, bsize } = statfsSync(file);
  if (bavail * bsize < 4 * STEP) return undefined;
  if (steps) return { by: "steps", pages: Math.ceil(Math.min(spare, STEP) / pageSize) };
  // An earlier release's file cannot shrink in steps until it has been rewritten once: to a copy, and through the log.
  const fits = bavail * bsize > 3 * used + 4 * STEP;
  return used <= LARGEST_TO_REWRITE && free > used && fits ? { by: "rewriting" } : undefined;
}

/** Gives some of a file's free pages back to the disk, and answers with their bytes. Either way is one transaction. */
export function shrink(connection: Connection, file: string): number {
  const plan = planShrink(connection, file, true);
  if (!plan) return 0;
  const before = measure(connection);
  // Only `executeScript` runs the pragma past its first page.
  connection.executeScript(
    plan.by === "steps" ? `pragma incremental_vacuum(${plan.pages})` : "pragma auto_vacuum = incremental; vacuum",
  );
  // The file is cut when the log reaches it. Only a log that no reader needs can be emptied without a wait.
  const [log] = connection.execute("pragma wal_checkpoint(passive)").rows;
  if (log?.[1] === log?.[2]) connection.execute("pragma wal_checkpoint(truncate)");
  return Math.max(0, before.size - measure(connection).size);
}
