import type { Migration } from "../migrate.ts";

const COUNTED = "stage, queue, activity, context, priority, shard, jobs";

export const terms: Migration = ({ key }) => [
  `alter table jobs add column place ${key} not null default ''`,
  "alter table jobs add column kept bigint not null default 0",
  "alter table jobs add column throttled bigint not null default 0",
  "alter table jobs add column watchers text",
  "alter table jobs add column terms text",
  "drop index jobs_lane",
  "create index jobs_lane on jobs (stage, queue, activity, context, place, priority, id)",
  "drop index jobs_expiry",
  "create index jobs_expiry on jobs (queue, ended_at) where stage || '' in ('succeeded', 'cancelled') and kept = 0",

  // libSQL cannot change a primary key in place.
  `create table old_counts as select ${COUNTED} from job_counts`,
  "drop table job_counts",
  `create table job_counts (
    stage ${key} not null, queue ${key} not null, activity ${key} not null, context ${key} not null default 'system',
    priority bigint not null, place ${key} not null default '', shard bigint not null, jobs bigint not null,
    primary key (stage, queue, activity, context, priority, place, shard))`,
  `insert into job_counts (${COUNTED}) select ${COUNTED} from old_counts`,
  "drop table old_counts",

  `create table job_origins (
    kind ${key} not null, name ${key} not null, job_id bigint not null, primary key (kind, name, job_id))`,
  "create index job_origins_job on job_origins (job_id)",
];
