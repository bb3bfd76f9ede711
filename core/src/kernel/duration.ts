import { parseDuration } from "@millrace/sdk";
import { z } from "zod";
import { DAY } from "./days.ts";

export const LONGEST_WAIT = 36_500 * DAY;
const EXPECTED = 'must be a duration such as "250ms", "30s", "5m", "2h" or "3d"';

/** A duration stays text, as it was typed; `milliseconds` reads it. */
export function duration({ min = "0ms", max = "36500d" } = {}): z.ZodString {
  return z
    .string(EXPECTED)
    .refine((text) => parseDuration(text) !== undefined, { error: EXPECTED, abort: true })
    .refine((text) => milliseconds(text) >= milliseconds(min), `must be at least ${min}`)
    .refine((text) => milliseconds(text) <= milliseconds(max), `must be at most ${max}`)
    .meta({ examples: ["30s"], format: "millrace-duration" });
}

export const milliseconds = (checked: string): number => parseDuration(checked) as number;
