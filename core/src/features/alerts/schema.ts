import type { AlertKind } from "@millrace/sdk/api";
import { integer, sqliteTable as table, text } from "drizzle-orm/sqlite-core";

export const alerts = table("alerts", {
  id: integer("id").primaryKey(),
  kind: text("kind").$type<AlertKind>().notNull(),
  /** A hash of its key. With the kind, it is unique among the alerts that are not resolved. */
  name: text("name").notNull(),
  /** JSON, as `message` and `link`. */
  subject: text("subject").notNull(),
  message: text("message"),
  link: text("link").notNull(),
  count: integer("count"),
  /** 1 while it, or its recovery, has yet to be sent. */
  unsent: integer("unsent").notNull(),
  raisedAt: integer("raised_at").notNull(),
  changedAt: integer("changed_at").notNull(),
  sentAt: integer("sent_at"),
  dismissedAt: integer("dismissed_at"),
  resolvedAt: integer("resolved_at"),
});

export type AlertRecord = typeof alerts.$inferSelect;

/** The jobs or mails that an alert stands for, each of which is reported once. */
export const reportedItems = table("reported_items", {
  kind: text("kind").$type<AlertKind>().notNull(),
  itemId: integer("item_id").notNull(),
  /** Tells its waits apart, if it has been reopened. */
  opening: integer("opening").notNull(),
  alertId: integer("alert_id").notNull(),
});
