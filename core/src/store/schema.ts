/**
 * The tables, as the queries of both databases see them; `migrations/` creates them, with their indexes. Instants are
 * milliseconds since 1970. Users' text is stored as JSON, since neither database keeps a NUL or a lone surrogate.
 */
import { integer, sqliteTable as table, text } from "drizzle-orm/sqlite-core";
import type { AttemptEnd, DefinitionSource, LogLevel, NodeState, Stage } from "./records.ts";

export const jobs = table("jobs", {
  id: integer("id").primaryKey(),
  stage: text("stage").$type<Stage>().notNull(),
  queue: text("queue").notNull(),
  activity: text("activity").notNull(),
  context: text("context").notNull(),
  priority: integer("priority").notNull(),
  place: text("place").notNull(),
  /** Rises with each claim. An outcome must bring the current value. */
  fence: integer("fence").notNull(),
  /** The lease of the node that holds the job; set exactly while it is claimed. */
  lease: integer("lease"),
  running: integer("running").notNull(),
  stopRequested: integer("stop_requested").notNull(),
  attempts: integer("attempts").notNull(),
  /** Failed attempts since the job was enqueued or retried by hand. */
  failures: integer("failures").notNull(),
  /** How many nodes died while they held it. */
  rescues: integer("rescues").notNull(),
  suspicion: integer("suspicion").notNull(),
  lockKey: text("lock_key"),
  /** Its place in the key's line: 0 for the holder, null when it is not in line. */
  lockTurn: integer("lock_turn"),
  parentId: integer("parent_id"),
  /** The id of the caller that enqueued it. */
  owner: text("owner"),
  /** 1 if only admins have had a say in its input and its ancestors', so that it may enqueue privileged activities. */
  trusted: integer("trusted").notNull(),
  node: text("node"),
  createdAt: integer("created_at").notNull(),
  runAt: integer("run_at").notNull(),
  startedAt: integer("started_at"),
  endedAt: integer("ended_at"),
  error: text("error"),
  progress: text("progress"),
  input: text("input").notNull(),
  output: text("output"),
  /** 1 keeps it past its queue's `keep`, until a feature lets it go. */
  kept: integer("kept").notNull(),
  /** Milliseconds for which the throttle has held it. */
  throttled: integer("throttled").notNull(),
  /** The names of its watchers, with commas between. */
  watchers: text("watchers"),
  /** JSON: what a feature has set for this job alone. */
  terms: text("terms"),
  /** When it was last retried after it had ended. */
  reopenedAt: integer("reopened_at"),
  /** The job that does its work in its place. It is then never retried. */
  replacedBy: integer("replaced_by"),
});

export const jobDeadlines = table("job_deadlines", {
  jobId: integer("job_id").primaryKey(),
  dueAt: integer("due_at").notNull(),
  /** When to look next whether the job has succeeded: before `dueAt`, and then at it. */
  lookAt: integer("look_at").notNull(),
});

/** Finds the jobs of a rule, a run, a profile or a service. */
export const jobOrigins = table("job_origins", {
  kind: text("kind").notNull(),
  name: text("name").notNull(),
  jobId: integer("job_id").notNull(),
});

/** Each queue and activity that a rule, flow, profile, service or owner has ever had a job in. */
export const originQueues = table("origin_queues", {
  kind: text("kind").notNull(),
  name: text("name").notNull(),
  queue: text("queue").notNull(),
  activity: text("activity").notNull(),
});

/** How many jobs each lane holds. Each writer adds to a shard of its own, so that nodes do not wait for each other. */
export const jobCounts = table("job_counts", {
  stage: text("stage").$type<Stage>().notNull(),
  queue: text("queue").notNull(),
  activity: text("activity").notNull(),
  context: text("context").notNull(),
  priority: integer("priority").notNull(),
  place: text("place").notNull(),
  shard: integer("shard").notNull(),
  jobs: integer("jobs").notNull(),
});

/** Every attempt but the one that succeeded, which the job's own row describes. */
export const attempts = table("attempts", {
  jobId: integer("job_id").notNull(),
  fence: integer("fence").notNull(),
  number: integer("number").notNull(),
  outcome: text("outcome").$type<AttemptEnd>().notNull(),
  node: text("node"),
  startedAt: integer("started_at").notNull(),
  endedAt: integer("ended_at").notNull(),
  error: text("error"),
});

export const jobLogs = table("job_logs", {
  id: integer("id").primaryKey(),
  jobId: integer("job_id").notNull(),
  attempt: integer("attempt").notNull(),
  at: integer("at").notNull(),
  level: text("level").$type<LogLevel>().notNull(),
  message: text("message").notNull(),
  fields: text("fields"),
});

export const jobSteps = table("job_steps", {
  jobId: integer("job_id").notNull(),
  name: text("name").notNull(),
  result: text("result").notNull(),
});

export const idempotencyKeys = table("idempotency_keys", {
  activity: text("activity").notNull(),
  name: text("name").notNull(),
  inputHash: text("input_hash").notNull(),
  jobId: integer("job_id").notNull(),
  /** How the job ended; written when the job is removed, since the key may outlive it. */
  lastStage: text("last_stage").$type<Stage>(),
  createdAt: integer("created_at").notNull(),
});

export const rateGrants = table("rate_grants", {
  queue: text("queue").notNull(),
  grantedAt: integer("granted_at").notNull(),
  jobs: integer("jobs").notNull(),
});

export const pluginState = table("plugin_state", {
  plugin: text("plugin").notNull(),
  name: text("name").notNull(),
  value: text("value").notNull(),
});

/** Every saved version. The current one is the highest, and has no spec if the definition was deleted. */
export const definitions = table("definitions", {
  kind: text("kind").notNull(),
  name: text("name").notNull(),
  version: integer("version").notNull(),
  spec: text("spec"),
  source: text("source").$type<DefinitionSource>().notNull(),
  savedAt: integer("saved_at").notNull(),
});

/** The texts of definition files that were applied, each with the version that it last made or matched. */
export const appliedTexts = table("applied_texts", {
  kind: text("kind").notNull(),
  name: text("name").notNull(),
  hash: text("hash").notNull(),
  version: integer("version").notNull(),
});

/** What the plugins of all nodes offer, or once offered. */
export const catalogue = table("catalogue", {
  plugin: text("plugin").primaryKey(),
  manifest: text("manifest").notNull(),
});

export const nodes = table("nodes", {
  name: text("name").primaryKey(),
  lease: integer("lease").notNull(),
  state: text("state").$type<NodeState>().notNull(),
  draining: integer("draining").notNull(),
  /** JSON: what changes only with a start or a reload of plugins. */
  profile: text("profile").notNull(),
  /** JSON: what each heartbeat renews. */
  load: text("load").notNull(),
  startedAt: integer("started_at").notNull(),
  heartbeatAt: integer("heartbeat_at").notNull(),
});

/** One row: the keys that encrypt secrets, wrapped by the key that is kept outside. */
export const keyring = table("keyring", {
  id: integer("id").primaryKey(),
  version: integer("version").notNull(),
  salt: text("salt").notNull(),
  wrapped: text("wrapped").notNull(),
  /** Whether anything was ever encrypted with it. */
  used: integer("used").notNull(),
});

export const secrets = table("secrets", {
  name: text("name").primaryKey(),
  sealed: text("sealed").notNull(),
  createdAt: integer("created_at").notNull(),
  updatedAt: integer("updated_at").notNull(),
});

/** The values that a job's input has placeholders for. */
export const jobSecrets = table("job_secrets", {
  jobId: integer("job_id").primaryKey(),
  sealed: text("sealed").notNull(),
});
