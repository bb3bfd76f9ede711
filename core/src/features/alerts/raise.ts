/** These run in the store, and may be called from another feature's write. */

import { createHash } from "node:crypto";
import type { AlertKind } from "@millrace/sdk/api";
import { and, eq, inArray, isNull, type SQL, sql } from "drizzle-orm";
import { DAY } from "../../kernel/days.ts";
import type { Session } from "../../store/database.ts";
import type { Write } from "../../store/write.ts";
import { type AlertRecord, alerts } from "./schema.ts";

const LONGEST = { subject: 300, message: 2000 };
/** An alert that stays open is sent again for a higher count, but not within this time. */
const QUIET_FOR = DAY;

export interface AlertKey {
  kind: AlertKind;
  /** Until it is resolved, an alert of this kind and key is not raised again. */
  key: string;
}

export interface NewAlert extends AlertKey {
  /** The name of the definition, node or activity. Viewers see it, so it holds no users' data. */
  subject: string;
  /** The details, which viewers do not see. */
  message?: string;
  /** From `linkTo`. */
  link: string;
  /** How many things it stands for. */
  count?: number;
}

const nameOf = (key: string): string => createHash("sha256").update(JSON.stringify(key)).digest("base64url");
export const announce = (write: Write): void => write.notify({ type: "changed", what: "alerts" });

const UNRESOLVED = isNull(alerts.resolvedAt);
const cut = (text: string, longest: number): string =>
  JSON.stringify(text.length > longest ? `${text.slice(0, longest)}…` : text);

const rowOf = ({ kind, key, subject, message, link, count }: NewAlert) => ({
  kind,
  name: nameOf(key),
  subject: cut(subject, LONGEST.subject),
  message: message === undefined ? null : cut(message, LONGEST.message),
  link: JSON.stringify(link),
  count: count ?? null,
});

const isSame = (held: AlertRecord, { message, link, count }: ReturnType<typeof rowOf>): boolean =>
  held.message === message && held.link === link && held.count === count;

const keyed = ({ kind, key }: AlertKey): SQL | undefined =>
  and(eq(alerts.kind, kind), eq(alerts.name, nameOf(key)), UNRESOLVED);

export const findAlertByKey = async ({ db }: Session, key: AlertKey): Promise<AlertRecord | undefined> =>
  (await db.select().from(alerts).where(keyed(key)))[0];

export const unresolvedAlerts = ({ db }: Session, kinds: AlertKind[]): Promise<AlertRecord[]> =>
  db
    .select()
    .from(alerts)
    .where(and(inArray(alerts.kind, kinds), UNRESOLVED));

/** Raising one that is open already only brings its details up to date. */
export async function raiseAlert(write: Write, alert: NewAlert): Promise<void> {
  const { db, now } = write;
  const row = rowOf(alert);
  const held = await findAlertByKey(write, alert);
  if (held && isSame(held, row)) return;
  announce(write);
  if (!held) {
    await db.run(sql`
      insert into alerts (kind, name, subject, message, link, count, unsent, raised_at, changed_at)
      values (${row.kind}, ${row.name}, ${row.subject}, ${row.message}, ${row.link}, ${row.count}, 1, ${now}, ${now})
      on conflict do nothing`);
    return;
  }
  const worse = (row.count ?? 0) > (held.count ?? 0);
  const again = worse && (held.sentAt ?? 0) <= now - QUIET_FOR;
  await db
    .update(alerts)
    .set({ ...row, changedAt: now, dismissedAt: worse ? null : undefined, unsent: again ? 1 : undefined })
    .where(eq(alerts.id, held.id));
}

/** `quietly` sends no note of recovery: for an alert that a graver one replaces, or whose subject was deleted. */
export const resolveAlert = (write: Write, key: AlertKey, { quietly = false } = {}): Promise<void> =>
  resolveWhere(write, keyed(key), quietly);

export async function resolveWhere(write: Write, where: SQL | undefined, quietly: boolean): Promise<void> {
  const { db, now } = write;
  const unsent = quietly ? 0 : sql`case when dismissed_at is null then 1 else 0 end`;
  const { changed } = await db
    .update(alerts)
    .set({ resolvedAt: now, changedAt: now, unsent })
    .where(and(where, UNRESOLVED));
  if (changed > 0) announce(write);
}

/** What it takes to make these the only unresolved alerts of their kind. */
export async function alertChanges(
  session: Session,
  kind: AlertKind,
  standing: NewAlert[],
): Promise<{ raise: NewAlert[]; resolve: number[] }> {
  const left = new Map((await unresolvedAlerts(session, [kind])).map((held) => [held.name, held]));
  const raise = standing.filter((alert) => {
    const row = rowOf(alert);
    const held = left.get(row.name);
    left.delete(row.name);
    return !held || !isSame(held, row);
  });
  return { raise, resolve: [...left.values()].map(({ id }) => id) };
}

/** Raises these, and resolves all others of the kind. */
export async function settleAlerts(
  write: Write,
  kind: AlertKind,
  standing: NewAlert[],
  { quietly = false } = {},
): Promise<void> {
  const { raise, resolve } = await alertChanges(write, kind, standing);
  for (const alert of raise) await raiseAlert(write, alert);
  if (resolve.length > 0) await resolveWhere(write, write.dialect.among(alerts.id, resolve), quietly);
}
