import { z } from "zod";

/** Says in a JSON Schema, whichever library wrote that, what kind of place a string names. */
export const REACH_KEYWORD = "x-reach";

/** A `host` is held to the `port` beside it, if there is one. A `path` is a folder or a file, to read and write. */
export type ReachKind = "host" | "url" | "path";

/**
 * Marks a channel's option as naming a place. What a profile writes there is allowed to its channel, besides what its
 * context allows.
 *
 * @example
 * options: z.strictObject({ host: reaches("host"), port: z.int().default(22), directory: reaches("path") })
 */
export function reaches(kind: ReachKind): z.ZodString;
export function reaches<Schema extends z.ZodType<unknown, string>>(kind: ReachKind, schema: Schema): Schema;
export function reaches(kind: ReachKind, schema: z.ZodType = z.string().min(1).max(4096)): z.ZodType {
  return schema.meta({ [REACH_KEYWORD]: kind });
}
