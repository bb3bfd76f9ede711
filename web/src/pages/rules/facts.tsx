import type { RuleView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { dateFormat } from "../../i18n/format.ts";
import { words } from "../../i18n/words.ts";
import { StateBadge } from "../../parts/state-badge.tsx";
import { Instant, RelativeTime } from "../../parts/time.tsx";
import { link } from "../../shell/route.ts";

const DAY = { weekday: "short", year: "numeric", month: "short", day: "numeric" } as const;
const toTheMinute = dateFormat({ ...DAY, hour: "numeric", minute: "numeric" });
const toTheSecond = dateFormat({ ...DAY, hour: "numeric", minute: "numeric", second: "numeric" });

/** With its weekday, and with seconds only if it has any. */
export const formatRunTime: typeof toTheMinute = (at, zone) =>
  (new Date(at).getUTCSeconds() === 0 ? toTheMinute : toTheSecond)(at, zone);

export const RunTime = ({ at, zone }: { at: string; zone?: string }): VNode => (
  <Instant at={at} zone={zone} format={formatRunTime} />
);

export const RunTimes = ({ times, zone }: { times: string[]; zone: string }): VNode => (
  <ol class="run-times">
    {times.map((at) => (
      <li key={at}>
        <RunTime at={at} zone={zone} />
      </li>
    ))}
  </ol>
);

export const DisabledBadge = ({ rule }: { rule: RuleView }): VNode | null =>
  rule.spec.enabled ? null : <span class="badge cancelled">{words.disabled}</span>;

export function LastRun({ rule: { status } }: { rule: RuleView }): VNode {
  if (!status.lastRun) return <span class="quiet">{words.never}</span>;
  const { dueAt, jobId, state } = status.lastRun;
  if (!state) return <RelativeTime at={dueAt} />;
  return (
    <a class="last-run" href={link("jobs", jobId)}>
      <StateBadge state={state} /> <RelativeTime at={dueAt} />
    </a>
  );
}
