import type { Role } from "@millrace/sdk/api";
import { integer, sqliteTable as table, text } from "drizzle-orm/sqlite-core";

export const tokens = table("tokens", {
  id: integer("id").primaryKey(),
  hash: text("hash").notNull(),
  name: text("name").notNull(),
  role: text("role").$type<Role>().notNull(),
  /** JSON: `{activities, contexts}`. */
  grants: text("grants").notNull(),
  createdAt: integer("created_at").notNull(),
  expiresAt: integer("expires_at"),
});

export const auditEntries = table("audit_entries", {
  id: integer("id").primaryKey(),
  at: integer("at").notNull(),
  callerId: text("caller_id"),
  action: text("action").notNull(),
  /** JSON, as the three below. */
  callerName: text("caller_name").notNull(),
  target: text("target").notNull(),
  before: text("before").notNull(),
  after: text("after").notNull(),
  node: text("node").notNull(),
});
