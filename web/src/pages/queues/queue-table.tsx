import type { JobState, QueueView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { pathOf } from "../../api/client.ts";
import { JOB_STATES, STATE_LABELS } from "../../api/job-states.ts";
import { formatCount } from "../../i18n/format.ts";
import { words } from "../../i18n/words.ts";
import type { Loaded } from "../../live/use-live.ts";
import { ActionButton } from "../../parts/buttons.tsx";
import { type Column, LiveTable } from "../../parts/table.tsx";
import { useMay } from "../../shell/me.ts";
import { link } from "../../shell/route.ts";
import "./queues.css";

const isPaused = ({ spec }: QueueView): boolean => spec.enabled === false;

export const PausedBadge = ({ queue }: { queue: QueueView }): VNode | null =>
  isPaused(queue) ? <span class="badge queued">{words.paused}</span> : null;

export function PauseSwitch({ queue, inRow }: { queue: QueueView; inRow?: boolean }): VNode {
  const action = isPaused(queue) ? "resume" : "pause";
  return (
    <ActionButton
      label={words[action]}
      of={inRow ? queue.name : undefined}
      change={(api) => api.send("POST", pathOf("/queues", queue.name, action))}
    />
  );
}

const countOf = (state: JobState): Column<QueueView> => ({
  label: STATE_LABELS[state],
  class: `number count ${state}`,
  cell: ({ name, status: { counts } }) =>
    counts[state] > 0 ? <a href={link("jobs", { state, queue: name })}>{formatCount(counts[state])}</a> : 0,
});

export function QueueTable({ of, more = [] }: { of: Loaded<QueueView[]>; more?: Column<QueueView>[] }): VNode {
  return (
    <LiveTable
      class="queues"
      of={of}
      empty={words.none}
      keyOf={({ name }) => name}
      columns={[
        {
          label: words.queue,
          cell: (queue) => (
            <>
              <a href={link("queues", queue.name)}>{queue.name}</a> <PausedBadge queue={queue} />
            </>
          ),
        },
        ...more,
        ...JOB_STATES.map(countOf),
        {
          label: words.threads,
          class: "number count",
          cell: ({ status }) => (status.threads > 0 ? <b>{status.threads}</b> : 0),
        },
      ]}
      actions={useMay("operate") && ((queue) => <PauseSwitch queue={queue} inRow />)}
    />
  );
}
