import type { Language, RuleStatus } from "@millrace/sdk/api";
import { iso } from "../../../kernel/iso.ts";
import { Refusal } from "../../../kernel/refusal.ts";
import { policiesOf } from "../engine/decide.ts";
import { isCycleDone } from "../engine/turn.ts";
import { checkTask } from "../kind.ts";
import { pacer } from "../pacer.ts";
import { type RuleParts, type Situation, situationOf } from "../parts.ts";
import type { Occurrence } from "../schedule/occurrence.ts";
import { inWords } from "../schedule/words.ts";
import type { SectionReport } from "../seams.ts";
import { type Rule, sectionOf } from "../spec.ts";
import type { LastRuns } from "../store/standings.ts";
import { ruleWarnings } from "../warnings.ts";

/** The occurrences at which a rule is to start, as far as its `cycle` lets that be known. */
export function* plannedRuns(parts: RuleParts, situation: Situation, after: number): Generator<Occurrence, void> {
  const { timetable, standing, state } = situation;
  const { enabled, cycle } = policiesOf(parts, situation);
  if (!enabled || timetable instanceof Refusal) return;
  for (let due = timetable.next(Math.max(after, state.cursor)); due; ) {
    const isDone = isCycleDone(cycle, standing, due.cycleDay);
    if (!isDone) yield due;
    due = timetable.next(isDone || cycle === "once" ? due.cycleEnd : due.dueAt);
  }
}

/** Why the rule cannot fire, as things are. */
export function errorOf(
  { seams }: RuleParts,
  { timetable, rule }: Situation,
  faults: Map<string, string>,
): string | null {
  if (timetable instanceof Refusal) return timetable.message;
  try {
    checkTask(seams, rule.spec);
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
  return faults.get(rule.name) ?? null;
}

export const reportOf = ({ seams }: RuleParts, rule: Rule): Promise<SectionReport> | undefined =>
  sectionOf(seams.sections, rule.spec)?.report?.(rule);

/** The situations of those that still exist. */
export async function situationsOf(parts: RuleParts, names: string[]): Promise<Map<string, Situation>> {
  const [now, pace] = [parts.kernel.clock.now(), pacer()];
  const found = new Map<string, Situation>();
  for (const standing of names.length > 0 ? await parts.store.ruleStandings(names) : []) {
    const situation = await situationOf(parts, standing, now);
    if (situation) found.set(standing.name, situation);
    await pace();
  }
  return found;
}

export async function statusesOf(
  parts: RuleParts,
  faults: Map<string, string>,
  names: string[],
  language?: Language,
): Promise<RuleStatus[]> {
  if (names.length === 0) return [];
  const [situations, lastRuns] = await Promise.all([situationsOf(parts, names), parts.store.ruleLastRuns(names)]);
  const [statuses, pace] = [[] as RuleStatus[], pacer()];
  for (const name of names) {
    const situation = situations.get(name);
    const { run, success } = lastRuns.get(name) as LastRuns;
    const [next] = situation ? plannedRuns(parts, situation, situation.now) : [];
    const timetable = situation?.timetable instanceof Refusal ? undefined : situation?.timetable;
    const report = situation && (await reportOf(parts, situation.rule));
    statuses.push({
      text: situation && timetable ? inWords(situation.rule.spec.schedule, language) : "",
      timeZone: situation?.state.zone ?? "UTC",
      validFrom: timetable ? iso(timetable.validFrom) : null,
      nextRunAt: next ? iso(next.dueAt) : null,
      lastRun: run && { dueAt: iso(run.dueAt), jobId: String(run.jobId), state: run.state },
      lastSuccess: success && { dueAt: iso(success.dueAt), endedAt: iso(success.endedAt) },
      running: situation?.standing.going.length ?? 0,
      held: situation?.state.held.length ?? 0,
      error: (situation && errorOf(parts, situation, faults)) ?? report?.error ?? null,
      warnings: [...(situation ? ruleWarnings(situation.rule.spec) : []), ...(report?.warnings ?? [])],
    });
    await pace();
  }
  return statuses;
}
