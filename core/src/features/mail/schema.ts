import type { MailState } from "@millrace/sdk/api";
import { integer, sqliteTable as table, text } from "drizzle-orm/sqlite-core";

export const mails = table("mails", {
  id: integer("id").primaryKey(),
  token: text("token").notNull(),
  state: text("state").$type<MailState>().notNull(),
  jobId: integer("job_id"),
  attempts: integer("attempts").notNull(),
  createdAt: integer("created_at").notNull(),
  /** When it was made, or last retried by hand after it had ended. */
  openedAt: integer("opened_at").notNull(),
  /** Set exactly while it is pending. */
  dueAt: integer("due_at"),
  triedAt: integer("tried_at"),
  endedAt: integer("ended_at"),
  messageId: text("message_id"),
  /** JSON, as all below. */
  key: text("name"),
  subject: text("subject").notNull(),
  /** In the order of `recipientsOf` its letter. */
  recipients: text("recipients").notNull(),
  error: text("error"),
});

export type MailRecord = typeof mails.$inferSelect;

/** Apart, since they are large and go as soon as the mail is sent. */
export const letters = table("mail_letters", {
  mailId: integer("mail_id").primaryKey(),
  letter: text("letter").notNull(),
});
