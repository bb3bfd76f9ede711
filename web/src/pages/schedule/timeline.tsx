import type { ScheduleItem } from "@millrace/sdk/api";
import type { VNode } from "preact";
import type { Query } from "../../api/client.ts";
import { STATE_LABELS } from "../../api/job-states.ts";
import { dayFormat, formatFullDay, localDate, weekdayOf } from "../../i18n/days.ts";
import { formatBrief, formatMinute } from "../../i18n/format.ts";
import { link } from "../../shell/route.ts";
import { formatRunTime } from "../rules/facts.tsx";
import { outcomeOf, reasonOf } from "../rules/outcome.tsx";
import { OUTCOMES } from "../rules/reasons.ts";
import { t as ruleTexts } from "../rules/texts.ts";
import { type Mark, marksOf, unlistedOf } from "./marks.ts";
import { type Span, startOf } from "./span.ts";
import { t } from "./texts.ts";

const TWO_HOURS = 7_200_000;
const formatWeekday = dayFormat({ weekday: "short", day: "numeric" });

interface Props {
  span: Span;
  items: ScheduleItem[];
  /** The rules that have more than `perRule`. */
  truncated: string[];
  perRule: number;
  /** The address of this page with some of its query changed. */
  hrefWith(change: Query): string;
}

function placed(span: Span, from: number, to: number): { left: string; width: string } {
  const share = (length: number): string => `${(100 * length) / (span.to - span.from)}%`;
  return { left: share(from - span.from), width: share(Math.min(to, span.to) - from) };
}

function Scale({ span, hrefWith }: Pick<Props, "span" | "hrefWith">): VNode {
  const now = Date.now();
  const hours = Array.from(
    { length: Math.ceil((span.to - span.from) / TWO_HOURS) },
    (_, n) => span.from + n * TWO_HOURS,
  );
  return (
    <div class="scale">
      {span.view === "day"
        ? hours.map((at) => (
            <div key={at} style={placed(span, at, at + TWO_HOURS)}>
              <span>{formatMinute(at)}</span>
            </div>
          ))
        : span.dates.map((date, index) => (
            <div
              key={date}
              class={weekdayOf(date) > 4 ? "weekend" : undefined}
              style={placed(span, startOf(date), startOf(span.dates[index + 1] ?? span.next))}
            >
              <a
                href={hrefWith({ view: "day", date })}
                title={formatFullDay(date)}
                aria-current={date === localDate(now) ? "date" : undefined}
              >
                {span.view === "week" ? formatWeekday(date) : Number(date.slice(8))}
              </a>
            </div>
          ))}
      {span.view !== "month" && now >= span.from && now < span.to && <i class="now" style={placed(span, now, now)} />}
    </div>
  );
}

function MarkLink({ mark, span, hrefWith }: Pick<Props, "span" | "hrefWith"> & { mark: Mark }): VNode {
  const { worst, runs, from, to } = mark;
  const { tone, label } = outcomeOf(worst);
  const isOneJob = runs === 1 && worst.jobId && worst.jobState;
  const title = [formatRunTime(worst.dueAt), label, reasonOf(worst), runs > 1 && t.inAll(runs)];
  return (
    <a
      class={`mark ${tone} ${worst.outcome}`}
      style={placed(span, from, to)}
      href={
        isOneJob
          ? link("jobs", String(worst.jobId))
          : hrefWith({ view: "day", date: localDate(from), rule: worst.rule })
      }
      title={title.filter(Boolean).join(" · ")}
      tabIndex={-1}
    >
      {span.view === "month" && runs > 1 && formatBrief(runs)}
    </a>
  );
}

/** The table below says the same to the keyboard and to screen readers. */
function Lane({ rule, ...props }: Props & { rule: string }): VNode {
  const { span, items, truncated, perRule } = props;
  const unlisted = truncated.includes(rule) ? unlistedOf(items, perRule, span) : [];
  // A day that is listed in part would show a wrong number.
  const isWhole = (mark: Mark): boolean => unlisted.every(([from, to]) => mark.to <= from || mark.from >= to);
  return (
    <div class="lane">
      <a href={link("rules", rule)} title={rule}>
        {rule}
      </a>
      <div aria-hidden="true">
        {unlisted.map(([from, to]) => (
          <i key={from} class="unlisted" style={placed(span, from, to)} title={t.unlisted} />
        ))}
        {marksOf(items, span).map((mark) => (
          <MarkLink key={mark.from} {...props} mark={isWhole(mark) ? mark : { ...mark, runs: 0 }} />
        ))}
      </div>
    </div>
  );
}

function Legend({ withUnlisted }: { withUnlisted: boolean }): VNode {
  const entries = {
    "mark succeeded": STATE_LABELS.succeeded,
    "mark running": STATE_LABELS.running,
    "mark broken": STATE_LABELS.broken,
    "mark queued skipped": t.skipped,
    "mark scheduled planned": OUTCOMES.planned,
    ...(withUnlisted && { unlisted: t.unlisted }),
  };
  return (
    <ul class="marks-legend">
      {Object.entries(entries).map(([looks, label]) => (
        <li key={looks}>
          <i class={looks} /> {label}
        </li>
      ))}
    </ul>
  );
}

/** A lane for each rule, by group, with a mark for each time at which it was or will be due. */
export function Timeline(props: Props): VNode {
  const groups = new Map<string, Map<string, ScheduleItem[]>>();
  for (const item of props.items) {
    const lanes = groups.get(item.group ?? "") ?? new Map<string, ScheduleItem[]>();
    groups.set(item.group ?? "", lanes);
    if (!lanes.get(item.rule)?.push(item)) lanes.set(item.rule, [item]);
  }
  const byName = ([a]: [string, unknown], [b]: [string, unknown]): number =>
    Number(!a) - Number(!b) || a.localeCompare(b);
  return (
    <>
      <div class={`lanes by-${props.span.view}`}>
        <Scale {...props} />
        {[...groups].sort(byName).map(([group, lanes]) => (
          <div key={group}>
            {(group || groups.size > 1) && <h3>{group || ruleTexts.noGroup}</h3>}
            {[...lanes].sort(byName).map(([rule, items]) => (
              <Lane key={rule} {...props} rule={rule} items={items} />
            ))}
          </div>
        ))}
      </div>
      <Legend withUnlisted={props.truncated.length > 0} />
    </>
  );
}
