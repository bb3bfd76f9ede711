import { SECRET_KEYWORD } from "@millrace/sdk";
import { z } from "zod";
import { DEFINITION_NAME } from "../definitions/kind.ts";
import type { Keyring } from "./keyring.ts";

export const LONGEST_SECRET = 65_536;

// These messages are set, since the usual ones quote what was given.
const value = z
  .string("must be a string")
  .min(1, "must not be empty")
  .max(LONGEST_SECRET, `must have at most ${LONGEST_SECRET} characters`);
export const NewSecret = z.strictObject(
  { value },
  { error: ({ code }) => (code === "invalid_type" ? 'the body must be {"value": "…"}' : undefined) },
);

export interface SecretReference {
  secret: string;
}

/** A value that was typed into a definition. To JSON, it is already the reference that takes its place. */
export class TypedIn implements SecretReference {
  secret = "";
  readonly #value: string;

  constructor(value: string) {
    this.#value = value;
  }

  get value(): string {
    return this.#value;
  }
}

/**
 * A definition's field that holds a secret. It takes `{secret: name}` or the value itself, and the saved spec always has
 * a reference, for `kernel.secrets.read(field.secret)`.
 */
export const secretField = z
  .union([z.strictObject({ secret: z.string().regex(DEFINITION_NAME, "must be the name of a secret") }), value], {
    error: 'must be {"secret": "<name>"}, or the value as a string',
  })
  .overwrite((given) => (typeof given === "string" ? new TypedIn(given) : given))
  .meta({ [SECRET_KEYWORD]: true }) as z.ZodType<SecretReference>;

/** The values that were typed into a parsed spec, each with the path to it. */
export function typedInto(part: unknown, path: string[] = []): { field: TypedIn; path: string[] }[] {
  if (part instanceof TypedIn) return [{ field: part, path }];
  if (typeof part !== "object" || part === null) return [];
  return Object.entries(part).flatMap(([key, inner]) => typedInto(inner, [...path, key]));
}

/**
 * The name follows from the value. So the same text always gives the same spec, a new value makes a new version, and an
 * older version still refers to its own.
 */
export function nameTypedIn(keyring: Keyring, place: string[], value: string): string {
  const readable = place.join(".").replace(/[^\w.-]/g, "_");
  return `${readable.slice(0, 115)}.${keyring.digest(JSON.stringify([place, value])).slice(0, 12)}`;
}
