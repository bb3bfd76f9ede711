import type { Migration } from "../migrate.ts";

export const kernel: Migration = ({ identity, ownId, key, prelude, routines }) => [
  ...prelude,

  // The large columns come last, so that libSQL reads the others without walking past them.
  `create table jobs (
    id ${ownId}, stage ${key} not null, queue ${key} not null, activity ${key} not null,
    context ${key} not null default 'system', priority bigint not null, trusted bigint not null default 0,
    fence bigint not null default 0, lease bigint, running bigint not null default 0,
    stop_requested bigint not null default 0, attempts bigint not null default 0, failures bigint not null default 0,
    rescues bigint not null default 0, suspicion bigint not null default 0,
    lock_key ${key}, lock_turn bigint, parent_id bigint, owner ${key}, node text,
    created_at bigint not null, run_at bigint not null, started_at bigint, ended_at bigint,
    error text, progress text, input text not null, output text)`,
  "create index jobs_lane on jobs (stage, queue, activity, context, priority, id)",
  "create index jobs_running on jobs (queue) where running = 1",
  // A query that repeats one of these three conditions can use only that index, whatever the planner's statistics say.
  "create index jobs_due on jobs (run_at, id) where stage || '' = 'scheduled'",
  "create index jobs_expiry on jobs (queue, ended_at) where stage || '' in ('succeeded', 'cancelled')",
  `create index jobs_open_children on jobs (parent_id)
    where parent_id is not null and stage || '' not in ('succeeded', 'cancelled')`,
  "create index jobs_owner on jobs (owner, id) where owner is not null",
  // Unique, so that the database itself refuses a second holder.
  "create unique index jobs_lock_line on jobs (lock_key, lock_turn) where lock_turn is not null",

  `create table job_counts (
    stage ${key} not null, queue ${key} not null, activity ${key} not null, context ${key} not null default 'system',
    priority bigint not null, shard bigint not null, jobs bigint not null,
    primary key (stage, queue, activity, context, priority, shard))`,

  `create table attempts (
    job_id bigint not null, fence bigint not null, number bigint not null, outcome text not null, node text,
    started_at bigint not null, ended_at bigint not null, error text, primary key (job_id, fence))`,

  `create table job_logs (
    id ${identity}, job_id bigint not null, attempt bigint not null, at bigint not null, level text not null,
    message text not null, fields text)`,
  "create index job_logs_job on job_logs (job_id, id)",

  `create table job_steps (job_id bigint not null, name ${key} not null, result text not null, primary key (job_id, name))`,

  `create table keyring (id ${ownId}, version bigint not null, salt text not null, wrapped text not null, used integer not null)`,
  `create table secrets (name ${key} primary key, sealed text not null, created_at bigint not null, updated_at bigint not null)`,
  `create table job_secrets (job_id ${ownId}, sealed text not null)`,

  `create table idempotency_keys (
    activity ${key} not null, name ${key} not null, input_hash text not null, job_id bigint not null, last_stage text,
    created_at bigint not null, primary key (activity, name))`,
  "create unique index idempotency_keys_job on idempotency_keys (job_id)",
  "create index idempotency_keys_age on idempotency_keys (created_at)",

  `create table rate_grants (
    queue ${key} not null, granted_at bigint not null, jobs bigint not null, primary key (queue, granted_at))`,

  `create table plugin_state (plugin ${key} not null, name ${key} not null, value text not null, primary key (plugin, name))`,

  `create table definitions (
    kind ${key} not null, name ${key} not null, version bigint not null, spec text, source text not null,
    saved_at bigint not null, primary key (kind, name, version))`,

  `create table applied_texts (
    kind ${key} not null, name ${key} not null, hash ${key} not null, version bigint not null,
    primary key (kind, name, hash))`,

  `create table catalogue (plugin ${key} primary key, manifest text not null)`,

  `create table nodes (
    name ${key} primary key, lease bigint not null, state text not null, draining bigint not null,
    profile text not null, load text not null, started_at bigint not null, heartbeat_at bigint not null)`,

  ...routines,
];
