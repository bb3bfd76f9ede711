import { LANGUAGES, type SchedulePreview } from "@millrace/sdk/api";
import { z } from "zod";
import { iso } from "../../../kernel/iso.ts";
import { parseOrRefuse, Refusal } from "../../../kernel/refusal.ts";
import { pacer } from "../pacer.ts";
import type { RuleParts } from "../parts.ts";
import { Moment, readMoment } from "../schedule/fields.ts";
import { occurrences } from "../schedule/timetable.ts";
import { inWords } from "../schedule/words.ts";
import { Zone } from "../schedule/zone.ts";
import { timingFields } from "../spec.ts";

const LONGEST_SEARCH = 10_000;

export const PreviewRequest = z.strictObject({
  ...timingFields,
  validFrom: Moment.optional().describe("Without an offset: in `timeZone`. Absent: `after`"),
  after: Moment.optional().describe("Absent: now"),
  count: z.int().min(1).max(10_000).default(10),
  language: z.enum(LANGUAGES).default("en").describe("That of `text`"),
});

export async function preview({ planner, kernel }: RuleParts, body: unknown): Promise<SchedulePreview> {
  const request = parseOrRefuse(PreviewRequest, body);
  const timeZone = planner.zoneOf(request);
  const after = request.after ? readMoment(request.after, Zone.named(timeZone)).at : kernel.clock.now();
  const [pace, deadline] = [pacer(), performance.now() + LONGEST_SEARCH];
  const times: string[] = [];
  for (const { dueAt } of occurrences(await planner.timetable(request, after), after)) {
    if (times.push(iso(dueAt)) === request.count) break;
    if (performance.now() > deadline)
      throw Refusal.invalid({ field: "count", message: `only ${times.length} were found in 10 s. Ask for fewer.` });
    await pace();
  }
  return { times, text: inWords(request.schedule, request.language), timeZone };
}
