import type { Migration } from "../migrate.ts";

export const flows: Migration = ({ ownId, key }) => [
  `create table flow_counters (name ${key} primary key, last bigint not null)`,
  `create table flow_plans (hash ${key} primary key, plan text not null)`,

  `create table batches (id ${ownId}, name ${key}, created_at bigint not null)`,
  "create unique index batches_name on batches (name) where name is not null",
  `create table batch_revisions (
    batch_id bigint not null, flow ${key} not null, last bigint not null, primary key (batch_id, flow))`,

  `create table runs (
    id ${ownId}, flow ${key} not null, version bigint not null, batch_id bigint not null, revision bigint not null,
    state ${key} not null, root bigint not null, plan ${key} not null, trusted bigint not null, owner text, rule text,
    priority bigint not null, place text not null, occurrence text, folders text, keep bigint not null,
    created_at bigint not null, ended_at bigint, deadline_at bigint, expires_at bigint)`,
  "create index runs_flow on runs (flow, id)",
  "create index runs_state on runs (state, id)",
  "create index runs_batch on runs (batch_id, id)",
  "create index runs_plan on runs (plan)",
  "create index runs_expiry on runs (expires_at) where expires_at is not null",

  `create table run_holders (
    id ${ownId}, run_id bigint not null, flow text not null, step bigint, scope bigint not null, phase text not null,
    first_part bigint not null, total bigint not null, active bigint not null default 0,
    succeeded bigint not null default 0, broken bigint not null default 0, cancelled bigint not null default 0,
    trace text)`,
  "create index run_holders_run on run_holders (run_id)",
  `create table run_parameters (holder_id ${ownId}, parameters text not null)`,

  `create table run_parts (
    id ${ownId}, holder_id bigint not null, position bigint not null, state ${key} not null, awaits bigint not null,
    job_id bigint, mark text, item text, output text)`,
  "create index run_parts_state on run_parts (holder_id, state, position)",
  "create index run_parts_job on run_parts (job_id) where job_id is not null",
];
