import type { SpecChange } from "@millrace/sdk/api";

const hasParts = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
const own = (holder: Record<string, unknown>, key: string): unknown =>
  Object.hasOwn(holder, key) ? holder[key] : undefined;

/** The deepest fields in which two JSON values differ. */
export function changesBetween(before: unknown, after: unknown, path: string[] = []): SpecChange[] {
  if (!hasParts(before) || !hasParts(after) || Array.isArray(before) !== Array.isArray(after))
    return before === after ? [] : [{ field: path.join("."), before, after }];
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].flatMap((key) => changesBetween(own(before, key), own(after, key), [...path, key]));
}
