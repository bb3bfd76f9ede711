/** The runs that no timetable foresees: by hand, at a node's start, and beside another node's. They leave the rule's plan as it is. */

import { randomInt } from "node:crypto";
import type { Trace } from "@millrace/sdk";
import { takes } from "../../../kernel/cluster/nodes.ts";
import { inTrace } from "../../../kernel/jobs/trace.ts";
import { Refusal } from "../../../kernel/refusal.ts";
import { StoreFull, StoreUnavailable } from "../../../store/records.ts";
import { type RuleParts, type Situation, situationNamed } from "../parts.ts";
import { inItsDay } from "../schedule/timetable.ts";
import type { Rule } from "../spec.ts";
import { decisionOf, policiesOf } from "./decide.ts";
import { gather } from "./gather.ts";
import type { Due } from "./state.ts";
import { Turn } from "./turn.ts";

const newSerial = (): number => randomInt(1, 2 ** 47);

/** Starts a rule's task now, whatever its policies say, and gives the ids of the jobs. */
export async function runByHand(
  parts: RuleParts,
  name: string,
  input?: Record<string, unknown>,
  trace?: Trace,
): Promise<number[]> {
  if (parts.kernel.disk() !== "ok") throw new StoreFull("the database's disk has too little room left for new jobs");
  for (;;) {
    const situation = await situationNamed(parts, name);
    const turn = turnOf(parts, situation, input ? withInput(situation.rule, input) : situation.rule);
    await turn.start({ ...cycleNow(situation), reason: "manual", serial: newSerial() });
    const [skipped] = turn.passed;
    if (skipped) {
      const cause = JSON.parse(skipped.message as string);
      if (input && skipped.reason === "error") throw new Refusal("invalid", cause);
      throw new Refusal("conflict", `the rule "${name}" cannot run now: ${cause}`);
    }
    for (const { starts } of turn.runs) for (const { job } of starts) inTrace(job, trace);
    const [ids] = await parts.store.recordRuleTurns([decisionOf(situation.standing, turn)]);
    if (ids) return ids;
  }
}

function withInput(rule: Rule, input: Record<string, unknown>): Rule {
  const { task } = rule.spec;
  return { ...rule, spec: { ...rule.spec, task: { ...task, input: { ...(task.input as object), ...input } } } };
}

/** A window that was opened yesterday may still be open. */
function cycleNow({ timetable, now, rule }: Situation): Due {
  if (timetable instanceof Refusal)
    throw new Refusal("conflict", `the rule "${rule.name}" cannot run: ${timetable.message}`);
  const today = inItsDay(now, timetable.zone);
  const next = timetable.next(now);
  return next && next.cycleDay < today.cycleDay ? { ...next, dueAt: now } : today;
}

function turnOf(parts: RuleParts, situation: Situation, rule: Rule): Turn {
  const { launcher } = parts;
  const { standing } = situation;
  const policies = { ...policiesOf(parts, situation), overlap: "allow" } as const;
  return new Turn(policies, { held: [] }, { ...standing, going: [] }, (due) =>
    launcher.launch({ ...situation, rule }, due, launcher.liveNodes()),
  );
}

/** Gives a function that runs the `startup` rules which this start of the node has not run yet. */
export function runAtStartup(parts: RuleParts): () => Promise<void> {
  const { kernel, rules } = parts;
  // With these the same at every try, the occurrence's key refuses a second job after a commit whose answer was lost.
  const [at, serial] = [kernel.clock.now(), newSerial()];
  const left = new Set(
    rules.all().flatMap(({ name, spec }) => (spec.enabled && spec.schedule.type === "startup" ? [name] : [])),
  );

  async function run(name: string): Promise<boolean> {
    const situation = await situationNamed(parts, name);
    const { rule, standing, timetable } = situation;
    if (timetable instanceof Refusal) throw timetable;
    const due = inItsDay(at, timetable.zone);
    const isValid = (at >= timetable.validFrom || !rule.spec.validFrom) && at <= timetable.validTo;
    if (!isValid || timetable.off.isHoliday(due.cycleDay) || !isForThisNode(parts, rule)) return true;
    const turn = turnOf(parts, situation, rule);
    await turn.offer({ ...due, reason: "startup", serial });
    return (await parts.store.recordRuleTurns([decisionOf(standing, turn)]))[0] !== null;
  }

  return async () => {
    for (const name of left) {
      try {
        while (!(await run(name)));
      } catch (err) {
        if (err instanceof StoreUnavailable) throw err;
        kernel.log.error({ err, rule: name }, "could not run a rule at the node's start");
      }
      left.delete(name);
    }
  };
}

export const isForThisNode = ({ kernel, launcher }: RuleParts, rule: Rule): boolean =>
  takes(kernel.identity.types, launcher.nodeTypeOf(rule));

/**
 * Asks a rule's section about the last occurrence after `after` that another node has taken, since this node may have
 * another answer. Only what it starts is recorded.
 */
export async function askHereToo(parts: RuleParts, name: string, after: number): Promise<number> {
  for (;;) {
    const situation = await situationNamed(parts, name);
    const { rule, standing, state, timetable } = situation;
    if (timetable instanceof Refusal || !rule.spec.enabled) return state.cursor;
    const [due] = gather([{ next: timetable.next, after, until: state.cursor }], 1).newest;
    if (!due) return state.cursor;
    const turn = turnOf(parts, situation, rule);
    await turn.start({ ...due, serial: newSerial() });
    if (turn.runs.length === 0 || (await parts.store.recordRuleTurns([decisionOf(standing, turn)]))[0])
      return state.cursor;
  }
}
