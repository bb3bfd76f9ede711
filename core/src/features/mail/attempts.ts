/** What the sender does to the outbox. */

import type { Recipient } from "@millrace/sdk/api";
import { and, desc, eq, gt, isNotNull, lte, sql } from "drizzle-orm";
import type { Session } from "../../store/database.ts";
import type { Write } from "../../store/write.ts";
import { linkTo, raiseAlert, resolveAlert } from "../alerts/operations.ts";
import { wakeService } from "../services/operations.ts";
import { MAIL_SENDER } from "./names.ts";
import { announce, holdMail, reviewFailures } from "./outbox.ts";
import { letters, type MailRecord, mails } from "./schema.ts";
import type { Verdict } from "./verdict.ts";

const ALERT_AFTER_ATTEMPTS = 5;
const MOST_POSTPONED = 10_000;
const SERVER_ALERT = { kind: "smtp-failing", key: "" } as const;

/** The mail whose turn is next, and from when its back-off and the rate let it be tried. */
export async function nextMail(
  { db, now }: Session,
  rate: { limit: number; per: number },
): Promise<{ mail: MailRecord; at: number; due: boolean } | undefined> {
  const [mail] = await db.select().from(mails).where(isNotNull(mails.dueAt)).orderBy(mails.dueAt, mails.id).limit(1);
  if (!mail) return undefined;
  const [oldest] = await db
    .select({ at: mails.triedAt })
    .from(mails)
    .where(gt(mails.triedAt, now - rate.per))
    .orderBy(desc(mails.triedAt))
    .limit(1)
    .offset(rate.limit - 1);
  const at = Math.max(mail.dueAt as number, oldest?.at ? oldest.at + rate.per : 0);
  return { mail, at, due: at <= now };
}

/**
 * Is committed before a byte is sent, so that the attempt after a crash has the same Message-ID, and comes `retryIn`
 * later. Answers with nothing if the mail has changed since it was read.
 */
export async function beginAttempt(
  write: Write,
  { id, attempts, messageId }: Pick<MailRecord, "id" | "attempts" | "messageId">,
  retryIn: number,
): Promise<string | undefined> {
  const { db, now } = write;
  const { changed } = await db
    .update(mails)
    .set({ attempts: attempts + 1, triedAt: now, dueAt: now + retryIn, messageId })
    .where(and(eq(mails.id, id), eq(mails.attempts, attempts), lte(mails.dueAt, now)));
  if (changed === 0) return undefined;
  return (await db.select().from(letters).where(eq(letters.mailId, id)))[0]?.letter;
}

export async function endAttempt(write: Write, id: number, verdict: Verdict, retryIn: number): Promise<void> {
  const { db, now } = write;
  const mail = await holdMail(write, id);
  if (!mail || mail.state === "sent") return;
  const recipients = (JSON.parse(mail.recipients) as Recipient[]).map((before, index) => {
    const result = verdict.results[index];
    return result && before.state !== "sent" ? { address: before.address, ...result } : before;
  });
  const some = (state: Recipient["state"]): Recipient | undefined => recipients.find((each) => each.state === state);
  const unsent = some("pending") ?? some("failed");
  // A cancel that came during the attempt stands, unless it came too late for everybody.
  const state = !unsent ? "sent" : mail.state === "cancelled" ? mail.state : unsent.state;
  const error = unsent && JSON.stringify(verdict.serverFault ?? `${unsent.address}: ${unsent.error}`);
  await db
    .update(mails)
    .set({
      state,
      recipients: JSON.stringify(recipients),
      error: error ?? null,
      dueAt: state === "pending" ? now + retryIn : null,
      endedAt: state === "pending" ? null : now,
    })
    .where(eq(mails.id, id));
  if (state === "sent") await db.delete(letters).where(eq(letters.mailId, id));
  if (state === "failed") await reviewFailures(write);
  announce(write);

  if (verdict.serverFault === undefined) return resolveAlert(write, SERVER_ALERT);
  // The others would fare no better, and many failed logins lock an account. They go first next time, in case they would.
  await db.run(sql`
    update mails set due_at = ${now + retryIn - 1}, attempts = attempts + 1, error = ${JSON.stringify(verdict.serverFault)}
    where state = 'pending' and id in (select id from mails where due_at <= ${now} limit ${MOST_POSTPONED})`);
  if (mail.attempts < ALERT_AFTER_ATTEMPTS) return;
  const link = linkTo("mail", { state: "pending" });
  await raiseAlert(write, { ...SERVER_ALERT, subject: MAIL_SENDER, message: verdict.serverFault, link });
}

/** Ends every back-off. */
export async function hastenMails(write: Write): Promise<void> {
  await write.db.update(mails).set({ dueAt: write.now }).where(gt(mails.dueAt, write.now));
  wakeService(write, MAIL_SENDER);
}
