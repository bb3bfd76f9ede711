/**
 * An application's transaction may hold an idempotency key, uncommitted, for minutes. Whoever meets it waits only
 * briefly, and a `lock_timeout` on the function keeps that limit from all other statements.
 */

/**
 * For `enqueue`: the id of the key's first job, which is `new_id` if the key was free. It reads only on a conflict, so
 * that serializable callers do not fail each other, and gives up before the server would look for a deadlock.
 */
const takeKey = `
create function take_key(for_activity text, given_key text, hash text, new_id bigint, now_ms bigint) returns bigint
language plpgsql set lock_timeout = '900ms' as $$
declare
  stored text := to_json(given_key)::text;
  first idempotency_keys;
  lasts text[];
begin
  loop
    insert into idempotency_keys (activity, name, input_hash, job_id, created_at)
    values (for_activity, stored, hash, new_id, now_ms) on conflict (activity, name) do nothing;
    if found then return new_id; end if;

    select * into first from idempotency_keys where activity = for_activity and name = stored;
    continue when not found;
    lasts := regexp_match(current_spec('settings', 'settings') ->> 'keepIdempotencyKeys', '^([0-9.]+)(.*)$');
    exit when first.created_at > now_ms - round(lasts[1]::numeric
      * case lasts[2] when 'ms' then 1 when 's' then 1000 when 'm' then 60000 when 'h' then 3600000 else 86400000 end);
    delete from idempotency_keys where job_id = first.job_id;
  end loop;
  if first.input_hash = hash then return first.job_id; end if;
  perform refuse('idempotency_key',
    format('was used for job %s with other input. Send the same input, or use a new key.', first.job_id));
exception when lock_not_available or deadlock_detected then
  raise lock_not_available using column = 'idempotency_key',
    message = 'idempotency_key: is in use by a transaction that has not ended. Try again when it has.';
end $$`;

/**
 * For a node's shared commit: adds all the keys and answers with null, or adds none and answers with the places of
 * those that are in use, one for each call at most. A trial is undone by raising an error.
 */
const addKeys = `
create function add_keys(calls bigint[], activities text[], names text[], hashes text[], ids bigint[], now_ms bigint)
returns integer[] language plpgsql set lock_timeout = '2ms' as $$
declare
  busy integer[] := '{}';
  places integer[];
  place integer;
begin
  begin
    insert into idempotency_keys (activity, name, input_hash, job_id, created_at)
    select *, now_ms from unnest(activities, names, hashes, ids) order by 1, 2;
    return null;
  exception when lock_not_available then
  end;
  for places in select array_agg(at::integer order by at) from unnest(calls) with ordinality as given(number, at) group by number loop
    begin
      foreach place in array places loop
        insert into idempotency_keys (activity, name, input_hash, job_id, created_at)
        values (activities[place], names[place], hashes[place], ids[place], now_ms) on conflict do nothing;
      end loop;
      raise transaction_rollback;
    exception
      when lock_not_available then busy := busy || place;
      when transaction_rollback then
    end;
  end loop;
  return busy;
end $$`;

export const KEYS = [takeKey, addKeys];
