import { warningAt } from "../../../store/jobs/warning-time.ts";
import type { Expectation } from "../index.ts";
import { linkTo } from "../link.ts";
import type { NewAlert } from "../raise.ts";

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
    const message = `${new Date(since).toISOString()} – ${new Date(limit).toISOString()}`;
    standing[kind].push({ kind, key: rule, subject: rule, message, link: linkTo("rules", rule) });
  }
  return standing;
}
