/**
 * `millrace.enqueue`, which repeats the checks of kernel/jobs/admission.ts. The caller's transaction may stay open, so
 * it locks nothing that others need: the job is `scheduled`, for a node to put in its lock key's line, and it is counted
 * in a row of its own, for a node to fold in. Migration 1 installs these routines; a later one may replace them.
 */
import { CHANNEL } from "../notices.ts";
import { CHECK_SCHEMA } from "./check-schema.ts";
import { CONTEXTS } from "./contexts.ts";
import { FINGERPRINT } from "./fingerprint.ts";
import { KEYS } from "./keys.ts";
import { READ_JSON } from "./read-json.ts";
import { SECRET_FIELD } from "./secret-field.ts";

const refuse = `
create function refuse(field text, fault text) returns void language plpgsql as $$
begin
  raise invalid_parameter_value using message = field || ': ' || fault, column = field;
end $$`;

const inputField = String.raw`
create function input_field(path text[]) returns text language sql immutable as $$
  select concat_ws('.', 'input', string_agg(left(replace(step, chr(1), E'\\u'), 100), '.')) from unnest(path) as step
$$`;

const currentSpec = `
create function current_spec(of_kind text, named text) returns jsonb language plpgsql stable as $$
begin
  return (select with_stand_ins(spec)::jsonb from definitions where kind = of_kind and name = named order by version desc limit 1);
end $$`;

const queueFor = `
create function queue_for(activity text, named text) returns text language plpgsql stable as $$
declare
  wanted jsonb;
begin
  if named is null then
    return coalesce((
      select name from definitions where kind = 'queue' and version = 1 and current_spec(kind, name) ->> 'activity' = activity
      order by saved_at, name limit 1), 'standard');
  end if;
  wanted := current_spec('queue', named);
  if wanted is null then
    perform refuse('queue', to_json(left(named, 100))::text || ' is unknown. Define it first, or leave it out.');
  elsif named = 'system' then
    perform refuse('queue', '"system" is kept for the built-in activities. Leave it out, or name another.');
  elsif wanted ->> 'activity' <> activity then
    perform refuse('queue', format('"%s" takes only %s, not %s', named, wanted ->> 'activity', activity));
  end if;
  return named;
end $$`;

const checkOptions = `
create function check_options(delay interval, run_at timestamptz, priority integer, idempotency_key text, lock_key text)
returns void language plpgsql as $$
declare
  longest constant numeric := 36500 * 86400::numeric;
begin
  case
  when extract(epoch from delay) not between 0 and longest then perform refuse('delay', 'must be from 0 to 36500 days');
  when not isfinite(run_at) or extract(epoch from run_at) - extract(epoch from clock_timestamp()) > longest then
    perform refuse('run_at', 'must be finite, and at most 100 years ahead');
  when priority not between -2 and 2 then perform refuse('priority', 'must be from -2 to 2');
  when length(idempotency_key) not between 1 and 256 then perform refuse('idempotency_key', 'must have 1 to 256 characters');
  when length(lock_key) not between 1 and 256 then perform refuse('lock_key', 'must have 1 to 256 characters');
  when delay is not null and run_at is not null then perform refuse('run_at', 'give either delay or run_at, not both');
  else null;
  end case;
end $$`;

const OPTIONS = `queue text default null, delay interval default null, run_at timestamptz default null,
  priority integer default null, idempotency_key text default null, lock_key text default null,
  context text default null`;

