import { isFields, ownField } from "@millrace/sdk/json";
import type { Parameters } from "./parameters.ts";

export const LONGEST_KEY = 256;

/** A key's expression sees each parameter by its own name, and under `parameters`. */
export const scopeOfKey = (parameters: Parameters): Parameters => ({ parameters, ...parameters });

/** The value of a key that is text, or a path such as `=day`, which the node may follow itself. Others need JSONata. */
export function plainKey(key: string | number, parameters: Parameters): { value: unknown } | undefined {
  if (typeof key === "number" || !key.startsWith("=")) return { value: key };
  if (key.startsWith("==")) return { value: key.slice(1) };
  const path = key.slice(1).trim().split(".");
  if (!path.every((name) => /^[a-zA-Z_]\w*$/.test(name))) return undefined;
  const field = (holder: unknown, name: string): unknown => (isFields(holder) ? ownField(holder, name) : undefined);
  return { value: path.reduce(field, scopeOfKey(parameters)) };
}

/** What a key's value is stored as, so that 20270105 and "20270105" are one batch. */
export function keyText(value: unknown): { key: string } | { fault: string } {
  if (value === undefined || value === null || value === "")
    return { fault: "has no value. Check the parameter that it names." };
  if (typeof value !== "string" && typeof value !== "number" && typeof value !== "bigint")
    return { fault: "must come to a string or a number" };
  const key = String(value);
  return key.length <= LONGEST_KEY ? { key } : { fault: `must come to at most ${LONGEST_KEY} characters` };
}
