import { z } from "zod";
import { parseDuration } from "./duration.ts";

const EXPECTED = 'must be a duration such as "250ms", "30s" or "5m"';

/**
 * The schema of a duration in an input or an option. Users write `30s`, and the code gets milliseconds that a timer takes.
 *
 * @example
 * options: z.strictObject({ timeout: timespan().prefault("30s") })
 */
export function timespan(): z.ZodType<number, string> {
  return z
    .string(EXPECTED)
    .regex(/^\d{1,9}(?:\.\d{1,9})?(?:ms|s|m|h|d)$/, EXPECTED)
    .meta({ examples: ["30s"], format: "millrace-duration" })
    .transform((text) => parseDuration(text) as number)
    .refine((milliseconds) => milliseconds < 2 ** 31, "must be at most 24d");
}
