import { integer, sqliteTable as table, text } from "drizzle-orm/sqlite-core";

/** The bits of `remains`. */
export const BACKUP = 1;
export const LOGS = 2;

/** A row for each job of a profile, for as long as the job. */
export const profileJobs = table("profile_jobs", {
  jobId: integer("job_id").primaryKey(),
  profile: text("profile").notNull(),
  createdAt: integer("created_at").notNull(),
  size: integer("size").notNull(),
  /** That in which the search reads the backup. */
  encoding: text("encoding"),
  /** The profile's `backup.days` when the job was made. */
  days: integer("days").notNull(),
  isIndexed: integer("is_indexed").notNull(),
  warnAfter: integer("warn_after"),
  /** The job of a rule, which waits for this one. */
  starterId: integer("starter_id"),
  /** The blob of the backup. A restart shares that of its original. */
  inputId: integer("input_id"),
  /** For a replay: the blob of the rejections that it takes. */
  picksId: integer("picks_id"),
  /** 1 after an error or an abort, its own or that of the job that it restarts. */
  failed: integer("failed").notNull(),
  /** 1 if its sender waits for the result. */
  awaited: integer("awaited").notNull(),
  warned: integer("warned").notNull(),
  remains: integer("remains").notNull(),
  /** When its periods began. Null while it is unfinished, or broken and not restarted. */
  settledAt: integer("settled_at"),
  restartedBy: integer("restarted_by"),
  replayedBy: integer("replayed_by"),
  /** The blobs of `conversion` that it still holds a use of. */
  resultId: integer("result_id"),
  recordsId: integer("records_id"),
  rejectsId: integer("rejects_id"),
  /** JSON: a `Converted`. */
  conversion: text("conversion"),
  /** JSON. */
  delivered: text("delivered"),
});
export type ProfileJob = typeof profileJobs.$inferSelect;

export const profileCursors = table("profile_cursors", {
  profile: text("profile").notNull(),
  channel: text("channel").notNull(),
  value: text("value").notNull(),
});
