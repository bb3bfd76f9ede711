import type { Migration } from "../migrate.ts";

export const access: Migration = ({ identity, ownId, key }) => [
  `create table tokens (
    id ${ownId}, hash ${key} not null unique, name text not null, role text not null, grants text not null,
    created_at bigint not null, expires_at bigint)`,

  `create table users (
    id ${ownId}, name ${key} not null unique, role text, activities text not null, contexts text not null,
    identity ${key} unique, password text, disabled bigint not null, created_at bigint not null)`,

  `create table sessions (hash ${key} primary key, user_id bigint, basis text not null, expires_at bigint not null)`,
  "create index sessions_user on sessions (user_id)",
  "create index sessions_expiry on sessions (expires_at)",

  `create table sign_in_failures (
    hash ${key} primary key, failures bigint not null, last_at bigint not null, forgiven_at bigint not null)`,
  "create index sign_in_failures_expiry on sign_in_failures (forgiven_at)",

  `create table audit_entries (
    id ${identity}, at bigint not null, caller_id text, action ${key} not null, caller_name ${key} not null,
    target ${key} not null, "before" text not null, "after" text not null, node text not null)`,
  "create index audit_entries_caller on audit_entries (caller_name, id)",
  "create index audit_entries_action on audit_entries (action, id)",
  "create index audit_entries_target on audit_entries (target, id)",
];
