import type { QueueView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { JOB_STATES, STATE_LABELS } from "../../api/job-states.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { formatCount } from "../../parts/format.ts";
import { Heading } from "../../parts/heading.tsx";
import { JobTable } from "../../parts/job-table.tsx";
import { useMay } from "../../shell/me.ts";
import { links } from "../../shell/route.ts";
import { FailedPlugins } from "./failed-plugins.tsx";
import { FirstJob } from "./first-job.tsx";
import { Nodes } from "./nodes.tsx";
import { Queues } from "./queues.tsx";
import "./overview.css";

function Totals({ queues }: { queues?: QueueView[] }): VNode {
  return (
    <section class="totals" aria-label="Jobs by state">
      {JOB_STATES.map((state) => {
        const total = queues?.reduce((sum, queue) => sum + queue.status.counts[state], 0);
        return (
          <a key={state} class={`card ${state} ${total ? "some" : ""}`} href={links.jobs({ state })}>
            <span>{STATE_LABELS[state]}</span> <strong>{total === undefined ? "–" : formatCount(total)}</strong>
          </a>
        );
      })}
    </section>
  );
}

function NewestJobs(): VNode {
  const jobs = useLive(sources.jobs({ limit: 8 }));
  return (
    <Card title="Newest jobs" aside={<a href={links.jobs()}>All jobs</a>}>
      <LoadStatus of={jobs} />
      {jobs.value && <JobTable jobs={jobs.value.items} />}
    </Card>
  );
}

/** The product's own housekeeping does not count as use. */
function isUnused({ name, status }: QueueView): boolean {
  return name === "system" || JOB_STATES.every((state) => status.counts[state] === 0);
}

export function OverviewPage(): VNode {
  const queues = useLive(sources.queues);
  const administers = useMay("administer");
  const unused = queues.value?.every(isUnused);
  return (
    <>
      <Heading title="Overview" />
      <FailedPlugins />
      {unused && administers ? <FirstJob /> : <Totals queues={queues.value} />}
      <div class="capacity">
        <Queues queues={queues} />
        <Nodes />
      </div>
      {unused === false && <NewestJobs />}
    </>
  );
}
