import type { Migration } from "../migrate.ts";

export const alerts: Migration = ({ identity, ownId, key }) => [
  "alter table jobs add column reopened_at bigint",
  `create table job_deadlines (job_id ${ownId}, due_at bigint not null, look_at bigint not null)`,
  "create index job_deadlines_next on job_deadlines (look_at)",

  `create table alerts (
    id ${identity}, kind ${key} not null, name ${key} not null, subject text not null, message text, link text not null,
    count bigint, unsent bigint not null, raised_at bigint not null, changed_at bigint not null, sent_at bigint,
    dismissed_at bigint, resolved_at bigint)`,
  "create unique index alerts_unresolved on alerts (kind, name) where resolved_at is null",
  "create index alerts_unsent on alerts (id) where unsent = 1",
  "create index alerts_age on alerts (changed_at)",

  `create table reported_items (
    kind ${key} not null, item_id bigint not null, opening bigint not null, alert_id bigint not null,
    primary key (kind, item_id, opening))`,
  "create index reported_items_alert on reported_items (alert_id, item_id)",

  `create table bulletins (
    id ${identity}, created_at bigint not null, due_at bigint, attempts bigint not null, error text, body text)`,
  "create index bulletins_owed on bulletins (id) where due_at is not null",

  `create table mails (
    id ${identity}, token ${key} not null unique, state ${key} not null, job_id bigint, attempts bigint not null,
    created_at bigint not null, opened_at bigint not null, due_at bigint, tried_at bigint, ended_at bigint,
    message_id text, name text, subject text not null, recipients text not null, error text)`,
  "create index mails_state on mails (state, id)",
  "create index mails_due on mails (due_at, id) where due_at is not null",
  "create index mails_tried on mails (tried_at) where tried_at is not null",
  "create index mails_age on mails (ended_at) where ended_at is not null",
  "create index mails_job on mails (job_id, id)",
  `create table mail_letters (mail_id ${ownId}, letter text not null)`,

  `create table deferred_changes (
    id ${identity}, action ${key} not null, state ${key} not null, total bigint not null, done bigint not null,
    past bigint not null, up_to bigint not null, created_at bigint not null, started_at bigint, ended_at bigint,
    caller text not null, filter text not null, error text)`,
  "create index deferred_changes_state on deferred_changes (state, id)",

  `create table audit_seals (number ${ownId}, day ${key} not null, last_id bigint not null, line text not null)`,
  `create table audit_key (id ${ownId}, seed text not null)`,
];
