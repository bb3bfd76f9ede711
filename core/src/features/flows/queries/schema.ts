/**
 * A run is a tree of parts, each of which is one job: the run itself, a step, or an item of a forEach. A part that has
 * others below it is also a holder, under the same id, and its job waits for theirs.
 */
import type { RunState } from "@millrace/sdk/api";
import { integer, sqliteTable as table, text } from "drizzle-orm/sqlite-core";

/** `pending` waits for other steps, and `ready` for its holder to start it. An `active` one has an unfinished job. */
export type PartState = "pending" | "ready" | "active" | "succeeded" | "broken" | "cancelled";

/** A holder starts parts only while it is `live`, which is while its job waits. Until then it is `waking`. */
export type Phase = "waking" | "live" | "succeeded" | "broken" | "cancelled";

/** The `holderId` of a run's own part. */
export const NO_HOLDER = 0;

export const flowPlans = table("flow_plans", {
  hash: text("hash").primaryKey(),
  plan: text("plan").notNull(),
});

export const batches = table("batches", {
  id: integer("id").primaryKey(),
  /** Its key, as JSON. */
  name: text("name"),
  createdAt: integer("created_at").notNull(),
});

/** The highest revision of each flow in a batch. It outlives the runs. */
export const batchRevisions = table("batch_revisions", {
  batchId: integer("batch_id").notNull(),
  flow: text("flow").notNull(),
  last: integer("last").notNull(),
});

export const runs = table("runs", {
  /** That of its own job. */
  id: integer("id").primaryKey(),
  flow: text("flow").notNull(),
  version: integer("version").notNull(),
  batchId: integer("batch_id").notNull(),
  revision: integer("revision").notNull(),
  state: text("state").$type<RunState>().notNull(),
  /** Its own part. */
  root: integer("root").notNull(),
  plan: text("plan").notNull(),
  /** 1 while only admins have had a say in its parameters and in its steps' inputs. */
  trusted: integer("trusted").notNull(),
  owner: text("owner"),
  rule: text("rule"),
  priority: integer("priority").notNull(),
  place: text("place").notNull(),
  /** JSON. */
  occurrence: text("occurrence"),
  /** JSON: those that its rule watches, which its steps may use. */
  folders: text("folders"),
  keep: integer("keep").notNull(),
  createdAt: integer("created_at").notNull(),
  endedAt: integer("ended_at"),
  deadlineAt: integer("deadline_at"),
  /** Set exactly while it is succeeded or cancelled. */
  expiresAt: integer("expires_at"),
});

export const holders = table("run_holders", {
  id: integer("id").primaryKey(),
  runId: integer("run_id").notNull(),
  flow: text("flow").notNull(),
  /** The position of the step whose items it holds, or null if it holds the flow's steps. */
  step: integer("step"),
  /** The holder whose parameters and steps its parts see. */
  scope: integer("scope").notNull(),
  phase: text("phase").$type<Phase>().notNull(),
  /** Its parts have the ids from this one on, in their order. */
  firstPart: integer("first_part").notNull(),
  total: integer("total").notNull(),
  active: integer("active").notNull(),
  succeeded: integer("succeeded").notNull(),
  broken: integer("broken").notNull(),
  cancelled: integer("cancelled").notNull(),
  /** JSON: what its job hands on to those of its parts. */
  trace: text("trace"),
});

/** Apart from the holders, whose rows are written again at each step's end. */
export const runParameters = table("run_parameters", {
  holderId: integer("holder_id").primaryKey(),
  parameters: text("parameters").notNull(),
});

export const parts = table("run_parts", {
  id: integer("id").primaryKey(),
  holderId: integer("holder_id").notNull(),
  position: integer("position").notNull(),
  state: text("state").$type<PartState>().notNull(),
  /** How many of the steps that it comes after have yet to succeed. */
  awaits: integer("awaits").notNull(),
  jobId: integer("job_id"),
  /** Why a part that has succeeded has null for its output. */
  mark: text("mark").$type<"skipped" | "oversize">(),
  item: text("item"),
  /** A copy, since anybody may remove the job. */
  output: text("output"),
});
