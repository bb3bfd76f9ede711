/** For `millrace.enqueue`, the rules of kernel/contexts. The caller is the database role that the session acts as. */

/** Millrace's own role, and whoever can become it, could write any job into the tables, and so counts as an admin. */
const callerHas = `
create function caller_has(wanted text) returns boolean language sql stable as $$
  select exists (
    select from pg_roles where rolname = wanted
      and pg_has_role(coalesce(nullif(current_setting('role'), 'none'), session_user::text)::name, oid, 'member'))
$$`;

const wasGranted = `
create function was_granted(context text) returns boolean language sql stable as $$
  select exists (
    select from jsonb_array_elements_text(current_spec('context', context) -> 'databaseRoles') as granted where caller_has(granted))
$$`;

const forbid = `
create function forbid(field text, fault text) returns void language plpgsql as $$
begin
  raise insufficient_privilege using message = field || ': ' || fault, column = field;
end $$`;

const contextFor = `
create function context_for(activity text, offered jsonb, queue text, named text, admin boolean) returns text
language plpgsql stable as $$
declare
  chosen text := coalesce(named, current_spec('queue', queue) ->> 'context', 'system');
  spec jsonb := current_spec('context', chosen);
  plugin text := split_part(activity, '.', 1);
begin
  if not admin then
    if (named is not null or chosen <> coalesce(current_spec('queue', queue_for(activity, null)) ->> 'context', 'system'))
      and not was_granted(chosen)
    then
      perform forbid(case when named is null then 'queue' else 'context' end, 'this role was not granted the context '
        || to_json(left(chosen, 100))::text || '. An admin can add it to the databaseRoles of that context.');
    end if;
    if offered -> 'privileged' = 'true' and not coalesce(spec -> 'privileged' @> to_jsonb(activity), false) then
      perform forbid('activity', format(
        '%s is privileged. An admin can grant it under privileged in the job''s context, which is "%s".', activity, chosen));
    end if;
  end if;
  if spec is null then
    perform refuse('context', to_json(left(chosen, 100))::text || ' is unknown. Define the context first, or leave it out.');
  elsif not (spec -> 'plugins' @> to_jsonb(plugin) or spec -> 'plugins' @> '"*"') then
    perform refuse('context', format(
      '"%s" does not have the plugin "%s", so %s cannot run in it. Add the plugin to its plugins, or use another context.',
      chosen, plugin, activity));
  end if;
  return chosen;
end $$`;

export const CONTEXTS = [callerHas, wasGranted, forbid, contextFor];
