import type { Migration } from "../migrate.ts";

export const rules: Migration = ({ ownId, key }) => [
  `create table rule_states (
    name ${key} primary key, turn bigint not null default 0, version bigint, state text,
    ends bigint not null default 0, holds_since bigint, used_day bigint, succeeded_day bigint,
    run_due_at bigint, run_job_id bigint, success_due_at bigint, success_ended_at bigint)`,
  "create index rule_states_resumed on rule_states (name) where ends > holds_since",

  `create table rule_runs (
    job_id ${ownId}, rule ${key} not null, due_at bigint not null, serial bigint not null, cycle_day bigint, node text,
    catches_up bigint not null, going bigint not null default 1)`,
  "create index rule_runs_rule on rule_runs (rule, going, due_at)",

  `create table rule_occurrences (
    rule ${key} not null, due_at bigint not null, serial bigint not null, last_due_at bigint not null, count bigint,
    cycle_day bigint not null, outcome text not null, reason text, message text, job_id bigint, more_jobs text,
    primary key (rule, due_at, serial))`,
  "create index rule_occurrences_expiry on rule_occurrences (last_due_at)",
];
