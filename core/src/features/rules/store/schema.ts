import type { OccurrenceView } from "@millrace/sdk/api";
import { integer, sqliteTable as table, text } from "drizzle-orm/sqlite-core";

/** Its key is the rule, `dueAt` and `serial`. The rules' states and runs are read and written in sets, by plain SQL. */
export const ruleOccurrences = table("rule_occurrences", {
  rule: text("rule").notNull(),
  dueAt: integer("due_at").notNull(),
  /** 0 for one of the schedule's. A run by hand, or at a node's start, has a random one. */
  serial: integer("serial").notNull(),
  lastDueAt: integer("last_due_at").notNull(),
  /** Null: too many to count. */
  count: integer("count"),
  cycleDay: integer("cycle_day").notNull(),
  outcome: text("outcome").$type<OccurrenceView["outcome"]>().notNull(),
  reason: text("reason"),
  /** JSON. */
  message: text("message"),
  jobId: integer("job_id"),
  /** JSON: the jobs after the first. */
  moreJobs: text("more_jobs"),
});
