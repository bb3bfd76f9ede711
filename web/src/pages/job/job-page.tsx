import type { JobView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Refusal } from "../../api/client.ts";
import { hasEnded } from "../../api/job-states.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Heading } from "../../parts/heading.tsx";
import { JsonText } from "../../parts/json-text.tsx";
import { StateBadge } from "../../parts/state-badge.tsx";
import { useMay } from "../../shell/me.ts";
import { links } from "../../shell/route.ts";
import { Actions } from "./actions.tsx";
import { Attempts } from "./attempts.tsx";
import { Facts } from "./facts.tsx";
import { Log } from "./log.tsx";
import { Progress } from "./progress.tsx";
import "./job.css";

function WhyItWaits({ job }: { job: JobView }): VNode | null {
  const why = useLive(sources.why(job.id));
  if (!why.value) return why.error ? <LoadStatus of={why} /> : null;
  return (
    <section class={`notice ${job.state}`} aria-label="Why it waits">
      <strong>Why it waits</strong>
      <p>
        {why.value.message} {why.value.holder && <a href={links.job(why.value.holder)}>Open job {why.value.holder}</a>}
      </p>
    </section>
  );
}

function Details({ job }: { job: JobView }): VNode {
  return (
    <>
      {!hasEnded(job.state) && job.state !== "running" && <WhyItWaits job={job} />}
      {job.error && (
        <section class="notice broken" aria-label="Last error">
          <strong>Last error</strong>
          <pre>{job.error.message}</pre>
        </section>
      )}
      <div class="job">
        {job.withheld ? (
          <div>
            <p class="card empty">A viewer is not shown a job's input, output, log or errors.</p>
          </div>
        ) : (
          <div>
            {job.progress != null && <Progress value={job.progress} />}
            <Card title="Input">
              <JsonText value={job.input} />
            </Card>
            {job.state === "succeeded" && (
              <Card title="Output">
                <JsonText value={job.output} />
              </Card>
            )}
            <Log job={job} />
          </div>
        )}
        <div>
          <Facts job={job} />
          <Attempts job={job} />
        </div>
      </div>
    </>
  );
}

export function JobPage({ id }: { id: string }): VNode {
  const operates = useMay("operate");
  const [running, setRunning] = useState(false);
  const loaded = useLive({ ...sources.job(id), restless: running });
  const gone = loaded.error instanceof Refusal && loaded.error.problem.status === 404;
  const job = gone ? undefined : loaded.value;
  useEffect(() => setRunning(job?.state === "running"), [job?.state]);
  return (
    <>
      <Heading title={`Job ${id}`}>
        {job && (
          <>
            <StateBadge state={job.state} />
            {operates && <Actions job={job} />}
          </>
        )}
      </Heading>
      <LoadStatus of={loaded} />
      {job && <Details job={job} />}
    </>
  );
}
