import type { QueueView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { HistoryCharts, SpanChoice } from "../../charts/history.tsx";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { LoadStatus } from "../../parts/failure.tsx";
import { Heading, listOf } from "../../parts/heading.tsx";
import { lazy } from "../../parts/lazy.tsx";
import { StateTotals } from "../../parts/state-totals.tsx";
import { Tabs } from "../../parts/tabs.tsx";
import { useMay } from "../../shell/me.ts";
import { link, NEW } from "../../shell/route.ts";
import { ErrorGroups } from "./error-groups.tsx";
import { PausedBadge, PauseSwitch } from "./queue-table.tsx";
import { t } from "./texts.ts";

const QueueEditor = lazy(() => import("./queue-editor.tsx"));

export function NewQueuePage(): VNode {
  return (
    <>
      <Heading title={t.create} within={listOf("queues")} />
      <QueueEditor name={NEW} />
    </>
  );
}

export function QueuePage({ name, tab }: { name: string; tab?: string }): VNode {
  const operates = useMay("operate");
  const loaded = useLive({ ...sources.definition<QueueView>("queue", name), changedBy: () => true });
  const queue = loaded.value;
  const editing = tab === "definition";
  return (
    <>
      <Heading title={name} within={listOf("queues")}>
        {queue && <PausedBadge queue={queue} />}
        <div class="buttons">
          {!editing && <SpanChoice />}
          {queue && operates && <PauseSwitch queue={queue} />}
        </div>
      </Heading>
      <Tabs
        label={name}
        tabs={[
          { label: words.overview, href: link("queues", name), current: !editing },
          { label: words.definition, href: link("queues", name, "definition"), current: editing },
        ]}
      />
      {editing ? <QueueEditor name={name} /> : <LoadStatus of={loaded} />}
      {queue && !editing && (
        <>
          <StateTotals counts={queue.status.counts} filter={{ queue: name }} />
          <HistoryCharts queue={name} />
          {operates && <ErrorGroups queue={name} broken={queue.status.counts.broken} />}
        </>
      )}
    </>
  );
}
