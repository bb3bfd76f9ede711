import type { JobView } from "@millrace/sdk/api";
import type { ComponentChildren, VNode } from "preact";
import { formatDuration } from "../../i18n/format.ts";
import { words } from "../../i18n/words.ts";
import { Card } from "../../parts/card.tsx";
import { Facts } from "../../parts/facts.tsx";
import { Instant } from "../../parts/time.tsx";
import { useMay } from "../../shell/me.ts";
import { link } from "../../shell/route.ts";
import { t } from "./texts.ts";

const instant = (at: string | null): ComponentChildren => at && <Instant at={at} />;

export function Details({ job }: { job: JobView }): VNode {
  const watches = useMay("watch");
  const named = (page: string, name?: string): ComponentChildren =>
    name && watches ? <a href={link(page, name)}>{name}</a> : name;
  const { rule, flow, step, profile, service } = job.origin;
  // A run has the id of its own job.
  const run = job.activity === "system.flow" ? job.id : job.origin.run;
  const runHref = flow && run && watches ? link("flows", flow, "runs", run) : link("jobs", { run });
  return (
    <Card title={words.details}>
      <Facts
        of={[
          [words.activity, <a href={link("jobs", { activity: job.activity })}>{job.activity}</a>],
          [words.queue, named("queues", job.queue)],
          [words.rule, named("rules", rule)],
          [words.flow, named("flows", flow)],
          [words.run, run && <a href={runHref}>{run}</a>],
          [t.step, step],
          [words.profile, named("profiles", profile)],
          [words.service, named("services", service)],
          [t.enqueuedBy, job.parentId && <a href={link("jobs", job.parentId)}>{t.job(job.parentId)}</a>],
          [words.context, job.context],
          [words.priority, job.priority],
          [t.lockKey, job.lockKey],
          [words.node, job.node],
          [words.created, instant(job.createdAt)],
          [t.due, job.runAt !== job.createdAt && instant(job.runAt)],
          [t.deadline, instant(job.deadline)],
          [t.throttled, job.throttledMs > 0 && formatDuration(job.throttledMs)],
          [t.started, instant(job.startedAt)],
          [t.ended, instant(job.endedAt)],
        ]}
      />
    </Card>
  );
}
