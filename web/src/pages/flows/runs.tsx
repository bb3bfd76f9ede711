import type { RunState, RunSummary } from "@millrace/sdk/api";
import type { VNode } from "preact";
import type { Query } from "../../api/client.ts";
import { STATE_LABELS } from "../../api/job-states.ts";
import { words } from "../../i18n/words.ts";
import { useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { Pager } from "../../parts/pager.tsx";
import { StateBadge } from "../../parts/state-badge.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { Segments } from "../../parts/tabs.tsx";
import { Elapsed, RelativeTime } from "../../parts/time.tsx";
import { link, type Route } from "../../shell/route.ts";
import * as sources from "./sources.ts";
import { t } from "./texts.ts";

/** In the place of a flow's name, none of which begins so. */
export const RUNS = "_runs";
export const BATCHES = "_batches";

const IN_A_PAGE = 25;
const STATES: RunState[] = ["running", "succeeded", "broken", "cancelled"];

export const runLink = ({ flow, id }: { flow: string; id: string }, step?: string): string =>
  link("flows", flow, "runs", id, { step });

export const BatchLink = ({ id, name }: { id: number; name: string | null }): VNode => (
  <a href={link("flows", RUNS, { batch: id })}>
    {id} {name !== null && <span class="quiet">· {name}</span>}
  </a>
);

export const RunDuration = ({ run: { createdAt, endedAt, state } }: { run: RunSummary }): VNode => (
  <Elapsed span={{ startedAt: createdAt, endedAt }} running={state === "running"} />
);

/** `home` is a flow's name, for its own runs; or RUNS, for those of all. */
export function Runs({ home, query: { state, batch, cursor } }: { home: string } & Pick<Route, "query">): VNode {
  const page = useLive(
    sources.runs({ flow: home === RUNS ? undefined : home, state, batch, cursor, limit: IN_A_PAGE }),
  );
  const go = (change: Query): void => location.assign(link("flows", home, { state, batch, ...change }));
  return (
    <Card
      title={batch ? t.runsOfBatch(batch) : t.runs}
      aside={
        <Segments
          label={words.state}
          choices={{ "": words.all, ...Object.fromEntries(STATES.map((each) => [each, STATE_LABELS[each]])) }}
          value={state ?? ""}
          onChoice={(to) => go({ state: to })}
        />
      }
    >
      <LiveTable
        of={page}
        empty={t.noRuns}
        keyOf={({ id }) => id}
        columns={[
          {
            label: words.run,
            cell: (run) => (
              <a href={runLink(run)}>
                {run.flow} <span class="quiet">#{run.id}</span>
              </a>
            ),
          },
          { label: words.state, class: "corner", cell: (run) => <StateBadge state={run.state} /> },
          { label: t.batch, cell: ({ batchId, batchKey }) => <BatchLink id={batchId} name={batchKey} /> },
          { label: t.revision, cell: ({ revisionId }) => revisionId },
          { label: words.rule, cell: ({ rule }) => (rule ? <a href={link("rules", rule)}>{rule}</a> : "–") },
          { label: words.duration, class: "number", cell: (run) => <RunDuration run={run} /> },
          { label: words.created, class: "number", cell: ({ createdAt }) => <RelativeTime at={createdAt} /> },
        ]}
      />
      <Pager cursor={cursor} next={page.value?.next} onCursor={(to) => go({ cursor: to })} />
    </Card>
  );
}
