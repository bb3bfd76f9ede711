import { randomBytes } from "node:crypto";
import { and, count, desc, eq, gt, lte } from "drizzle-orm";
import type { Session } from "../../../../store/database.ts";
import type { Write } from "../../../../store/write.ts";
import { auditEntries, auditKey, auditSeals } from "../../schema.ts";
import type { AuditRecord } from "../queries.ts";

export type SealRecord = typeof auditSeals.$inferSelect;

/** Oldest first. */
export function auditAfter(
  { db }: Session,
  id: number,
  limit: number,
  upTo = Number.MAX_SAFE_INTEGER,
): Promise<AuditRecord[]> {
  return db
    .select()
    .from(auditEntries)
    .where(and(gt(auditEntries.id, id), lte(auditEntries.id, upTo)))
    .orderBy(auditEntries.id)
    .limit(limit);
}

export async function countAuditAfter({ db }: Session, id: number): Promise<number> {
  return (await db.select({ all: count() }).from(auditEntries).where(gt(auditEntries.id, id)))[0]?.all ?? 0;
}

/** The last one up to that number. */
export async function lastSeal({ db }: Session, upTo = Number.MAX_SAFE_INTEGER): Promise<SealRecord | undefined> {
  return (
    await db.select().from(auditSeals).where(lte(auditSeals.number, upTo)).orderBy(desc(auditSeals.number)).limit(1)
  )[0];
}

export function sealsAfter({ db }: Session, number: number, limit: number): Promise<SealRecord[]> {
  return db.select().from(auditSeals).where(gt(auditSeals.number, number)).orderBy(auditSeals.number).limit(limit);
}

/** Does nothing if another node has added a seal of that number. */
export async function addSeal(write: Write, seal: SealRecord): Promise<void> {
  await write.db.insert(auditSeals).values(seal).onConflictDoNothing();
  write.notify({ type: "changed", what: "audit-seals" });
}

/** What a cluster signs with that has no key for secrets. */
export async function spareAuditSeed({ db }: Write): Promise<string> {
  await db
    .insert(auditKey)
    .values({ id: 1, seed: randomBytes(32).toString("base64url") })
    .onConflictDoNothing();
  return (await db.select().from(auditKey).where(eq(auditKey.id, 1)))[0]?.seed as string;
}
