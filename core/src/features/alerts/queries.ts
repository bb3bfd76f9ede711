import type { AlertKind, AlertState } from "@millrace/sdk/api";
import { and, count, desc, eq, isNotNull, isNull, lt, lte } from "drizzle-orm";
import type { Session } from "../../store/database.ts";
import type { Write } from "../../store/write.ts";
import { announce } from "./raise.ts";
import { type AlertRecord, alerts, reportedItems } from "./schema.ts";

const BATCH = 1000;
const IN_STATE = {
  open: and(isNull(alerts.resolvedAt), isNull(alerts.dismissedAt)),
  dismissed: and(isNull(alerts.resolvedAt), isNotNull(alerts.dismissedAt)),
  resolved: isNotNull(alerts.resolvedAt),
};

export async function getAlert({ db }: Session, id: number): Promise<AlertRecord | undefined> {
  return (await db.select().from(alerts).where(eq(alerts.id, id)))[0];
}

/** Newest first. */
export function listAlerts(
  { db }: Session,
  { state, kind }: { state?: AlertState; kind?: AlertKind },
  limit: number,
  before = Number.MAX_SAFE_INTEGER,
): Promise<AlertRecord[]> {
  return db
    .select()
    .from(alerts)
    .where(and(lt(alerts.id, before), state && IN_STATE[state], kind && eq(alerts.kind, kind)))
    .orderBy(desc(alerts.id))
    .limit(limit);
}

export function countOpenAlerts({ db }: Session): Promise<{ kind: AlertKind; open: number }[]> {
  return db.select({ kind: alerts.kind, open: count() }).from(alerts).where(IN_STATE.open).groupBy(alerts.kind);
}

/** It keeps its key, so it is not raised again while its cause lasts. False unless it was open. */
export async function dismissAlert(write: Write, id: number): Promise<boolean> {
  const { changed } = await write.db
    .update(alerts)
    .set({ dismissedAt: write.now, changedAt: write.now, unsent: 0 })
    .where(and(eq(alerts.id, id), IN_STATE.open));
  announce(write);
  return changed > 0;
}

export async function oldAlerts({ db, now }: Session, keep: number): Promise<number[]> {
  const old = await db
    .select({ id: alerts.id })
    .from(alerts)
    .where(lte(alerts.changedAt, now - keep))
    .limit(BATCH);
  return old.map(({ id }) => id);
}

/** Open ones too: some kinds have no recovery, and one whose cause lasts is raised anew. */
export async function dropOldAlerts(write: Write, keep: number): Promise<number> {
  const { db, dialect } = write;
  const ids = await oldAlerts(write, keep);
  if (ids.length === 0) return 0;
  await db.delete(reportedItems).where(dialect.among(reportedItems.alertId, ids));
  await db.delete(alerts).where(dialect.among(alerts.id, ids));
  announce(write);
  return ids.length;
}
