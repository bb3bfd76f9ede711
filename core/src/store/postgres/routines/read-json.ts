/** JSON text as a `jsonb` that tells apart exactly what `parseJson` does, and within the same limits. */

/**
 * `jsonb` holds no NUL and no lone surrogate. Each becomes U+0001 and its four digits, as does U+0001 itself. Once the
 * escaped backslashes are out of the way, every `\u` begins an escape.
 */
const standIns = String.raw`
create function with_stand_ins(source text) returns text language plpgsql immutable as $$
begin
  if source !~* '\\u(000[01]|d[89a-f])' then return source; end if;
  return (
    select string_agg(case
      when place = 1 then piece
      when code in ('0000', '0001') or (high and not (bare and next_low)) or (low and not after_high)
        then '\u0001' || code || substr(piece, 5)
      else '\u' || piece end, '' order by place)
    from (
      select *, lead(low, 1, false) over (order by place) as next_low,
        lag(high and bare, 1, false) over (order by place) as after_high
      from unnest(string_to_array(replace(source, '\\', '\u005c'), '\u')) with ordinality as pieces(piece, place),
        lower(left(piece, 4)) as code,
        lateral (select code ~ '^d[89ab]' as high, code ~ '^d[c-f]' as low, length(piece) = 4 as bare) as kinds
    ) as escapes);
end $$`;

/** An integer stays as it is. Any other number becomes the shortest decimal of its double, always with a fraction. */
const exactNumber = String.raw`
create function exact_number(digits text) returns text language plpgsql immutable as $$
declare
  parts text[] := regexp_match(digits, '^-?0*([0-9]*)(?:\.(0*)[0-9]*)?(?:[eE](.*))?$');
  approximate float8;
  shortest numeric;
  candidate numeric;
begin
  if parts[2] is null and parts[3] is null then
    if length(digits) > 1000 then perform refuse('input', 'an integer has more than 1000 digits'); end if;
    return digits;
  end if;
  begin
    approximate := digits::float8;
  exception when numeric_value_out_of_range then
    if coalesce(nullif(length(parts[1]), 0), -length(parts[2])) + coalesce(parts[3]::numeric, 0) > 0 then
      perform refuse('input', 'a number is too large for a double');
    end if;
    approximate := 0;
  end;
  shortest := approximate::text::numeric;
  -- A decimal halfway between two doubles, such as 1e23, is printed by JavaScript and passed over by PostgreSQL.
  if abs(shortest) between 9e15 and 1e41 then
    for zeros in reverse length(abs(shortest)::text) - 1 .. length(substring(shortest::text from '0*$')) + 1 loop
      foreach candidate in array array[0, sign(shortest) * 10::numeric ^ zeros] loop
        candidate := round(trunc(shortest, -zeros) + candidate);
        if candidate::float8 = approximate then return candidate::text || '.0'; end if;
      end loop;
    end loop;
  end if;
  return (shortest + 0.0)::text;
end $$`;

/** With the escaped quotes out of the way, every other piece between quotes is outside the strings. */
const exactNumbers = String.raw`
create function with_exact_numbers(source text) returns text language plpgsql immutable as $$
begin
  if source !~ '[0-9][eE]|[0-9.]{16}' then return source; end if;
  return (
    select string_agg(case
      when place % 2 = 0 or piece !~ '[0-9][eE]|[0-9.]{16}' then piece
      else (
        select string_agg(case when token ~ '[0-9][eE]|[0-9.]{16}' then exact_number(token) else token end, '' order by at)
        from unnest(string_to_array(regexp_replace(piece, '-?[0-9][-+.0-9eE]*', '"\&"', 'g'), '"'))
          with ordinality as tokens(token, at))
      end, '"' order by place)
    from unnest(string_to_array(replace(replace(source, '\\', '\u005c'), '\"', '\u0022'), '"'))
      with ordinality as pieces(piece, place));
end $$`;

const readInput = `
create function read_input(source text) returns jsonb language plpgsql immutable as $$
declare
  input jsonb;
begin
  if octet_length(source) > 10485760 then
    perform refuse('input', 'is larger than 10 MB (10485760 bytes). Split it, or pass a reference to the data.');
  end if;
  input := with_exact_numbers(with_stand_ins(source))::jsonb;
  if input @? 'strict $.**{200} ? (@.type() == "array" || @.type() == "object")' then
    perform refuse('input', 'is nested more than 200 levels deep');
  end if;
  return input;
end $$`;

export const READ_JSON = [standIns, exactNumber, exactNumbers, readInput];
