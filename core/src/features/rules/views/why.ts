import type { RuleWhy } from "@millrace/sdk/api";
import { takes } from "../../../kernel/cluster/nodes.ts";
import { iso } from "../../../kernel/iso.ts";
import { goingRuns, policiesOf } from "../engine/decide.ts";
import { isCycleDone } from "../engine/turn.ts";
import type { RuleParts, Situation } from "../parts.ts";
import { type Day, dateText, isWorkingDay } from "../schedule/days.ts";
import type { Timetable } from "../schedule/timetable.ts";
import type { Zone } from "../schedule/zone.ts";
import { errorOf, plannedRuns, reportOf } from "./status.ts";

function local(instant: number, zone: Zone, name: string): string {
  const time = iso(zone.wallOf(instant)).replace("T", " ");
  return `${time.replace(/(:00)?\.000Z$|\.\d+Z$/, "")} (${name})`;
}

/** Why a rule is not running now, and when it will. */
export async function whyOf(parts: RuleParts, situation: Situation, faults: Map<string, string>): Promise<RuleWhy> {
  const [next] = plannedRuns(parts, situation, situation.now);
  const nextRunAt = next ? iso(next.dueAt) : null;
  const error = errorOf(parts, situation, faults);
  if (error) return { reason: "error", message: `It cannot run: ${error}`, nextRunAt };
  const timetable = situation.timetable as Timetable;
  const at = (instant: number): string => local(instant, timetable.zone, situation.state.zone);
  const [own, ownCause] = (await obstacle(parts, situation)) ?? timing(parts, situation, at, next !== undefined);
  const report = await reportOf(parts, situation.rule);
  const awaited = own === "scheduled" || own === "running" || own === "finished" ? report?.awaited : undefined;
  const reason = awaited && own !== "running" ? awaited.reason : own;
  const sentences = [
    ownCause,
    awaited && `${awaited.message}.`,
    ...(report?.warnings ?? []),
    next && `It is next due at ${at(next.dueAt)}.`,
  ];
  return { reason, message: sentences.filter(Boolean).join(" "), nextRunAt };
}

type Cause = [reason: string, sentence: string];

async function obstacle(parts: RuleParts, { rule, standing, state }: Situation): Promise<Cause | undefined> {
  const { kernel, launcher } = parts;
  if (!rule.spec.enabled)
    return ["disabled", "It is disabled, and runs only by hand. Enable it to have it start by itself."];
  if (kernel.hold.held) return ["held", "The service MASTER is stopped, which holds all rules until it is resumed."];
  if (kernel.disk() !== "ok")
    return ["disk-full", "The database's disk is nearly full, which holds all rules. Make room."];

  const liveNodes = launcher.liveNodes();
  const nodeType = launcher.nodeTypeOf(rule);
  if (!(await liveNodes()).some(({ types }) => takes(types, nodeType)))
    return ["no-node", `No live node has the type "${nodeType}", which its jobs need. Start one.`];

  const [run] = await goingRuns(standing, liveNodes);
  if (run && state.held.length > 0) {
    const waiting = state.held.length === 1 ? "One run waits" : `${state.held.length} runs wait`;
    return ["overlap", `${waiting} for job ${run.jobId}, which has not ended.`];
  }
  if (run) return ["running", `Its job ${run.jobId} has not ended.`];
  return undefined;
}

function timing(parts: RuleParts, situation: Situation, at: (instant: number) => string, hasNext: boolean): Cause {
  const { rule, standing, now } = situation;
  const { schedule, validFrom } = rule.spec;
  const timetable = situation.timetable as Timetable;
  if (now > timetable.validTo) return ["expired", `It was valid until ${at(timetable.validTo)}.`];
  if (validFrom && now < timetable.validFrom) return ["not-yet-valid", `It is valid from ${at(timetable.validFrom)}.`];
  if (schedule.type === "startup") return ["startup", "It runs when a node of its type starts."];
  if (!hasNext) return ["finished", "Its schedule has no more occurrences."];

  const today = timetable.zone.dayOf(now);
  const day: Day = Math.min(today, timetable.next(now)?.cycleDay ?? today);
  const { cycle } = policiesOf(parts, situation);
  if (isCycleDone(cycle, standing, day))
    return ["cycle-done", `It has ${cycle === "once" ? "had its run" : "succeeded"} in the cycle of ${dateText(day)}.`];
  if (timetable.off.isHoliday(day))
    return ["calendar", `${dateText(day)} is a day off in its calendars (${rule.spec.calendars.join(", ")}).`];
  if ("workingDays" in schedule && schedule.workingDays && !isWorkingDay(timetable.off, day))
    return ["calendar", `${dateText(day)} is not a working day.`];
  return ["scheduled", ""];
}
