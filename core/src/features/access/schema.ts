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

export const users = table("users", {
  id: integer("id").primaryKey(),
  name: text("name").notNull(),
  role: text("role").$type<Role>(),
  /** JSON, as `contexts` and `identity`. */
  activities: text("activities").notNull(),
  contexts: text("contexts").notNull(),
  identity: text("identity"),
  /** Its hash, with the salt and the cost. */
  password: text("password"),
  disabled: integer("disabled").notNull(),
  createdAt: integer("created_at").notNull(),
});

export const sessions = table("sessions", {
  hash: text("hash").primaryKey(),
  userId: integer("user_id"),
  /** JSON. */
  basis: text("basis").notNull(),
  expiresAt: integer("expires_at").notNull(),
});

export const signInFailures = table("sign_in_failures", {
  hash: text("hash").primaryKey(),
  failures: integer("failures").notNull(),
  lastAt: integer("last_at").notNull(),
  forgivenAt: integer("forgiven_at").notNull(),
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

export const auditSeals = table("audit_seals", {
  number: integer("number").primaryKey(),
  day: text("day").notNull(),
  lastId: integer("last_id").notNull(),
  /** As the files have it. */
  line: text("line").notNull(),
});

export const auditKey = table("audit_key", {
  id: integer("id").primaryKey(),
  seed: text("seed").notNull(),
});
