import type { PartCounts, StepState } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { STATE_LABELS } from "../../api/job-states.ts";
import { formatCount } from "../../i18n/format.ts";
import { words } from "../../i18n/words.ts";
import { useLive } from "../../live/use-live.ts";
import { JobLink } from "../../parts/job-link.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { Segments } from "../../parts/tabs.tsx";
import { Elapsed } from "../../parts/time.tsx";
import { looksOf } from "./graph/boxes.ts";
import * as sources from "./sources.ts";
import { t } from "./texts.ts";

const IN_A_PAGE = 20;
const NOTE_LENGTH = 160;

export const nameOf = (part: sources.Part): string => ("name" in part ? part.name : t.item(part.index));

export function StepBadge({ state }: { state: StepState }): VNode {
  const { tone, label } = looksOf(state);
  return <span class={`badge ${tone}`}>{label}</span>;
}

function Note({ part }: { part: sources.Part }): VNode {
  const about = "name" in part ? (part.activity ?? part.flow) : part.item !== null && stringifyJson(part.item);
  return (
    <>
      {about && <code class="quiet">{about.slice(0, NOTE_LENGTH)}</code>}
      {part.error && <span class="error-text below">{part.error.message.slice(0, NOTE_LENGTH)}</span>}
    </>
  );
}

interface Props {
  run: string;
  of?: string;
  counts: PartCounts;
  hrefOf(part: sources.Part): string | undefined;
}

export function PartTable({ run, of, counts, hrefOf }: Props): VNode {
  const [state, setState] = useState("");
  const [cursors, setCursors] = useState<string[]>([]);
  const page = useLive(sources.parts(run, { of, state, cursor: cursors.at(-1), limit: IN_A_PAGE }));
  const next = page.value?.next;
  const labels = { active: t.underWay, ...STATE_LABELS };
  const filters = (["active", "succeeded", "broken", "cancelled"] as const)
    .filter((each) => counts[each] > 0 || each === state)
    .map((each) => [each, `${labels[each]} ${formatCount(counts[each])}`]);
  function filter(to: string): void {
    setState(to);
    setCursors([]);
  }
  return (
    <>
      {(counts.total > IN_A_PAGE || state) && (
        <div class="padded">
          <Segments
            label={words.state}
            choices={{ "": words.all, ...Object.fromEntries(filters) }}
            value={state}
            onChoice={filter}
          />
        </div>
      )}
      <LiveTable
        class="parts"
        of={page}
        empty={words.none}
        keyOf={nameOf}
        columns={[
          {
            label: words.name,
            cell: (part) => <a href={hrefOf(part)}>{nameOf(part)}</a>,
          },
          { label: words.state, class: "corner", cell: (part) => <StepBadge state={part.state} /> },
          { label: words.details, class: "note", cell: (part) => <Note part={part} /> },
          {
            label: words.job,
            class: "number",
            cell: ({ jobId }) => (jobId ? <JobLink id={jobId} /> : "–"),
          },
          {
            label: words.duration,
            class: "number",
            cell: (part) => <Elapsed span={part} running={part.state === "running"} />,
          },
        ]}
      />
      {(next || cursors.length > 0) && (
        <div class="buttons pager">
          <button type="button" disabled={cursors.length === 0} onClick={() => setCursors(cursors.slice(0, -1))}>
            {t.previous}
          </button>
          <button type="button" disabled={!next} onClick={() => next && setCursors([...cursors, next])}>
            {t.next}
          </button>
        </div>
      )}
    </>
  );
}
