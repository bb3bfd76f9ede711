import { milliseconds } from "../../../kernel/duration.ts";
import type { Expectation } from "../../oversight/index.ts";
import type { RuleParts } from "../parts.ts";
import { situationsOf } from "./status.ts";

/** How long a run may take to show up. */
const SLACK = 5000;

export async function expectations(parts: RuleParts): Promise<Expectation[]> {
  const names = parts.rules.all().flatMap(({ name, spec }) => (spec.enabled && spec.expectSuccessEvery ? [name] : []));
  if (names.length === 0) return [];
  const [situations, lastRuns] = await Promise.all([situationsOf(parts, names), parts.store.ruleLastRuns(names)]);
  return [...situations.values()].flatMap(({ rule: { name, spec }, state, timetable, now }) => {
    if (!spec.expectSuccessEvery) return [];
    const validFrom = "validFrom" in timetable ? timetable.validFrom : 0;
    const since = Math.max(lastRuns.get(name)?.success?.endedAt ?? 0, state.expectedSince, validFrom);
    const every = milliseconds(spec.expectSuccessEvery);
    const first = ("next" in timetable && timetable.next(since)?.dueAt) || Infinity;
    const run = lastRuns.get(name)?.run;
    const going =
      run?.dueAt === first
        ? run.state === "queued" || run.state === "running"
        : now < first + SLACK && (run?.dueAt ?? 0) < first;
    return [{ rule: name, every, since, onCourse: first <= since + every && going }];
  });
}
