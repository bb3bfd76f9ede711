import type { VNode } from "preact";
import { HistoryCharts, SpanChoice } from "../../charts/history.tsx";
import { NewLink } from "../../definitions/new-link.tsx";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { Heading } from "../../parts/heading.tsx";
import { NEW, type Route } from "../../shell/route.ts";
import { NewQueuePage, QueuePage } from "./queue-page.tsx";
import { QueueTable } from "./queue-table.tsx";
import { t } from "./texts.ts";

function QueueList(): VNode {
  const queues = useLive(sources.queues);
  return (
    <>
      <Heading title={words.queues}>
        <div class="buttons">
          <SpanChoice />
          <NewLink home={["queues"]} label={t.create} />
        </div>
      </Heading>
      <div class="card">
        <QueueTable
          of={queues}
          more={[{ label: words.activity, class: "wide-only quiet", cell: ({ spec }) => String(spec.activity ?? "") }]}
        />
      </div>
      <HistoryCharts />
    </>
  );
}

export default function Queues({ path: [name, tab] }: Route): VNode {
  if (!name) return <QueueList />;
  return name === NEW ? <NewQueuePage /> : <QueuePage name={name} tab={tab} />;
}
