import type { JobView } from "@millrace/sdk/api";
import { type ComponentChildren, Fragment, type VNode } from "preact";
import { Card } from "../../parts/card.tsx";
import { formatInstant } from "../../parts/format.ts";
import { links } from "../../shell/route.ts";

export function Facts({ job }: { job: JobView }): VNode {
  const facts: Record<string, ComponentChildren> = {
    Activity: <a href={links.jobs({ activity: job.activity })}>{job.activity}</a>,
    Queue: <a href={links.jobs({ queue: job.queue })}>{job.queue}</a>,
    Context: job.context,
    Priority: job.priority,
    "Lock key": job.lockKey,
    "Enqueued by": job.parentId && <a href={links.job(job.parentId)}>Job {job.parentId}</a>,
    Node: job.node,
    Created: formatInstant(job.createdAt),
    Due: job.runAt === job.createdAt ? null : formatInstant(job.runAt),
    Started: job.startedAt && formatInstant(job.startedAt),
    Ended: job.endedAt && formatInstant(job.endedAt),
  };
  return (
    <Card title="Details">
      <dl class="facts padded">
        {Object.entries(facts).map(
          ([name, value]) =>
            value !== null && (
              <Fragment key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </Fragment>
            ),
        )}
      </dl>
    </Card>
  );
}
