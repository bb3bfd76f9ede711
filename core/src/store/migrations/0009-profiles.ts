import type { Migration } from "../migrate.ts";

export const profiles: Migration = ({ ownId, key, bytes, textIndex }) => [
  "alter table jobs add column replaced_by bigint",

  `create table blobs (id ${ownId}, size bigint, uses bigint not null, expires_at bigint not null, content ${bytes})`,
  "create index blobs_unused on blobs (expires_at) where uses = 0",
  `create table blob_chunks (
    blob_id bigint not null, number bigint not null, content ${bytes} not null, primary key (blob_id, number))`,

  `create table profile_jobs (
    job_id ${ownId}, profile ${key} not null, created_at bigint not null, size bigint not null, encoding text,
    days bigint not null, is_indexed bigint not null, warn_after bigint, starter_id bigint,
    input_id bigint, picks_id bigint, failed bigint not null, awaited bigint not null, warned bigint not null default 0,
    remains bigint not null default 3, settled_at bigint, restarted_by bigint, replayed_by bigint,
    result_id bigint, records_id bigint, rejects_id bigint, conversion text, delivered text)`,
  "create index profile_jobs_profile on profile_jobs (profile, job_id)",
  `create index profile_jobs_expiry on profile_jobs (remains, days, settled_at)
    where settled_at is not null and remains > 0`,
  "create index profile_jobs_failed on profile_jobs (profile) where failed = 1 and settled_at is null",
  "create index profile_jobs_starter on profile_jobs (starter_id) where starter_id is not null",
  "create index profile_jobs_indexed on profile_jobs (job_id) where is_indexed = 1",

  `create table profile_cursors (
    profile ${key} not null, channel ${key} not null, value text not null, primary key (profile, channel))`,

  ...textIndex,
  `create table fulltext_work (job_id ${ownId}, turn bigint not null, large bigint not null)`,
  "create index fulltext_work_order on fulltext_work (large, job_id)",
];
