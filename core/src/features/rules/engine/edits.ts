import type { Schedule } from "../schedule/spec.ts";
import type { RuleSpec } from "../spec.ts";
import type { RuleState } from "./state.ts";

export interface Version {
  version: number;
  savedAt: number;
  /** Null where the rule was deleted. */
  spec: RuleSpec | null;
}

/** A time, from after `after` to `until`, in which an earlier plan was in force and nobody took its occurrences. */
export interface Stretch {
  spec: RuleSpec;
  zone: string;
  anchor: number;
  after: number;
  until: number;
}

/** Closes the plan that a state follows: a change takes effect at `at`, or after what is accounted for already. */
export function closeAt(state: RuleState, spec: RuleSpec, at: number): { state: RuleState; stretches: Stretch[] } {
  const { zone, anchor, cursor, nextAt } = state;
  const isPending = spec.enabled && nextAt !== null && nextAt < at;
  return {
    state: { ...state, cursor: Math.max(cursor, at - 1), nextAt: Math.max(cursor + 1, at) },
    stretches: isPending ? [{ spec, zone, anchor, after: Math.max(cursor, nextAt - 1), until: at - 1 }] : [],
  };
}

/**
 * Takes a state through the versions that were saved since, each from the moment of its saving. So an edit neither
 * replays nor drops an occurrence, whenever a node gets to see it. The first version is the state's own, if it has one.
 */
export function followEdits(
  start: RuleState | undefined,
  versions: Version[],
  zoneOf: (spec: RuleSpec) => string,
): { state: RuleState | undefined; stretches: Stretch[] } {
  let [state, before] = [start, start && versions[0]?.spec];
  let stretches: Stretch[] = [];
  for (const { version, savedAt, spec } of versions.slice(start ? 1 : 0)) {
    if (spec && state && before) {
      const closed = closeAt(state, before, savedAt);
      const anchor = countsAfresh(before, spec, state) ? closed.state.cursor + 1 : state.anchor;
      const expectedSince = before.enabled && before.expectSuccessEvery ? state.expectedSince : savedAt;
      state = { ...closed.state, version, anchor, expectedSince, zone: zoneOf(spec) };
      stretches.push(...closed.stretches);
    } else {
      const fresh = { version, basis: 0, anchor: savedAt, cursor: savedAt - 1, nextAt: savedAt, held: [] };
      state = spec ? { ...fresh, expectedSince: savedAt, zone: zoneOf(spec) } : undefined;
      stretches = [];
    }
    before = spec;
  }
  return { state, stretches };
}

/** Only a change to what is counted from `validFrom` moves its default; or the first enabling of a limited number of calls. */
function countsAfresh(before: RuleSpec, after: RuleSpec, { begun }: RuleState): boolean {
  const { schedule } = after;
  const isLimited = "calls" in schedule || (schedule.type === "rrule" && /COUNT=/i.test(schedule.rule));
  return counting(before.schedule) !== counting(schedule) || (isLimited && !begun && !before.enabled);
}

const counting = (schedule: Schedule): string =>
  JSON.stringify(["type", "interval", "every", "calls", "rule", "at"].map((field) => Reflect.get(schedule, field)));
