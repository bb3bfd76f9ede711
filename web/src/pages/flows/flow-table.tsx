import type { FlowView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { formatCount } from "../../i18n/format.ts";
import { words } from "../../i18n/words.ts";
import { useLive } from "../../live/use-live.ts";
import { StateBadge } from "../../parts/state-badge.tsx";
import { type Column, LiveTable } from "../../parts/table.tsx";
import { RelativeTime } from "../../parts/time.tsx";
import { useMay } from "../../shell/me.ts";
import { link } from "../../shell/route.ts";
import { runLink } from "./runs.tsx";
import * as sources from "./sources.ts";
import { StartButton } from "./start-button.tsx";
import { t } from "./texts.ts";

const runsThatAre = (state: "running" | "broken"): Column<FlowView> => ({
  label: t[state],
  class: "number",
  cell: ({ name, status }) =>
    status[state] > 0 ? (
      <a class={`badge ${state}`} href={link("flows", name, { state })}>
        {formatCount(status[state])}
      </a>
    ) : (
      <span class="quiet">0</span>
    ),
});

export function FlowTable(): VNode {
  return (
    <div class="card">
      <LiveTable
        class="flows"
        of={useLive(sources.flows)}
        empty={t.empty}
        keyOf={({ name }) => name}
        columns={[
          { label: words.flow, cell: ({ name }) => <a href={link("flows", name)}>{name}</a> },
          { label: words.description, class: "note quiet", cell: ({ spec }) => spec.description },
          { label: t.steps, class: "number", cell: ({ spec }) => formatCount(Object.keys(spec.steps).length) },
          runsThatAre("running"),
          runsThatAre("broken"),
          {
            label: words.lastRun,
            class: "last-run",
            cell: ({ status: { lastRun } }) =>
              lastRun ? (
                <a href={runLink(lastRun)}>
                  <StateBadge state={lastRun.state} /> <RelativeTime at={lastRun.createdAt} />
                </a>
              ) : (
                <span class="quiet">{words.never}</span>
              ),
          },
        ]}
        actions={useMay("operate") && (({ name }) => <StartButton flow={name} inRow />)}
      />
    </div>
  );
}
