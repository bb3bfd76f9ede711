import type { ScheduleItem } from "@millrace/sdk/api";
import { localDate } from "../../i18n/days.ts";

const isUneventful = ({ reason, jobState }: ScheduleItem): boolean =>
  !reason && (jobState ?? "succeeded") === "succeeded";

const kindOf = ({ outcome, jobState, dueAt }: ScheduleItem): string =>
  `${outcome} ${jobState} ${localDate(Date.parse(dueAt))}`;

/** A rule's uneventful runs in a row, on one day, share an item as its skips do. So a busy rule does not bury the others. */
export function withStreaksFolded(items: ScheduleItem[]): ScheduleItem[] {
  const folded: ScheduleItem[] = [];
  const lastOf = new Map<string, ScheduleItem>();
  for (const item of items) {
    const last = lastOf.get(item.rule);
    if (last && isUneventful(last) && isUneventful(item) && kindOf(last) === kindOf(item)) {
      last.count = (last.count ?? 1) + 1;
      last.lastDueAt = item.dueAt;
      last.jobIds.push(...item.jobIds);
    } else {
      const first = { ...item, jobIds: [...item.jobIds] };
      lastOf.set(item.rule, first);
      folded.push(first);
    }
  }
  return folded;
}