/** None of the caller's settings may change what the routines mean. */
const enqueue = `
create function enqueue(activity text, input json default null, ${OPTIONS}) returns bigint
language plpgsql security definer set search_path = pg_catalog, millrace, pg_temp
set standard_conforming_strings = on set extra_float_digits = 1 set jit = off as $$
declare
  offered jsonb;
  source text;
  parsed jsonb;
  verdict text[];
  marks_secrets boolean;
  reference text[];
  job bigint;
  first_job bigint;
  now_ms bigint;
  admin boolean := caller_has(current_user::text);
begin
  if current_setting('server_encoding') <> 'UTF8' then
    raise feature_not_supported using message = 'millrace.enqueue needs a database whose encoding is UTF8';
  end if;
  if activity is null then perform refuse('activity', 'is required'); end if;
  perform check_options(delay, run_at, priority, idempotency_key, lock_key);
  offered := (
    select with_stand_ins(manifest)::jsonb -> 'activities' -> activity from catalogue where plugin = split_part(activity, '.', 1));
  if offered is null then
    perform refuse('activity', to_json(left(activity, 100))::text
      || ' is unknown. GET /api/v1/plugins lists what is offered, and the plugins that did not load.');
  end if;

  source := coalesce(input::text, case when offered #> '{input,type}' = '"object"' then '{}' else 'null' end);
  parsed := read_input(source);
  verdict := schema_verdict(offered -> 'input', parsed, offered -> 'input', 0);
  marks_secrets := strpos(offered::text, '"x-secret": true') > 0;
  if coalesce(verdict, '{}') = '{}' and marks_secrets then
    verdict := secret_field('string', offered -> 'input', parsed, offered -> 'input', 0);
    verdict := case when verdict is not null
      then array_prepend('is secret, and SQL cannot encrypt a value. Store it as a secret, and send {"secret": "<name>"}.', verdict) end;
  end if;
  if verdict <> '{}' then perform refuse(input_field(verdict[2:]), verdict[1]); end if;
  queue := queue_for(activity, queue);
  context := context_for(activity, offered, queue, context, admin);
  -- The rest of the input may say where the secret is sent.
  if marks_secrets and not admin and not was_granted(context) then
    reference := secret_field('object', offered -> 'input', parsed, offered -> 'input', 0);
    if reference is not null then
      perform forbid(input_field(reference), format(
        'this role may refer to a secret only in a context that it was granted, and this job''s is "%s". '
        || 'An admin can add it to the databaseRoles of a context that has the secret.', context));
    end if;
  end if;
  priority := coalesce(priority, 0);

  job := nextval('ids');
  now_ms := floor(extract(epoch from clock_timestamp()) * 1000);
  if idempotency_key is not null then
    first_job := take_key(activity, idempotency_key, fingerprint(parsed), job, now_ms);
    if first_job <> job then return first_job; end if;
  end if;
  insert into jobs (id, stage, queue, activity, context, priority, trusted, lock_key, created_at, run_at, input)
  values (job, 'scheduled', queue, activity, context, priority, admin::integer, to_json(lock_key)::text, now_ms,
    greatest(now_ms, floor(extract(epoch from run_at) * 1000), now_ms + round(extract(epoch from delay) * 1000)), source);
  insert into job_counts (stage, queue, activity, context, priority, shard, jobs)
  values ('scheduled', queue, activity, context, priority, -job, 1);
  -- Always the same, so that a transaction sends it once.
  perform pg_notify('${CHANNEL}', '["sql",[{"type":"due","at":0}]]');
  return job;
end $$`;

/** `jsonb` is not cast to `json` in a call, and with both on offer an untyped literal or parameter needs `text`. */
const converting = (type: string): string => `
create function enqueue(activity text, input ${type}, ${OPTIONS}) returns bigint language sql as $$
  select millrace.enqueue(activity, input::pg_catalog.json, queue, delay, run_at, priority, idempotency_key, lock_key, context)
$$`;

export const ROUTINES = [
  refuse,
  ...READ_JSON,
  ...FINGERPRINT,
  ...CHECK_SCHEMA,
  SECRET_FIELD,
  inputField,
  currentSpec,
  ...KEYS,
  queueFor,
  ...CONTEXTS,
  checkOptions,
  enqueue,
  "revoke all on all functions in schema millrace from public",
  // These have no rights of their own, so one grant decides who can enqueue.
  converting("jsonb"),
  converting("text"),
];
