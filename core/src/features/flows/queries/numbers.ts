import { eq, sql } from "drizzle-orm";
import type { Write } from "../../../store/write.ts";
import type { BatchChoice } from "../terms.ts";
import { batches, batchRevisions } from "./schema.ts";

const locked = new WeakSet<Write>();

/**
 * Comes before any change to runs, and makes the nodes take turns at those. A commit holds the steps of many runs, in any
 * order, so a lock for each run would deadlock.
 */
export async function lockRuns(write: Write): Promise<void> {
  if (!locked.has(write)) await write.dialect.exclude(write.db, "feature", ["runs"]);
  locked.add(write);
}

/** The first of `count` numbers in a row that were never used. Unlike a sequence, a rollback leaves no gap. */
export async function takeNumbers({ db }: Write, name: "batches" | "parts", count: number): Promise<number> {
  const [row] = await db.values<[number]>(sql`
    insert into flow_counters (name, last) values (${name}, ${count})
    on conflict (name) do update set last = flow_counters.last + excluded.last returning last`);
  return (row as [number])[0] - count + 1;
}

export const LATEST_BATCH = sql`(select max(id) from batches)`;

/** The batch that a start would join. Nothing means a new one, unless the start gave a number. */
export async function existingBatch({ db }: Write, choice: BatchChoice): Promise<number | undefined> {
  if (choice === "new") return undefined;
  const which =
    typeof choice === "object"
      ? eq(batches.name, JSON.stringify(choice.key))
      : eq(batches.id, choice === "max" ? LATEST_BATCH : choice);
  return (await db.select({ id: batches.id }).from(batches).where(which))[0]?.id;
}

export async function openBatch(write: Write, choice: BatchChoice): Promise<number> {
  const id = await takeNumbers(write, "batches", 1);
  const name = typeof choice === "object" ? JSON.stringify(choice.key) : null;
  await write.db.insert(batches).values({ id, name, createdAt: write.now });
  return id;
}

export async function takeRevision(
  { db }: Write,
  batchId: number,
  flow: string,
  choice: "next" | number,
): Promise<number> {
  const last =
    choice === "next"
      ? sql`batch_revisions.last + 1`
      : sql`case when excluded.last > batch_revisions.last then excluded.last else batch_revisions.last end`;
  const [row] = await db
    .insert(batchRevisions)
    .values({ batchId, flow, last: choice === "next" ? 1 : choice })
    .onConflictDoUpdate({ target: sql`batch_id, flow`, set: { last } })
    .returning();
  return choice === "next" ? (row as { last: number }).last : choice;
}
