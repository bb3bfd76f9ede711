import type { Migration } from "../migrate.ts";

export const services: Migration = ({ key }) => [
  `create table service_seats (
    sid ${key} not null, place ${key} not null, version bigint not null, state text not null, since bigint not null,
    job_id bigint, revision text, forced bigint not null, failures bigint not null,
    rested_at bigint not null, due_at bigint, last_run_at bigint, last_success_at bigint,
    last_error text, last_error_at bigint, node text, pid bigint, thread bigint, said text,
    trouble text, kill_at bigint, doomed bigint not null default 0, primary key (sid, place))`,

  `create table service_switches (sid ${key} primary key, stopped_at bigint, disabled bigint not null)`,
];
