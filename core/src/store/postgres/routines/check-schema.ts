/**
 * JSON Schema, as far as zod writes it, and never stricter than kernel/plugins/input-check.ts. A verdict is null for a
 * value that fits, a message followed by the path for one that does not, and empty where it cannot be decided, as with
 * a JavaScript regular expression. `not` and `oneOf` need that third answer.
 */

/** The node checks numbers as doubles. */
const asDouble = `
create function as_double(number jsonb) returns float8 language sql immutable as $$
  select case when abs(number::numeric) <= 1.7976931348623157e308 then number::float8
    else sign(number::numeric)::float8 * 'infinity'::float8 end
$$`;

/** For the keywords that hold no further schema. */
const ruleVerdict = String.raw`
create function rule_verdict(keyword text, rule jsonb, value jsonb) returns text[] language plpgsql immutable as $$
declare
  kind text := jsonb_typeof(value);
  size integer;
  quotient float8;
  missing text;
begin
  case
  when keyword = 'type' then
    if rule ? kind then return null; end if;
    if kind = 'number' and rule ? 'integer' then
      if value::numeric % 1 = 0 then return null; end if;
    end if;
    return array['must be ' || translate(rule #>> '{}', '[]"', '')];
  when keyword in ('const', 'enum') then
    if keyword = 'const' then
      if value = rule then return null; end if;
    elsif value in (select jsonb_array_elements(rule)) then
      return null;
    end if;
    if kind <> 'string' and value::text ~ '[0-9]{16}' then return '{}'; end if;
    return array[concat('must be ', case keyword when 'enum' then 'one of ' end, without_stand_ins(rule::text))];
  when keyword in ('minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum') then
    if kind <> 'number' then return null; end if;
    return case
      when keyword = 'minimum' and as_double(value) < as_double(rule) then array['must be >= ' || rule::text]
      when keyword = 'maximum' and as_double(value) > as_double(rule) then array['must be <= ' || rule::text]
      when keyword = 'exclusiveMinimum' and as_double(value) <= as_double(rule) then array['must be > ' || rule::text]
      when keyword = 'exclusiveMaximum' and as_double(value) >= as_double(rule) then array['must be < ' || rule::text] end;
  when keyword = 'multipleOf' then
    if kind <> 'number' or value = '0' then return null; end if;
    -- Beyond these, the division could raise an error.
    if not (abs(value::numeric) between 1e-100 and 1e100 and rule::numeric between 1e-100 and 1e100) then return '{}'; end if;
    quotient := value::float8 / rule::float8;
    return case when abs(round(quotient) - quotient) > 1e-6 then array['must be a multiple of ' || rule::text] end;
  when keyword in ('minLength', 'maxLength', 'minItems', 'maxItems') then
    if kind = 'string' and keyword like '%Length' then
      size := length(regexp_replace(value #>> '{}', '\u0001....', '.', 'g'));
    elsif kind = 'array' and keyword like '%Items' then
      size := jsonb_array_length(value);
    end if;
    return case when (keyword like 'min%' and size < rule::numeric) or (keyword like 'max%' and size > rule::numeric)
      then array[format('must have at %s %s %s', case when keyword like 'min%' then 'least' else 'most' end, rule,
        case kind when 'string' then 'characters' else 'items' end)] end;
  when keyword = 'required' then
    if kind <> 'object' then return null; end if;
    missing := (select name from jsonb_array_elements_text(rule) as names(name) where not value ? name limit 1);
    return case when missing is not null then array['is required', missing] end;
  when keyword in ('pattern', 'format') then
    return case when kind = 'string' then '{}'::text[] end;
  when keyword in ('$schema', '$defs', 'title', 'description', 'default', 'examples', 'readOnly', 'deprecated') then
    return null;
  else
    return '{}';
  end case;
end $$`;

