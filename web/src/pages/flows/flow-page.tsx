import type { FlowView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { words } from "../../i18n/words.ts";
import { NOTHING, unlessGone, useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Heading, listOf } from "../../parts/heading.tsx";
import { lazy } from "../../parts/lazy.tsx";
import { Tabs } from "../../parts/tabs.tsx";
import { useMay } from "../../shell/me.ts";
import { link, NEW, type Route } from "../../shell/route.ts";
import { boxesOf } from "./graph/boxes.ts";
import { Graph } from "./graph/graph.tsx";
import { Runs, runLink } from "./runs.tsx";
import * as sources from "./sources.ts";
import { StartButton } from "./start-button.tsx";
import { t } from "./texts.ts";

const FlowEditor = lazy(() => import("./editor/flow-editor.tsx"));

export function NewFlowPage(): VNode {
  return (
    <>
      <Heading title={t.create} within={listOf("flows")} />
      <FlowEditor name={NEW} />
    </>
  );
}

/** With the states of its last run, if that is of this version. */
function Steps({ flow: { name, version, spec, status } }: { flow: FlowView }): VNode {
  const last = status.lastRun?.version === version ? status.lastRun : undefined;
  const run = useLive(last ? sources.run(last.id) : NOTHING).value;
  return (
    <Card title={t.steps} aside={last && <a href={runLink(last)}>{`${words.lastRun} #${last.id}`}</a>}>
      <Graph
        boxes={run ? Object.values(run.steps) : boxesOf(spec.steps)}
        hrefOf={(step) => (last ? runLink(last, step) : link("flows", name, "definition", { step }))}
      />
    </Card>
  );
}

export function FlowPage({ name, tab, query }: { name: string; tab?: string } & Pick<Route, "query">): VNode {
  const operates = useMay("operate");
  const loaded = useLive(sources.flow(name));
  const flow = unlessGone(loaded);
  const editing = tab === "definition";
  return (
    <>
      <Heading title={name} within={listOf("flows")}>
        <span class="quiet">{flow?.spec.description}</span>
        <div class="buttons">{flow && operates && <StartButton flow={name} />}</div>
      </Heading>
      <Tabs
        label={name}
        tabs={[
          { label: words.overview, href: link("flows", name), current: !editing },
          { label: words.definition, href: link("flows", name, "definition"), current: editing },
        ]}
      />
      {editing ? <FlowEditor name={name} /> : <LoadStatus of={loaded} />}
      {flow && !editing && (
        <>
          <Steps flow={flow} />
          <Runs home={name} query={query} />
        </>
      )}
    </>
  );
}
