import { Refusal } from "../../../kernel/refusal.ts";
import type { RuleParts, Situation } from "../parts.ts";
import { sectionOf } from "../spec.ts";
import type { Decision } from "../store/record-turns.ts";
import type { GoingRun, Standing } from "../store/standings.ts";
import type { LiveNodes } from "./launcher.ts";
import type { RuleState } from "./state.ts";
import { type Policies, Turn } from "./turn.ts";

/** A job that is pinned to a node that has gone would otherwise hold its rule back on all the others. */
export async function goingRuns({ going }: Standing, liveNodes: LiveNodes): Promise<GoingRun[]> {
  if (going.every(({ node }) => node === null)) return going;
  const live = await liveNodes();
  return going.filter(({ node }) => node === null || live.some(({ name }) => name === node));
}

export function policiesOf({ seams }: RuleParts, { rule: { spec } }: Situation): Policies {
  const overdue = spec.schedule.type === "continuous" ? "ignore" : spec.overdue;
  const section = sectionOf(seams.sections, spec);
  if (!section) return { ...spec, overdue };
  return {
    enabled: spec.enabled,
    cycle: "every-time",
    overlap: "allow",
    overdue: overdue === "run-all" && !section.differsByCycle?.(spec) ? "run-now" : overdue,
    launchesOnce: true,
  };
}

export function decisionOf({ name, turn, latestVersion }: Standing, { usedDay, runs, passed, cancel }: Turn): Decision {
  return { name, turn, latestVersion, usedDay, runs, passed: [...passed], cancel: [...cancel] };
}

/** What to do about all that is due, if anything, and when to look again. */
export async function decide(
  parts: RuleParts,
  situation: Situation,
  awakeSince: number,
  liveNodes: LiveNodes,
): Promise<{ decision?: Decision; wakeAt: number | null }> {
  const { rule, standing, state, timetable, sources, now } = situation;
  const facts = { ...standing, going: await goingRuns(standing, liveNodes) };
  const turn = new Turn(policiesOf(parts, situation), state, facts, (due) =>
    parts.launcher.launch(situation, due, liveNodes),
  );
  await turn.take(sources, awakeSince);

  const { held, open, lastDueAt } = turn;
  const acted = turn.runs.length + turn.passed.size + turn.cancel.size > 0 || held.length !== state.held.length;
  const cursor = acted ? Math.max(state.cursor, now) : state.cursor;
  const next: RuleState = { ...state, cursor, lastDueAt, held, open, begun: acted || state.begun };
  // Without a timetable its plan is kept, so what falls due meanwhile is overdue once the fault is mended.
  if (timetable instanceof Refusal) next.cursor = state.cursor;
  else next.nextAt = rule.spec.enabled ? (timetable.next(Math.max(cursor, now))?.dueAt ?? null) : null;

  const wakeAt = turn.needsAnother ? now : timetable instanceof Refusal ? null : next.nextAt;
  const text = JSON.stringify(next);
  if (text === standing.state && held.length === 0) return { wakeAt };
  const holdsSince = held.length > 0 ? standing.ends : null;
  return {
    decision: { ...decisionOf(standing, turn), next: { state: text, version: rule.version, holdsSince } },
    wakeAt,
  };
}
