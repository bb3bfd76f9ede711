import type { SetState } from "@millrace/sdk/api";
import { integer, sqliteTable as table, text } from "drizzle-orm/sqlite-core";

/** One row for each path and content that a rule has taken. */
export const takenFiles = table("taken_files", {
  id: integer("id").primaryKey(),
  rule: text("rule").notNull(),
  pathKey: text("path_key").notNull(),
  hash: text("hash").notNull(),
  /** The job of the last set that it was in. */
  setId: integer("set_id").notNull(),
  pathIndex: integer("path_index").notNull(),
  /** The node on whose disk it was last seen. */
  node: text("node").notNull(),
  size: integer("size").notNull(),
  stamp: text("stamp").notNull(),
  /** It has been delivered anew with the same content: over the old file, or after that had gone. */
  again: text("again").$type<"rewritten" | "resent">(),
  /** Someone has deleted the entry. The row stays, so that the file finds its siblings when it runs again. */
  forgotten: integer("forgotten").notNull(),
  takenAt: integer("taken_at").notNull(),
  goneAt: integer("gone_at"),
  /** JSON, as are the two below. */
  path: text("path").notNull(),
  /** Its groups, its semaphore, and where it leads if it is a link. */
  found: text("found").notNull(),
  copy: text("copy"),
});

export const fileSets = table("file_sets", {
  jobId: integer("job_id").primaryKey(),
  rule: text("rule").notNull(),
  groupKey: text("group_key").notNull(),
  cycleDay: integer("cycle_day").notNull(),
  byHand: integer("by_hand").notNull(),
  state: text("state").$type<SetState>().notNull(),
  /** The job that does `after`. */
  finisher: integer("finisher"),
  /** JSON, as is the next. */
  groups: text("groups").notNull(),
  disposal: text("disposal"),
});

/** What each node found at its last look. */
export const fileLooks = table("file_looks", {
  rule: text("rule").notNull(),
  node: text("node").notNull(),
  cycleDay: integer("cycle_day").notNull(),
  /** 1 if a set has begun to arrive, and is not complete. */
  incomplete: integer("incomplete").notNull(),
  /** Null if nothing is awaited. */
  reason: text("reason"),
  /** JSON. */
  message: text("message").notNull(),
});

/** Whether a rule's files have come in its latest cycle. */
export const fileCycles = table("file_cycles", {
  rule: text("rule").primaryKey(),
  cycleDay: integer("cycle_day").notNull(),
  hadSet: integer("had_set").notNull(),
  /** When it is to be judged; null once it has been. */
  expectAt: integer("expect_at"),
  judgedDay: integer("judged_day"),
  /** The cycle whose files are missing, and the error as JSON. */
  missingDay: integer("missing_day"),
  missing: text("missing"),
});