/** A refusal speaks of the branch that was meant: one whose tag fits, and then the one that got furthest. */
const unionVerdict = `
create function union_verdict(branches jsonb, only_one boolean, value jsonb, root jsonb, depth integer) returns text[]
language plpgsql immutable as $$
declare
  branch jsonb;
  verdict text[];
  fitting integer := 0;
  undecided boolean := false;
  wrong_tag text[];
  best text[];
  rank integer;
  best_rank integer := 0;
begin
  for branch in select jsonb_array_elements(branches) loop
    verdict := schema_verdict(branch, value, root, depth + 1);
    if verdict is null then
      if not only_one then return null; end if;
      fitting := fitting + 1;
    elsif verdict = '{}' then
      undecided := true;
    else
      rank := 1000 + cardinality(verdict);
      select array['must be ' || without_stand_ins((field -> 'const')::text), name] into wrong_tag
      from jsonb_each(branch -> 'properties') as fields(name, field) where value -> name <> field -> 'const' limit 1;
      if found then
        verdict := wrong_tag;
        rank := 1;
      end if;
      if rank > best_rank then
        best := verdict;
        best_rank := rank;
      elsif rank = best_rank and verdict[2:] = best[2:] and strpos(best[1], verdict[1]) = 0 then
        best[1] := best[1] || ', or ' || verdict[1];
      end if;
    end if;
  end loop;
  return case when fitting > 1 then array['must fit only one of the forms that the schema allows']
    when undecided then '{}' when fitting = 0 then best end;
end $$`;

/** Each part of a value that a keyword gives a schema to, with the step that leads there. */
const partsOf = `
create function schema_parts(keyword text, schema jsonb, value jsonb) returns table (step text, part_schema jsonb, part jsonb)
language plpgsql immutable as $$
declare
  rule jsonb := schema -> keyword;
begin
  if keyword = 'allOf' then
    return query select null::text, jsonb_array_elements(rule), value;
  elsif jsonb_typeof(value) = 'array' and keyword = 'prefixItems' then
    return query select at::text, rule -> at, value -> at
      from generate_series(0, least(jsonb_array_length(rule), jsonb_array_length(value)) - 1) as at;
  elsif jsonb_typeof(value) = 'array' and keyword = 'items' then
    return query select (place - 1)::text, rule, item from jsonb_array_elements(value) with ordinality as items(item, place)
      where place > coalesce(jsonb_array_length(schema -> 'prefixItems'), 0);
  elsif jsonb_typeof(value) <> 'object' then
    return;
  elsif keyword = 'properties' then
    -- The node's check passes over a property of this name.
    return query select name, inner_schema, value -> name from jsonb_each(rule) as fields(name, inner_schema)
      where value ? name and name <> '__proto__';
  elsif keyword = 'propertyNames' then
    return query select name, rule, to_jsonb(name) from jsonb_object_keys(value) as name;
  elsif keyword = 'additionalProperties' and not schema ? 'patternProperties' then
    return query select name, rule, item from jsonb_each(value) as fields(name, item)
      where not coalesce(schema -> 'properties' ? name, false);
  end if;
end $$`;

const schemaVerdict = `
create function schema_verdict(schema jsonb, value jsonb, root jsonb, depth integer) returns text[]
language plpgsql immutable as $$
declare
  keyword text;
  rule jsonb;
  inner_part record;
  verdict text[];
  otherwise text[];
begin
  if schema in ('true', '{}') then return null; end if;
  if schema = 'false' then return array['is not allowed here']; end if;
  -- The server's stack is finite, and those two keywords change what the others mean.
  if depth > 200 or jsonb_typeof(schema) is distinct from 'object' or schema ? 'nullable' or (schema ? '$id' and depth > 0) then
    return '{}';
  end if;
  for keyword, rule in select * from jsonb_each(schema) loop
    verdict := null;
    if keyword in ('allOf', 'prefixItems', 'items', 'properties', 'propertyNames', 'additionalProperties') then
      for inner_part in select * from schema_parts(keyword, schema, value) loop
        verdict := schema_verdict(inner_part.part_schema, inner_part.part, root, depth + 1);
        if verdict <> '{}' then return array_remove(verdict[1:1] || inner_part.step || verdict[2:], null); end if;
        otherwise := coalesce(otherwise, verdict);
      end loop;
    elsif keyword in ('anyOf', 'oneOf') then
      verdict := union_verdict(rule, keyword = 'oneOf', value, root, depth + 1);
    elsif keyword = 'not' then
      verdict := schema_verdict(rule, value, root, depth + 1);
      verdict := case when verdict is null then array['is not allowed here'] when verdict = '{}' then verdict end;
    elsif keyword = '$ref' then
      verdict := schema_verdict(
        case when rule #>> '{}' ~ '^#(/[^~%/]+)*$' then root #> (string_to_array(rule #>> '{}', '/'))[2:] end,
        value, root, depth + 1);
    else
      verdict := rule_verdict(keyword, rule, value);
    end if;
    if verdict <> '{}' then return verdict; end if;
    otherwise := coalesce(otherwise, verdict);
  end loop;
  return otherwise;
end $$`;

export const CHECK_SCHEMA = [asDouble, ruleVerdict, unionVerdict, partsOf, schemaVerdict];
