import type { VNode } from "preact";
import { NewLink } from "../../definitions/new-link.tsx";
import { words } from "../../i18n/words.ts";
import { Heading } from "../../parts/heading.tsx";
import { Tabs } from "../../parts/tabs.tsx";
import { link, NEW, type Route } from "../../shell/route.ts";
import { Batches } from "./batches.tsx";
import { FlowPage, NewFlowPage } from "./flow-page.tsx";
import { FlowTable } from "./flow-table.tsx";
import { RunPage } from "./run-page.tsx";
import { BATCHES, RUNS, Runs } from "./runs.tsx";
import { t } from "./texts.ts";
import "./flows.css";

function Lists({ list, query }: { list?: string } & Pick<Route, "query">): VNode {
  return (
    <>
      <Heading title={words.flows}>
        <NewLink home={["flows"]} label={t.create} />
      </Heading>
      <Tabs
        label={words.flows}
        tabs={[
          { label: words.flows, href: link("flows"), current: !list },
          { label: t.runs, href: link("flows", RUNS), current: list === RUNS },
          { label: t.batches, href: link("flows", BATCHES), current: list === BATCHES },
        ]}
      />
      {!list && <FlowTable />}
      {list === RUNS && <Runs home={RUNS} query={query} />}
      {list === BATCHES && <Batches query={query} />}
    </>
  );
}

export default function Flows({ path: [name, tab, id], query }: Route): VNode {
  if (!name || name === RUNS || name === BATCHES) return <Lists list={name} query={query} />;
  if (name === NEW) return <NewFlowPage />;
  if (tab === "runs" && id) return <RunPage key={id} flow={name} id={id} step={query.step} />;
  return <FlowPage name={name} tab={tab} query={query} />;
}
