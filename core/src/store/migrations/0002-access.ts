import type { Migration } from "../migrate.ts";

export const access: Migration = ({ identity, ownId, key }) => [
  `create table tokens (
    id ${ownId}, hash ${key} not null unique, name text not null, role text not null, grants text not null,
    created_at bigint not null, expires_at bigint)`,

  `create table audit_entries (
    id ${identity}, at bigint not null, caller_id text, action ${key} not null, caller_name ${key} not null,
    target ${key} not null, "before" text not null, "after" text not null, node text not null)`,
  "create index audit_entries_caller on audit_entries (caller_name, id)",
  "create index audit_entries_target on audit_entries (target, id)",
];
