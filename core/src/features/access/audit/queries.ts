import { and, desc, eq, lt, sql } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import type { Write } from "../../../store/write.ts";
import { auditEntries } from "../schema.ts";

export type AuditRecord = typeof auditEntries.$inferSelect;

export async function appendAudit({ db, dialect }: Write, entry: Omit<AuditRecord, "id">): Promise<void> {
  const { at, callerId, callerName, action, target, before, after, node } = entry;
  // Entries are then committed in the order of their ids, and none turns up later among those that are sealed.
  await dialect.exclude(db, "feature", ["audit"]);
  await db.run(sql`
    insert into audit_entries (at, caller_id, caller_name, action, target, "before", "after", node)
    values (${at}, ${callerId}, ${callerName}, ${action}, ${target}, ${before}, ${after}, ${node})`);
}

export interface AuditFilter {
  by?: string;
  action?: string;
  target?: string;
}

/** Newest first. */
export function listAudit(
  { db }: Session,
  { by, action, target }: AuditFilter,
  limit: number,
  before = Number.MAX_SAFE_INTEGER,
): Promise<AuditRecord[]> {
  return db
    .select()
    .from(auditEntries)
    .where(
      and(
        lt(auditEntries.id, before),
        by === undefined ? undefined : eq(auditEntries.callerName, JSON.stringify(by)),
        action === undefined ? undefined : eq(auditEntries.action, action),
        target === undefined ? undefined : eq(auditEntries.target, JSON.stringify(target)),
      ),
    )
    .orderBy(desc(auditEntries.id))
    .limit(limit);
}
