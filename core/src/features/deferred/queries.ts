import type { DeferredState } from "@millrace/sdk/api";
import { and, desc, eq, inArray, lt, lte, sql } from "drizzle-orm";
import type { Session } from "../../store/database.ts";
import type { Write } from "../../store/write.ts";
import { wakeService } from "../services/operations.ts";
import { type ChangeRecord, changes } from "./schema.ts";

export const UNFINISHED = inArray(changes.state, ["queued", "running"]);
export const announce = (write: Write): void => write.notify({ type: "changed", what: "deferred" });

export async function addChange(
  write: Write,
  { action, total, upTo, caller, filter }: Pick<ChangeRecord, "action" | "total" | "upTo" | "caller" | "filter">,
): Promise<ChangeRecord> {
  const [row] = await write.db.values<[number]>(sql`
    insert into deferred_changes (action, state, total, done, past, up_to, created_at, caller, filter)
    values (${action}, 'queued', ${total}, 0, 0, ${upTo}, ${write.now}, ${caller}, ${filter}) returning id`);
  announce(write);
  wakeService(write, "deferred");
  return (await getChange(write, (row as [number])[0])) as ChangeRecord;
}

export async function getChange({ db }: Session, id: number): Promise<ChangeRecord | undefined> {
  return (await db.select().from(changes).where(eq(changes.id, id)))[0];
}

/** Newest first. */
export function listChanges(
  { db }: Session,
  state: DeferredState | undefined,
  limit: number,
  before = Number.MAX_SAFE_INTEGER,
): Promise<ChangeRecord[]> {
  return db
    .select()
    .from(changes)
    .where(and(lt(changes.id, before), state && eq(changes.state, state)))
    .orderBy(desc(changes.id))
    .limit(limit);
}

export async function nextChange({ db }: Session): Promise<ChangeRecord | undefined> {
  return (await db.select().from(changes).where(UNFINISHED).orderBy(changes.id).limit(1))[0];
}

/** Breaks it with an error, and cancels it without. False if it had ended. */
export async function endChange(write: Write, id: number, error?: string): Promise<boolean> {
  const { changed } = await write.db
    .update(changes)
    .set({ state: error ? "broken" : "cancelled", endedAt: write.now, error: error ? JSON.stringify(error) : null })
    .where(and(eq(changes.id, id), UNFINISHED));
  announce(write);
  return changed > 0;
}

export async function hasOldChanges({ db, now }: Session, keep: number): Promise<boolean> {
  return (
    (
      await db
        .select({ id: changes.id })
        .from(changes)
        .where(lte(changes.endedAt, now - keep))
        .limit(1)
    ).length > 0
  );
}

export async function dropOldChanges({ db, now }: Write, keep: number): Promise<number> {
  return (await db.delete(changes).where(lte(changes.endedAt, now - keep))).changed;
}
