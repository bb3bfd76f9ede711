import type { JobState, QueueView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { CYCLES, JOB_STATES } from "../../api/job-states.ts";
import { HistoryCharts, SpanChoice } from "../../charts/history.tsx";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { Heading } from "../../parts/heading.tsx";
import { JobTable } from "../../parts/job-table.tsx";
import { StateTotals } from "../../parts/state-totals.tsx";
import { useMay } from "../../shell/me.ts";
import { link, type Route } from "../../shell/route.ts";
import { QueueTable } from "../queues/queue-table.tsx";
import { AlertBell } from "./alert-bell.tsx";
import { Attention } from "./attention.tsx";
import { FirstJob } from "./first-job.tsx";
import { Nodes } from "./nodes.tsx";
import { t } from "./texts.ts";
import { Throttle } from "./throttle.tsx";
import "./start.css";

function totalsOf(queues: QueueView[]): Record<JobState, number> {
  const counted = queues.filter(({ name }) => name !== CYCLES);
  const total = (state: JobState): number => counted.reduce((sum, { status }) => sum + status.counts[state], 0);
  return Object.fromEntries(JOB_STATES.map((state) => [state, total(state)])) as Record<JobState, number>;
}

function NewestJobs(): VNode {
  const jobs = useLive(sources.jobs({ exceptQueue: CYCLES, limit: 8 }));
  return (
    <Card title={t.newest} aside={<a href={link("jobs")}>{words.seeAll}</a>}>
      <JobTable of={jobs} empty={words.none} />
    </Card>
  );
}

/** The product's own housekeeping does not count as use. */
function isUnused({ name, status }: QueueView): boolean {
  return name === CYCLES || JOB_STATES.every((state) => status.counts[state] === 0);
}

export default function StartPage({ query }: Route): VNode {
  const queues = useLive(sources.queues);
  const administers = useMay("administer");
  const unused = queues.value?.every(isUnused);
  return (
    <>
      <Heading title={words.start}>
        <div class="buttons">
          <Throttle />
          <AlertBell />
          <SpanChoice />
        </div>
      </Heading>
      <Attention />
      {unused && administers ? <FirstJob /> : <StateTotals counts={queues.value && totalsOf(queues.value)} />}
      <HistoryCharts />
      <div class="split capacity">
        <Card title={words.queues}>
          <QueueTable of={queues} />
        </Card>
        <Nodes sought={query.node} />
      </div>
      {unused === false && <NewestJobs />}
    </>
  );
}
