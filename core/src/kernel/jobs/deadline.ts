import { parseDuration } from "@millrace/sdk";
import { z } from "zod";
import { LONGEST_WAIT } from "../duration.ts";
import { Instant } from "../instant.ts";

const EXPECTED = 'must be a duration such as "2h", or an instant with its offset, such as "2027-01-31T08:00:00Z"';

export const Deadline = z
  .string(EXPECTED)
  .refine((text) => parseDuration(text) !== undefined || Instant.safeParse(text).success, {
    error: EXPECTED,
    abort: true,
  })
  .refine(
    (text) => (parseDuration(text) ?? Date.parse(text) - Date.now()) <= LONGEST_WAIT,
    "must be at most 100 years ahead",
  )
  .describe("By when it should have succeeded: an instant, or a duration from when it is due. It only raises alerts")
  .meta({ examples: ["2h"] });

/** The instant that a checked deadline stands for. */
export function deadlineOf(
  text: string,
  { runAt, delay = 0 }: { runAt?: number; delay?: number },
  now: number,
): number {
  const allowed = parseDuration(text);
  return allowed === undefined ? Date.parse(text) : Math.round(Math.max(now, runAt ?? now + delay) + allowed);
}
