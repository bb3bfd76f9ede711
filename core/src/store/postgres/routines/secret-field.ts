/**
 * The path to a field that is marked secret and holds that JSON type, or null: a `string` is a value, and an `object` a
 * reference. It follows kernel/secrets/marked-fields.ts.
 */
export const SECRET_FIELD = `
create function secret_field(holding text, schema jsonb, value jsonb, root jsonb, depth integer) returns text[]
language plpgsql immutable as $$
declare
  inner_part record;
  path text[];
begin
  if jsonb_typeof(schema) is distinct from 'object' then return null; end if;
  -- The server's stack is finite, and what cannot be searched is not let in.
  if depth > 200 or (schema -> 'x-secret' = 'true' and jsonb_typeof(value) = holding and value <> '""') then return '{}'; end if;
  for inner_part in
    with branches as (
      select branch, not exists (
        select from jsonb_each(branch -> 'properties') as fields(name, field) where value -> name <> field -> 'const') as fits
      from jsonb_array_elements(coalesce(schema -> 'anyOf', '[]') || coalesce(schema -> 'oneOf', '[]')) as listed(branch))
    select null::text as step, branch as part_schema, value as part from branches
      where fits or not exists (select from branches where fits)
    union all select null, schema -> keyword, value from unnest('{if,then,else}'::text[]) as keyword
    union all select null, root #> (string_to_array(schema ->> '$ref', '/'))[2:], value
    union all select parts.* from unnest('{allOf,prefixItems,items,properties,additionalProperties}'::text[]) as keyword,
      schema_parts(keyword, schema - 'patternProperties', value) as parts where schema ? keyword
    union all select name, pattern_schema, item from jsonb_each(schema -> 'patternProperties') as patterns(pattern, pattern_schema),
      jsonb_each(case when jsonb_typeof(value) = 'object' then value end) as fields(name, item)
  loop
    path := secret_field(holding, inner_part.part_schema, inner_part.part, root, depth + 1);
    if path is not null then return array_remove(inner_part.step || path, null); end if;
  end loop;
  return null;
end $$`;
