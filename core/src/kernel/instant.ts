import { z } from "zod";

const WHOLE = z.iso.datetime({ offset: true });
const TO_THE_MINUTE = z.iso.datetime({ offset: true, precision: -1 });

/** ISO 8601 with an offset, with or without seconds. It stays text; `Date.parse` reads it. */
export const Instant = z
  .string()
  .refine((text) => WHOLE.safeParse(text).success || TO_THE_MINUTE.safeParse(text).success, {
    error: 'must be an instant with its offset, such as "2027-01-31T08:00:00Z"',
    abort: true,
  })
  .meta({ format: "date-time" });
