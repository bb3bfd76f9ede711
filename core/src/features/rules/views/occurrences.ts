import type { OccurrenceView, ScheduleItem, SchedulePage } from "@millrace/sdk/api";
import { iso } from "../../../kernel/iso.ts";
import { pacer } from "../pacer.ts";
import type { RuleParts } from "../parts.ts";
import { dateText } from "../schedule/days.ts";
import type { OccurrenceRecord } from "../store/history.ts";
import { plannedRuns, situationsOf } from "./status.ts";

const ITEMS_IN_A_PAGE = 20_000;
const TIME_FOR_A_PAGE = 2000;

export function occurrenceView(record: OccurrenceRecord): OccurrenceView {
  const { dueAt, lastDueAt, count, cycleDay, outcome, reason, message, jobId, jobIds, jobState } = record;
  return {
    dueAt: iso(dueAt),
    outcome,
    reason,
    message: JSON.parse(message ?? "null"),
    count,
    lastDueAt: iso(lastDueAt),
    cycleDate: dateText(cycleDay),
    jobId: jobId === null ? null : String(jobId),
    jobIds: jobIds.map(String),
    jobState,
  };
}

/** Past and planned occurrences of the first of these rules, as many as fit a page. `taken` says how many. */
export async function scheduleOf(
  parts: RuleParts,
  names: string[],
  [from, to]: [number, number],
  perRule: number,
): Promise<Omit<SchedulePage, "next"> & { taken: number }> {
  const situations = await situationsOf(parts, names);
  const [items, truncated] = [[] as ScheduleItem[], new Set<string>()];
  const [pace, deadline] = [pacer(), performance.now() + TIME_FOR_A_PAGE];
  let taken = 0;
  for (const name of names) {
    if (taken > 0 && (items.length >= ITEMS_IN_A_PAGE || performance.now() > deadline)) break;
    taken++;
    const situation = situations.get(name);
    if (!situation) continue;
    const own = { rule: name, group: situation.rule.spec.group ?? null };
    const past = from <= situation.now ? await parts.store.occurrencesBetween(name, [from, to], perRule + 1) : [];
    if (past.length > perRule) truncated.add(name);
    for (const record of past.slice(0, perRule)) items.push({ ...own, ...occurrenceView(record) });

    const ahead = (dueAt: number, cycleDay: number, reason: string | null): ScheduleItem => {
      const nothing = { message: null, jobId: null, jobIds: [], jobState: null };
      return {
        ...own,
        dueAt: iso(dueAt),
        outcome: "planned",
        reason,
        count: 1,
        lastDueAt: iso(dueAt),
        cycleDate: dateText(cycleDay),
        ...nothing,
      };
    };
    const held = situation.state.held.filter(({ dueAt }) => dueAt >= from && dueAt <= to);
    const planned = held.map(({ dueAt, cycleDay }) => ahead(dueAt, cycleDay, "queued"));
    for (const { dueAt, cycleDay } of plannedRuns(parts, situation, from - 1)) {
      if (dueAt > to || planned.push(ahead(dueAt, cycleDay, null)) > perRule) break;
      await pace();
    }
    if (planned.length > perRule) truncated.add(name);
    items.push(...planned.slice(0, perRule));
  }
  items.sort((a, b) => Number(a.dueAt > b.dueAt) - Number(a.dueAt < b.dueAt));
  return { items, truncated: [...truncated], taken };
}
