import { iso } from "../../kernel/iso.ts";
import { warningAt } from "../../store/jobs/warning-time.ts";
import { linkTo } from "../alerts/index.ts";
import type { NewAlert } from "../alerts/operations.ts";

/** A rule that must succeed again and again. Times are in milliseconds. */
export interface Expectation {
  rule: string;
  every: number;
  /** Its last success; or, if that is later, when the rule began to be expected. */
  since: number;
  /** Nothing has gone wrong since, and its next run is due in time, so there is nothing to warn of yet. */
  onCourse?: boolean;
}

export interface Standing {
  "success-due": NewAlert[];
  "success-overdue": NewAlert[];
  /** When that changes, unless a rule succeeds first. */
  until: number;
}

export function judgeExpectations(expectations: Expectation[], now: number): Standing {
  const standing: Standing = { "success-due": [], "success-overdue": [], until: Infinity };
  for (const { rule, every, since, onCourse } of expectations) {
    const limit = since + every;
    const warning = onCourse ? limit : warningAt(since, limit);
    if (now < limit) standing.until = Math.min(standing.until, now < warning ? warning : limit);
    if (now < warning) continue;
    const kind = now < limit ? "success-due" : "success-overdue";
    const message = `${iso(since)} – ${iso(limit)}`;
    standing[kind].push({ kind, key: rule, subject: rule, message, link: linkTo("rules", rule) });
  }
  return standing;
}
