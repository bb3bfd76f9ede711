import { type Fields, isFields, ownField } from "@millrace/sdk/json";
import { withField } from "../forms/schema.ts";

/** Equal as JSON, whatever the order of their fields. */
export function same(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => same(item, b[index]));
  if (isFields(a) && isFields(b))
    return Object.keys({ ...a, ...b }).every((key) => same(ownField(a, key), ownField(b, key)));
  return a === b;
}

/** A field that both have changed, each to something else. */
export interface Clash {
  field: string;
  mine: unknown;
  theirs: unknown;
}

/** Both sides' changes to `base`, field by field. A list counts as one value. `settle` gives the value of a clash. */
export function merge(
  base: unknown,
  mine: unknown,
  theirs: unknown,
  settle: (clash: Clash) => unknown,
  path: string[] = [],
): unknown {
  if (same(mine, base)) return theirs;
  if (same(theirs, base) || same(theirs, mine)) return mine;
  if (!isFields(mine) || !isFields(theirs)) return settle({ field: path.join("."), mine, theirs });
  const was = isFields(base) ? base : {};
  return Object.keys({ ...theirs, ...mine }).reduce<Fields>(
    (merged, key) =>
      withField(
        merged,
        key,
        merge(ownField(was, key), ownField(mine, key), ownField(theirs, key), settle, [...path, key]),
      ),
    {},
  );
}
