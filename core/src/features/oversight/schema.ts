import { integer, sqliteTable as table, text } from "drizzle-orm/sqlite-core";

/** Each group of alerts that was sent. */
export const bulletins = table("bulletins", {
  id: integer("id").primaryKey(),
  createdAt: integer("created_at").notNull(),
  /** When the webhook is tried next. Null once nothing is owed to it. */
  dueAt: integer("due_at"),
  attempts: integer("attempts").notNull(),
  /** JSON, as `body`. */
  error: text("error"),
  body: text("body"),
});
