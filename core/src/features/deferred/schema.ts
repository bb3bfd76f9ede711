import type { DeferredState } from "@millrace/sdk/api";
import { integer, sqliteTable as table, text } from "drizzle-orm/sqlite-core";

export const changes = table("deferred_changes", {
  id: integer("id").primaryKey(),
  action: text("action").notNull(),
  state: text("state").$type<DeferredState>().notNull(),
  total: integer("total").notNull(),
  done: integer("done").notNull(),
  /** The jobs that are left have ids above `past`, up to `upTo`. */
  past: integer("past").notNull(),
  upTo: integer("up_to").notNull(),
  createdAt: integer("created_at").notNull(),
  startedAt: integer("started_at"),
  endedAt: integer("ended_at"),
  /** JSON, as the two below. */
  caller: text("caller").notNull(),
  filter: text("filter").notNull(),
  error: text("error"),
});

export type ChangeRecord = typeof changes.$inferSelect;
