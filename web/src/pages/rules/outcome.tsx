import type { OccurrenceView, ScheduleItem } from "@millrace/sdk/api";
import { ownField } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { STATE_LABELS, type Tone } from "../../api/job-states.ts";
import { formatDate, formatMinute } from "../../i18n/format.ts";
import { words } from "../../i18n/words.ts";
import { JobLink } from "../../parts/job-link.tsx";
import type { Column } from "../../parts/table.tsx";
import { Instant } from "../../parts/time.tsx";
import { formatRunTime, RunTime } from "./facts.tsx";
import { OUTCOMES, REASONS } from "./reasons.ts";
import { t } from "./texts.ts";
import "./rules.css";

export type Occurrence = Omit<OccurrenceView, "outcome"> & Pick<ScheduleItem, "outcome">;

const TONES = { started: "cancelled", skipped: "queued", missed: "queued", planned: "scheduled" } as const;
const JOBS_LINKED = 3;

/** One that started has its job's state, for as long as that job is kept. */
export const outcomeOf = ({ outcome, jobState }: Occurrence): { tone: Tone; label: string } =>
  jobState ? { tone: jobState, label: STATE_LABELS[jobState] } : { tone: TONES[outcome], label: OUTCOMES[outcome] };

export function reasonOf({ outcome, reason }: Occurrence): string {
  if (!reason) return "";
  return ownField(REASONS, `${outcome} ${reason}`) ?? ownField(REASONS, reason) ?? reason;
}

function OutcomeBadge({ of }: { of: Occurrence }): VNode {
  const { tone, label } = outcomeOf(of);
  return <span class={`badge ${tone}`}>{label}</span>;
}

function Due({ of: { dueAt, lastDueAt, count }, zone }: { of: Occurrence; zone?: string }): VNode {
  const isOneDay = formatDate(dueAt) === formatDate(lastDueAt);
  return (
    <>
      <RunTime at={dueAt} zone={zone} />
      {count !== 1 && (
        <small class="quiet below">
          {count === null ? t.countless : t.times(count)}, {t.until}{" "}
          <Instant at={lastDueAt} format={isOneDay ? formatMinute : formatRunTime} />
        </small>
      )}
    </>
  );
}

function Jobs({ of: { jobIds, jobState } }: { of: Occurrence }): VNode {
  const linked = jobIds.slice(0, JOBS_LINKED);
  return (
    <>
      {linked.map((id) => [jobState ? <JobLink id={id} /> : `#${id}`, " "])}
      {jobIds.length > linked.length && <span class="quiet">+{jobIds.length - linked.length}</span>}
      {jobIds.length === 0 && "–"}
    </>
  );
}

export function occurrenceColumns<Row extends Occurrence>(zoneOf: (row: Row) => string | undefined): Column<Row>[] {
  return [
    { label: t.due, cell: (row) => <Due of={row} zone={zoneOf(row)} /> },
    { label: t.outcome, class: "corner", cell: (row) => <OutcomeBadge of={row} /> },
    {
      label: t.reason,
      class: "note",
      cell: (row) => row.reason && [reasonOf(row), row.message && <small class="quiet below">{row.message}</small>],
    },
    { label: words.job, class: "number", cell: (row) => <Jobs of={row} /> },
  ];
}

export const occurrenceKey = ({ dueAt, outcome, reason, jobId }: Occurrence): string =>
  `${dueAt} ${outcome} ${reason} ${jobId}`;
