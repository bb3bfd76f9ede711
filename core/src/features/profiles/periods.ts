import { DAY } from "../../kernel/days.ts";
import type { ProfileSettings } from "./settings.ts";

const MOST_DAYS_OUTSIDE_PRODUCTION = 5;

/**
 * For how many milliseconds a settled job keeps its backup and its logs, given its `backup.days`. With 0 days, a backup
 * is only there to ask about after an error or an abort.
 */
export function periodsOf(days: number, settings: ProfileSettings): { backup: number; logs: number } {
  const most = settings.environment === "production" ? Infinity : MOST_DAYS_OUTSIDE_PRODUCTION;
  const backup = days > 0 ? days : settings.backupDays;
  const logs = days === 0 ? settings.logDays : backup;
  return { backup: Math.min(backup, most) * DAY, logs: Math.min(logs, most) * DAY };
}
