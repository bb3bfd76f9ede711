import type { PartCounts, RunView, StepView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatCount } from "../../i18n/format.ts";
import { words } from "../../i18n/words.ts";
import { NOTHING, useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { Segments } from "../../parts/tabs.tsx";
import { canDraw, Graph } from "./graph/graph.tsx";
import { PartCard } from "./part-card.tsx";
import { nameOf, PartTable } from "./part-table.tsx";
import { runLink } from "./runs.tsx";
import * as sources from "./sources.ts";
import { t } from "./texts.ts";

/** As many as the node gives in one page. */
const MOST_AT_HAND = 1000;

interface Props {
  run: RunView;
  title: string;
  /** The job of the forEach or the sub-flow. The run's own steps have none. */
  of?: string;
  /** All of them, if they are at hand. */
  steps?: StepView[];
  counts: PartCounts;
  /** The way down to this level, and on from it. */
  above: string[];
  chosen: string[];
  aside?: VNode;
}

/** With no choice made, the one that an operator would look for. */
const mostTelling = (steps: StepView[]): StepView | undefined =>
  steps.find(({ state }) => state === "broken") ??
  steps.find(({ state }) => state === "running") ??
  steps.findLast(({ jobId }) => jobId !== null) ??
  steps[0];

/** The steps of a run or of a sub-flow, or the items of a forEach; and below them the chosen one, with its own. */
export function Level({ run, title, of, steps, counts, above, chosen: [name, ...deeper], aside }: Props): VNode {
  const [view, setView] = useState<"graph" | "list">("graph");
  const drawable = steps !== undefined && canDraw(steps);
  const hrefOf = (part: string): string => runLink(run, [...above, part].join("/"));
  function rowHref(row: sources.Part): string | undefined {
    if ("index" in row) return hrefOf(String(row.index));
    return steps && hrefOf(row.name);
  }
  // An item is fetched by its index.
  const fetched = useLive(
    !steps && name && /^\d+$/.test(name) ? sources.parts(run.id, { of, cursor: name, limit: 1 }) : NOTHING,
  ).value?.items[0];
  const part = steps ? (steps.find((step) => step.name === name) ?? mostTelling(steps)) : fetched;
  const key = part && (steps ? nameOf(part) : (name as string));

  const below = part && key && (
    <div class="stack">
      <PartCard key={key} part={part} withheld={run.withheld} sought={key === name && deeper.length === 0} />
      {part.counts && part.jobId && (
        <Within
          key={part.jobId}
          run={run}
          part={part}
          of={part.jobId}
          counts={part.counts}
          above={[...above, key]}
          chosen={deeper}
        />
      )}
    </div>
  );
  return (
    <>
      <Card
        title={title}
        aside={
          <div class="buttons">
            <span class="quiet">{t.done(words.partOf(formatCount(counts.succeeded), formatCount(counts.total)))}</span>
            {drawable && (
              <Segments label={words.view} choices={{ graph: t.graph, list: t.list }} value={view} onChoice={setView} />
            )}
          </div>
        }
      >
        {drawable && view === "graph" ? (
          <Graph boxes={steps} current={key} hrefOf={hrefOf} />
        ) : (
          <PartTable run={run.id} of={of} counts={counts} hrefOf={rowHref} />
        )}
      </Card>
      {aside ? (
        <div class="split">
          {below}
          {aside}
        </div>
      ) : (
        below
      )}
    </>
  );
}

function Within({ part, ...level }: Omit<Props, "title"> & { part: sources.Part }): VNode | null {
  const hasItems = "forEach" in part && part.forEach;
  const whole = !hasItems && level.counts.total <= MOST_AT_HAND;
  const steps = useLive(whole ? sources.parts(level.run.id, { of: level.of, limit: MOST_AT_HAND }) : NOTHING).value
    ?.items as StepView[] | undefined;
  if (whole && !steps) return null;
  return <Level {...level} title={hasItems ? t.itemsOf(nameOf(part)) : t.stepsOf(part.flow ?? "")} steps={steps} />;
}
