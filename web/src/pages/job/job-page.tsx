import type { JobView, ProfileJobView, Why } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Api } from "../../api/client.ts";
import { hasEnded } from "../../api/job-states.ts";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { unlessGone, useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Heading, listOf } from "../../parts/heading.tsx";
import { JsonText } from "../../parts/json-text.tsx";
import { lazy } from "../../parts/lazy.tsx";
import { Log } from "../../parts/log.tsx";
import { Prose } from "../../parts/prose.tsx";
import { Scrolling } from "../../parts/scrolling.tsx";
import { StateBadge } from "../../parts/state-badge.tsx";
import { useMay } from "../../shell/me.ts";
import { link } from "../../shell/route.ts";
import { CONVERT } from "../profiles/profile.ts";
import { Actions } from "./actions.tsx";
import { Attempts } from "./attempts.tsx";
import { Details } from "./details.tsx";
import { Progress } from "./progress.tsx";
import { REASONS, t } from "./texts.ts";
import "./job.css";

const Conversion = lazy(() => import("../profiles/job/conversion.tsx"));

/** A profile's job comes with the state of its conversion. */
type Job = JobView & { conversion?: ProfileJobView };

const MENDED_AT_THE_QUEUE: Why["reason"][] = ["queue-paused", "rate-limited", "concurrency", "backlog"];

function WhyItWaits({ job }: { job: JobView }): VNode | null {
  const why = useLive(sources.why(job.id));
  const watches = useMay("watch");
  if (!why.value) return why.error ? <LoadStatus of={why} /> : null;
  const { reason, message, holder } = why.value;
  return (
    <section class={`notice ${job.state}`} aria-label={t.why}>
      <strong>{[t.why, REASONS[reason]].filter(Boolean).join(": ")}</strong>
      <p>
        <Prose text={message} /> {holder && <a href={link("jobs", holder)}>{t.openJob(holder)}</a>}
        {watches && MENDED_AT_THE_QUEUE.includes(reason) && (
          <a href={link("queues", job.queue)}>{t.openQueue(job.queue)}</a>
        )}
      </p>
    </section>
  );
}

function Values({ job }: { job: JobView }): VNode {
  return (
    <div class="values">
      <Card title={words.input}>
        <JsonText value={job.input} />
      </Card>
      {job.state === "succeeded" && (
        <Card title={words.output}>
          <JsonText value={job.output} />
        </Card>
      )}
    </div>
  );
}

function Body({ job }: { job: Job }): VNode {
  return (
    <>
      {!hasEnded(job.state) && job.state !== "running" && <WhyItWaits job={job} />}
      {job.error && (
        <section class="notice broken" aria-label={words.lastError}>
          <strong>{words.lastError}</strong>
          <Scrolling class="last-error">
            <pre>{job.error.message}</pre>
          </Scrolling>
        </section>
      )}
      <div class="split">
        <div class="stack">
          {job.conversion ? (
            <Conversion job={job} conversion={job.conversion} />
          ) : (
            job.progress != null && <Progress value={job.progress} />
          )}
          {job.withheld ? <p class="card empty">{t.withheld}</p> : !job.conversion && <Values job={job} />}
          <Attempts job={job} />
          {!job.withheld && (
            <Log
              path={`${sources.jobPath(job.id)}/logs`}
              changedBy={sources.mayConcern(job.id)}
              growing={job.state === "running"}
              empty={t.noLog}
              sectionOf={({ attempt }) => t.attempt(attempt)}
            />
          )}
        </div>
        <div class="stack">
          <Details job={job} />
        </div>
      </div>
    </>
  );
}

async function loadJob(api: Api, id: string): Promise<Job> {
  const job = await sources.job(id).load(api);
  return job.activity === CONVERT ? { ...job, conversion: await api.get(`${sources.jobPath(id)}/profile`) } : job;
}

export default function JobPage({ id }: { id: string }): VNode {
  const operates = useMay("operate");
  const [running, setRunning] = useState(false);
  const loaded = useLive({ ...sources.job(id), load: (api) => loadJob(api, id), restless: running });
  const job = unlessGone(loaded);
  useEffect(() => setRunning(job?.state === "running"), [job?.state]);
  return (
    <>
      <Heading title={t.job(id)} within={listOf("jobs")}>
        {job && (
          <>
            <span class="quiet">{job.conversion?.profile ?? job.activity}</span>
            <StateBadge state={job.state} />
            {operates && <Actions job={job} conversion={job.conversion} />}
          </>
        )}
      </Heading>
      <LoadStatus of={loaded} />
      {job && <Body job={job} />}
    </>
  );
}
