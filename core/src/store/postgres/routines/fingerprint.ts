/** The hash of kernel/fingerprint.ts, for a value from `read_input`. */

/** JavaScript compares strings by UTF-16 units. This is text whose bytes compare in the same way. */
const utf16Order = String.raw`
create function utf16_order(name text) returns text language plpgsql immutable as $$
begin
  if name !~ '[^\u0002-\ud7ff]' then return name; end if;
  return (
    select string_agg(
      case when unit < 2 then chr(1) || chr(unit + 1) when unit < 55296 then chr(unit) else chr(unit + 65536) end,
      '' order by place, half)
    from regexp_matches(name, '\u0001....|.', 'g') with ordinality as signs(sign, place),
      ascii(sign[1]) as code,
      unnest(case
        when code = 1 then array[('x' || substr(sign[1], 2))::bit(16)::integer]
        when code < 65536 then array[code]
        else array[55296 + (code - 65536) / 1024, 56320 + code % 1024] end) with ordinality as units(unit, half));
end $$`;

const canonical = `
create function canonical(value jsonb) returns text language plpgsql immutable as $$
declare
  number numeric;
  digits text;
  exponent integer;
begin
  case jsonb_typeof(value)
  when 'array' then
    return '[' || coalesce((
      select string_agg(canonical(item), ',' order by place)
      from jsonb_array_elements(value) with ordinality as items(item, place)), '') || ']';
  when 'object' then
    return '{' || coalesce((
      select string_agg(to_json(name)::text || ':' || canonical(item), ',' order by utf16_order(name) collate "C")
      from jsonb_each(value) as fields(name, item)), '') || '}';
  when 'number' then
    number := value::numeric;
    if scale(number) = 0 or number = 0 or abs(number) between 0.000001 and 9007199254740991 then
      return trim_scale(number)::text;
    end if;
    digits := replace(abs(number)::text, '.', '');
    exponent := length(ltrim(digits, '0')) - scale(number) - 1;
    digits := btrim(digits, '0');
    return concat(case when number < 0 then '-' end, left(digits, 1), '.' || nullif(substr(digits, 2), ''),
      'e', case when exponent > 0 then '+' end, exponent);
  else
    return value::text;
  end case;
end $$`;

/** Turns the stand-ins back into escapes, passing over escaped backslashes. */
const asJavaScript = String.raw`
create function without_stand_ins(source text) returns text language sql immutable as $$
  select replace(replace(replace(source, '\\', chr(2)), '\u0001', '\u'), chr(2), '\\')
$$`;

const fingerprint = `
create function fingerprint(value jsonb) returns text language sql immutable as $$
  select translate(encode(sha256(convert_to(without_stand_ins(canonical(value)), 'UTF8')), 'base64'), '+/=', '-_')
$$`;

export const FINGERPRINT = [utf16Order, canonical, asJavaScript, fingerprint];
