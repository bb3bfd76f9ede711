import { isFields, ownField } from "@millrace/sdk/json";

/** One record on its way through the phases. */
export interface Entry {
  /** From 1. */
  record: number;
  line: number;
  /** Which of the rows that start on its line, from 0. */
  nth: number;
  /** As parsed. */
  value: unknown;
  /** Set if it cannot be read, with its text. */
  fault: string | undefined;
  content: string | undefined;
  /** Those that it was folded from. */
  rows?: Entry[];
}

/** `part` counts the files of the input from 0. */
export const placeOf = ({ line, nth }: Entry, part: number): string => `${line}.${nth}${part > 0 ? `.${part}` : ""}`;

export const fieldOf = (value: unknown, name: string): unknown => (isFields(value) ? ownField(value, name) : undefined);

/** A field of that very name; or else, for `a.b`, the field `b` of the field `a`. A list on the way gives a list. */
export function lookUp(value: unknown, name: string): unknown {
  const direct = fieldOf(value, name);
  if (direct !== undefined) return direct;
  if (Array.isArray(value)) {
    if (/^\d+(\.|$)/.test(name)) return lookUp({ ...value }, name);
    const found = value.flatMap((item) => lookUp(item, name) ?? []);
    return found.length > 1 ? found : found[0];
  }
  const dot = name.indexOf(".");
  return dot < 0 ? undefined : lookUp(fieldOf(value, name.slice(0, dot)), name.slice(dot + 1));
}
