/** What jobs, alerts and operators do to the outbox. */

import { randomUUID } from "node:crypto";
import type { MailState, Recipient } from "@millrace/sdk/api";
import { and, count, desc, eq, gt, inArray, isNotNull, lt, lte, type SQL, sql } from "drizzle-orm";
import type { Session } from "../../store/database.ts";
import { insertion } from "../../store/insertion.ts";
import type { Write } from "../../store/write.ts";
import { linkTo, settleAlerts } from "../alerts/operations.ts";
import { wakeService } from "../services/operations.ts";
import { type Letter, type NewMail, recipientsOf } from "./letter.ts";
import { MAIL_SENDER } from "./names.ts";
import { letters, type MailRecord, mails } from "./schema.ts";

const BATCH = 1000;

export const announce = (write: Write): void => write.notify({ type: "changed", what: "mail" });

export async function addMails(write: Write, added: { jobId: number | null; value: NewMail }[]): Promise<void> {
  const { db, dialect, now } = write;
  const firsts = new Map<string, (typeof added)[number]>();
  for (const each of added) if (!firsts.has(each.value.token)) firsts.set(each.value.token, each);
  const given = dialect.given(
    { token: "text", job_id: "integer", name: "text", subject: "text", recipients: "text" },
    [...firsts.values()].map(({ jobId, value: { token, shown } }) => [
      token,
      jobId,
      JSON.stringify(shown.key ?? null),
      JSON.stringify(shown.subject),
      JSON.stringify(shown.recipients.map((address): Recipient => ({ address, state: "pending" }))),
    ]),
  );
  const inserted = await db.values<[number, string]>(sql`
    insert into mails (token, job_id, name, subject, recipients, state, attempts, created_at, opened_at, due_at)
    select *, 'pending', 0, ${now}, ${now}, ${now} from ${given} where true on conflict do nothing returning id, token`);
  if (inserted.length === 0) return;
  const rows = inserted.map(([id, token]) => [id, firsts.get(token)?.value.letter as string]);
  await db.run(insertion(write, "mail_letters", { mail_id: "integer", letter: "text" }, rows));
  announce(write);
  wakeService(write, MAIL_SENDER);
}

/** A mail of the product's own. */
export function addNotice(write: Write, letter: Letter): Promise<void> {
  const shown = { subject: letter.subject, recipients: recipientsOf(letter) };
  return addMails(write, [{ jobId: null, value: { token: randomUUID(), shown, letter: JSON.stringify(letter) } }]);
}

export async function getMail({ db }: Session, id: number): Promise<MailRecord | undefined> {
  return (await db.select().from(mails).where(eq(mails.id, id)))[0];
}

/** Newest first. */
export function listMails(
  { db }: Session,
  { state, job }: { state?: MailState; job?: number },
  limit: number,
  before = Number.MAX_SAFE_INTEGER,
): Promise<MailRecord[]> {
  return db
    .select()
    .from(mails)
    .where(
      and(lt(mails.id, before), state && eq(mails.state, state), job === undefined ? undefined : eq(mails.jobId, job)),
    )
    .orderBy(desc(mails.id))
    .limit(limit);
}

/** Keeps other transactions from changing it. */
export async function holdMail(write: Write, id: number): Promise<MailRecord | undefined> {
  await write.db.values(sql`select id from mails where id = ${id} ${write.dialect.forUpdate}`);
  return getMail(write, id);
}

/** Tries it now, for those who have not got it. False if all have. */
export async function retryMail(write: Write, id: number): Promise<boolean> {
  const { db, now } = write;
  const mail = await holdMail(write, id);
  if (!mail || mail.state === "sent") return false;
  const recipients = (JSON.parse(mail.recipients) as Recipient[]).map((each) =>
    each.state === "failed" ? { ...each, state: "pending" } : each,
  );
  const reopened = mail.state === "pending" ? {} : { attempts: 0, openedAt: now, endedAt: null };
  await db
    .update(mails)
    .set({ ...reopened, state: "pending", dueAt: now, recipients: JSON.stringify(recipients) })
    .where(eq(mails.id, id));
  await reviewFailures(write);
  wakeService(write, MAIL_SENDER);
  return true;
}

export async function cancelMail(write: Write, id: number): Promise<boolean> {
  const { changed } = await write.db
    .update(mails)
    .set({ state: "cancelled", dueAt: null, endedAt: write.now })
    .where(and(eq(mails.id, id), inArray(mails.state, ["pending", "failed"])));
  await reviewFailures(write);
  return changed > 0;
}

/** The mail of alerts is left out, or one wrong address would make each alert cause the next. */
export async function reviewFailures(write: Write, { quietly = false } = {}): Promise<void> {
  const { db } = write;
  const failed = and(eq(mails.state, "failed"), isNotNull(mails.jobId));
  const [newest] = await db.select().from(mails).where(failed).orderBy(desc(mails.id)).limit(1);
  const [all] = await db.select({ count: count() }).from(mails).where(failed);
  const standing = newest && {
    kind: "mail-failed" as const,
    key: "",
    subject: MAIL_SENDER,
    message: `#${newest.id}: ${JSON.parse(newest.error ?? '""')}`,
    link: linkTo("mail", { state: "failed" }),
    count: all?.count,
  };
  await settleAlerts(write, "mail-failed", standing ? [standing] : [], { quietly });
  announce(write);
}

export async function oldMails({ db, now }: Session, keep: number): Promise<number[]> {
  const old = await db
    .select({ id: mails.id })
    .from(mails)
    .where(lte(mails.endedAt, now - keep))
    .limit(BATCH);
  return old.map(({ id }) => id);
}

export async function dropOldMails(write: Write, keep: number): Promise<number> {
  const { db, dialect, now } = write;
  // Asked again: another node may have retried one meanwhile.
  const old = and(dialect.among(mails.id, await oldMails(write, keep)), lte(mails.endedAt, now - keep));
  const ids = (await db.delete(mails).where(old).returning({ id: mails.id })).map(({ id }) => id);
  if (ids.length === 0) return 0;
  await db.delete(letters).where(dialect.among(letters.mailId, ids));
  await reviewFailures(write, { quietly: true });
  return ids.length;
}

/** Jobs' mails that have been pending since `cutoff` or longer, oldest first. */
export function stuckMails(
  { db }: Session,
  cutoff: number,
  past: number,
  limit: number,
): Promise<{ id: number; opening: number; error: string | null }[]> {
  return db
    .select({ id: mails.id, opening: mails.openedAt, error: mails.error })
    .from(mails)
    .where(and(eq(mails.state, "pending"), gt(mails.id, past), lte(mails.openedAt, cutoff), isNotNull(mails.jobId)))
    .orderBy(mails.id)
    .limit(limit);
}

/** Whether that mail has been pending ever since its `opening`. */
export const stillPending = (id: SQL, opening: SQL): SQL =>
  sql`(select state = 'pending' and opened_at = ${opening} from mails where id = ${id})`;
