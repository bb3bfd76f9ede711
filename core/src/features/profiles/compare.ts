import type { SpecChange } from "@millrace/sdk/api";
import { ownField } from "@millrace/sdk/json";

const hasParts = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** The deepest fields in which two JSON values differ. */
export function changesBetween(before: unknown, after: unknown, path: string[] = []): SpecChange[] {
  if (!hasParts(before) || !hasParts(after) || Array.isArray(before) !== Array.isArray(after))
    return before === after ? [] : [{ field: path.join("."), before, after }];
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].flatMap((key) => changesBetween(ownField(before, key), ownField(after, key), [...path, key]));
}
