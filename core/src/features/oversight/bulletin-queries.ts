import { randomUUID } from "node:crypto";
import type { Language } from "@millrace/sdk/api";
import { desc, eq, isNotNull, lte, sql } from "drizzle-orm";
import { DAY } from "../../kernel/days.ts";
import type { Session } from "../../store/database.ts";
import type { Write } from "../../store/write.ts";
import { alerts, announce } from "../alerts/operations.ts";
import { addNotice, type Mailbox } from "../mail/operations.ts";
import { bulletinOf } from "./bulletin.ts";
import { bulletins } from "./schema.ts";
import { alertView } from "./view.ts";

const GATHER_FOR = 2000;
/** After a burst of this many bulletins in this time, they come one to a `pause`. */
const BURST = { bulletins: 10, within: 600_000, pause: 60_000 };
const MOST_ALERTS = 10_000;
/** What came and went longer ago than this, with nobody to tell, is no news. */
const NEWS_FOR = DAY;
const KEEP = 3 * DAY;

const UNSENT = sql`unsent = 1`;

/** When the alerts that wait may be sent; nothing if none does. */
export async function nextBulletinAt({ db }: Session): Promise<number | undefined> {
  const [[since] = []] = await db.values<[number | null]>(
    sql`select min(coalesce(resolved_at, raised_at)) from alerts where ${UNSENT}`,
  );
  if (!since) return undefined;
  const recent = await db
    .select({ at: bulletins.createdAt })
    .from(bulletins)
    .orderBy(desc(bulletins.id))
    .limit(BURST.bulletins);
  const [newest, oldest] = [recent[0]?.at, recent[BURST.bulletins - 1]?.at];
  const free = newest && oldest ? Math.min(newest + BURST.pause, oldest + BURST.within) : 0;
  return Math.max(since + GATHER_FOR, free);
}

export interface Audience {
  to: Mailbox[];
  webhook: boolean;
  language: Language;
  /** Where the web page is. */
  site: string;
}

/** Marks the alerts as sent in the commit that adds their mail and their call, so that each goes out once. */
export async function issueBulletin(write: Write, { to, webhook, language, site }: Audience): Promise<number> {
  const { db, dialect, now } = write;
  const held = await db.values<[number]>(
    sql`select id from alerts where ${UNSENT} order by id limit ${MOST_ALERTS} ${dialect.forUpdate}`,
  );
  const unsent = await db.select().from(alerts).where(dialect.among(alerts.id, held.flat())).orderBy(alerts.id);
  const news = unsent.filter(({ sentAt, resolvedAt }) => sentAt !== null || (resolvedAt ?? now) > now - NEWS_FOR);
  await db.update(alerts).set({ unsent: 0 }).where(dialect.among(alerts.id, held.flat()));
  if (news.length === 0) return 0;

  const ids = news.map(({ id }) => id);
  await db.update(alerts).set({ sentAt: now }).where(dialect.among(alerts.id, ids));
  announce(write);
  const views = news.map((alert) => alertView(alert, language));
  const { subject, text, body } = bulletinOf(randomUUID(), views, language, site);
  if (to.length > 0) await addNotice(write, { to, subject, text });
  await db.delete(bulletins).where(lte(bulletins.createdAt, now - KEEP));
  // Calls are made in order, so this one must not wait out the back-off of those before it.
  await db.update(bulletins).set({ dueAt: now }).where(isNotNull(bulletins.dueAt));
  await db.run(sql`
    insert into bulletins (created_at, due_at, attempts, body)
    values (${now}, ${webhook ? now : null}, 0, ${webhook ? JSON.stringify(body) : null})`);
  return news.length;
}

/** The oldest bulletin that the webhook has not taken. */
export async function nextCall({ db, now }: Session): Promise<typeof bulletins.$inferSelect | undefined> {
  const owed = sql`due_at is not null and created_at > ${now - KEEP}`;
  return (await db.select().from(bulletins).where(owed).orderBy(bulletins.id).limit(1))[0];
}

/** Without `retry`, nothing more is owed. */
export async function endCall(write: Write, id: number, retry?: { after: number; error: string }): Promise<void> {
  const values = retry
    ? { dueAt: write.now + retry.after, error: JSON.stringify(retry.error) }
    : { dueAt: null, body: null };
  await write.db
    .update(bulletins)
    .set({ ...values, attempts: sql`attempts + 1` })
    .where(eq(bulletins.id, id));
  announce(write);
}
