import type { ServiceState } from "@millrace/sdk/api";
import { integer, sqliteTable as table, text } from "drizzle-orm/sqlite-core";

/** No sign of life; still there after it was asked to stop; still there after it said that it was done. */
export type Trouble = "silent" | "unstopped" | "lingering";

/** A seat has one cycle at a time. Any node may change it, if its version is still the one that the node has read. */
export const seats = table("service_seats", {
  sid: text("sid").notNull(),
  place: text("place").notNull(),
  version: integer("version").notNull(),
  state: text("state").$type<ServiceState>().notNull(),
  /** When it came into that state. */
  since: integer("since").notNull(),
  jobId: integer("job_id"),
  /** Of the service, when its latest cycle began. */
  revision: text("revision"),
  /** 1 if an operator has asked for a cycle. */
  forced: integer("forced").notNull(),
  failures: integer("failures").notNull(),
  /** The pause before the next cycle counts from here, unless `dueAt` is set. */
  restedAt: integer("rested_at").notNull(),
  dueAt: integer("due_at"),
  lastRunAt: integer("last_run_at"),
  lastSuccessAt: integer("last_success_at"),
  /** JSON, as is `said`. */
  lastError: text("last_error"),
  lastErrorAt: integer("last_error_at"),
  node: text("node"),
  pid: integer("pid"),
  thread: integer("thread"),
  said: text("said"),
  trouble: text("trouble").$type<Trouble>(),
  killAt: integer("kill_at"),
  /** 1 once KILLER has told its node to end it. */
  doomed: integer("doomed").notNull(),
});
export type Seat = typeof seats.$inferSelect;

/** What operators have set. `disabled` is for services that have no definition to say so. */
export const switches = table("service_switches", {
  sid: text("sid").primaryKey(),
  stoppedAt: integer("stopped_at"),
  disabled: integer("disabled").notNull(),
});
export type Switch = typeof switches.$inferSelect;
