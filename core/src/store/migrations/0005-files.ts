import type { Migration } from "../migrate.ts";

export const files: Migration = ({ ownId, key }) => [
  `create table taken_files (
    id ${ownId}, rule ${key} not null, path_key ${key} not null, hash ${key} not null, set_id bigint not null,
    path_index bigint not null, node ${key} not null, size bigint not null, stamp text not null, again text,
    forgotten bigint not null default 0, taken_at bigint not null, gone_at bigint, path text not null, found text not null,
    copy text)`,
  "create unique index taken_files_known on taken_files (rule, path_key, hash)",
  "create index taken_files_listed on taken_files (rule, id)",
  "create index taken_files_present on taken_files (rule, id) where gone_at is null",
  "create index taken_files_again on taken_files (rule) where again is not null",
  "create index taken_files_set on taken_files (set_id, id)",
  "create index taken_files_expiry on taken_files (gone_at) where gone_at is not null",

  `create table file_sets (
    job_id ${ownId}, rule ${key} not null, group_key ${key} not null, cycle_day bigint not null, by_hand bigint not null,
    state ${key} not null, finisher bigint, "groups" text not null, disposal text)`,
  "create index file_sets_cycle on file_sets (rule, cycle_day)",
  "create index file_sets_state on file_sets (rule, state)",
  "create index file_sets_finisher on file_sets (finisher) where finisher is not null",

  `create table file_looks (
    rule ${key} not null, node ${key} not null, cycle_day bigint not null, incomplete bigint not null, reason text,
    message text not null, primary key (rule, node))`,

  `create table file_cycles (
    rule ${key} primary key, cycle_day bigint not null, had_set bigint not null, expect_at bigint, judged_day bigint,
    missing_day bigint, missing text)`,
];
