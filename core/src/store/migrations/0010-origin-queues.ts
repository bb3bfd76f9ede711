import type { Migration } from "../migrate.ts";

export const originQueues: Migration = ({ key }) => [
  `create table origin_queues (
    kind ${key} not null, name ${key} not null, queue ${key} not null, activity ${key} not null,
    primary key (kind, name, queue, activity))`,
  `insert into origin_queues (kind, name, queue, activity)
    select distinct kind, name, queue, activity from job_origins cross join jobs where id = job_id and kind <> 'run'`,
  `insert into origin_queues (kind, name, queue, activity)
    select distinct 'owner', owner, queue, activity from jobs where owner is not null`,
];
