import type { BatchView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { STATE_LABELS } from "../../api/job-states.ts";
import { words } from "../../i18n/words.ts";
import { useLive } from "../../live/use-live.ts";
import { Pager } from "../../parts/pager.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { Instant } from "../../parts/time.tsx";
import { useMay } from "../../shell/me.ts";
import { link, type Route } from "../../shell/route.ts";
import { BATCHES, RUNS, runLink } from "./runs.tsx";
import * as sources from "./sources.ts";
import { t } from "./texts.ts";

const IN_A_PAGE = 20;

/** A line for each flow, with its revisions from the first. */
function Revisions({ batch: { runs } }: { batch: BatchView }): VNode {
  const flows = [...new Set(runs.map(({ flow }) => flow))].sort();
  return (
    <ul class="revisions">
      {flows.map((flow) => (
        <li key={flow}>
          <span>{flow}</span>
          {runs
            .filter((run) => run.flow === flow)
            .reverse()
            .map((run) => (
              <a key={run.id} class={`badge ${run.state}`} href={runLink(run)}>
                {t.revision} {run.revisionId}: {STATE_LABELS[run.state]}
              </a>
            ))}
        </li>
      ))}
    </ul>
  );
}

export function Batches({ query: { key, cursor } }: Pick<Route, "query">): VNode {
  const operates = useMay("operate");
  const page = useLive(sources.batches({ key, cursor, limit: IN_A_PAGE }));
  return (
    <>
      {operates && (
        <div class="filters">
          <label class="field">
            {t.key}
            <input
              key={key}
              type="search"
              defaultValue={key}
              placeholder={words.all}
              onChange={({ currentTarget }) =>
                location.assign(link("flows", BATCHES, { key: currentTarget.value.trim() }))
              }
            />
          </label>
        </div>
      )}
      <div class="card">
        <LiveTable
          class="batches"
          of={page}
          empty={key ? t.noSuchBatch : t.noBatches}
          keyOf={({ id }) => id}
          columns={[
            { label: t.batch, cell: ({ id }) => <a href={link("flows", RUNS, { batch: id })}>{`${t.batch} ${id}`}</a> },
            { label: t.key, cell: (batch) => batch.key ?? "–" },
            { label: words.created, cell: ({ createdAt }) => <Instant at={createdAt} /> },
            { label: t.runs, class: "note", cell: (batch) => <Revisions batch={batch} /> },
          ]}
        />
        <Pager
          cursor={cursor}
          next={page.value?.next}
          onCursor={(to) => location.assign(link("flows", BATCHES, { key, cursor: to }))}
        />
      </div>
    </>
  );
}
