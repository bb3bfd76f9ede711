import { milliseconds } from "../../../kernel/duration.ts";
import type { RuleParts } from "../parts.ts";
import { situationsOf } from "./status.ts";

/** A rule should succeed again within `every` milliseconds of `since`. */
export interface Expectation {
  rule: string;
  every: number;
  since: number;
}

export async function expectations(parts: RuleParts): Promise<Expectation[]> {
  const names = parts.rules.all().flatMap(({ name, spec }) => (spec.enabled && spec.expectSuccessEvery ? [name] : []));
  if (names.length === 0) return [];
  const [situations, lastRuns] = await Promise.all([situationsOf(parts, names), parts.store.ruleLastRuns(names)]);
  return [...situations.values()].flatMap(({ rule: { name, spec }, state, timetable }) => {
    if (!spec.expectSuccessEvery) return [];
    const validFrom = "validFrom" in timetable ? timetable.validFrom : 0;
    const since = Math.max(lastRuns.get(name)?.success?.endedAt ?? 0, state.expectedSince, validFrom);
    return [{ rule: name, every: milliseconds(spec.expectSuccessEvery), since }];
  });
}
