import { z } from "zod";

/** Marks a string as secret in a JSON Schema, whichever library wrote that. */
export const SECRET_KEYWORD = "x-secret";

/**
 * Marks a string in an activity's input as secret. Callers send `{secret: name}` or the value, which is then stored
 * encrypted and never shown. The activity gets the plain string either way.
 *
 * @example
 * input: z.object({ user: z.string(), password: secret(), pin: secret(z.string().length(6)).optional() })
 */
export function secret(): z.ZodString;
export function secret<Schema extends z.ZodType<unknown, string>>(schema: Schema): Schema;
export function secret(schema: z.ZodType = z.string()): z.ZodType {
  return schema.meta({ [SECRET_KEYWORD]: true });
}
