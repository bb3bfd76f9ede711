import type { VNode } from "preact";
import { pathOf, refusedWith } from "../../api/client.ts";
import { formatDate } from "../../i18n/format.ts";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Heading, listOf } from "../../parts/heading.tsx";
import { JobLink } from "../../parts/job-link.tsx";
import { lazy } from "../../parts/lazy.tsx";
import { Log } from "../../parts/log.tsx";
import { StateBadge } from "../../parts/state-badge.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { Tabs } from "../../parts/tabs.tsx";
import { Elapsed, RelativeTime } from "../../parts/time.tsx";
import { useMay } from "../../shell/me.ts";
import { link } from "../../shell/route.ts";
import { ServiceActions } from "./actions.tsx";
import { Details } from "./details.tsx";
import { allServices, descriptionOf, isGroup, oneService, type Service, titleOf } from "./service.ts";
import { Notices, ServiceBadge } from "./standing.tsx";
import { labels, t } from "./texts.ts";
import { TreeTable } from "./tree-table.tsx";
import { WeekChart } from "./week-grid.tsx";

const ServiceEditor = lazy(() => import("./service-editor.tsx"));

export function NewServicePage(): VNode {
  return (
    <>
      <Heading title={t.create} within={listOf("services")} />
      <ServiceEditor />
    </>
  );
}

function Children({ sid }: { sid: string }): VNode {
  return (
    <Card title={t.children}>
      <TreeTable of={useLive(allServices)} below={sid} />
    </Card>
  );
}

function Cycles({ sid }: { sid: string }): VNode {
  return (
    <Card title={t.cycles} aside={<a href={link("jobs", { service: sid })}>{words.seeAll}</a>}>
      <LiveTable
        of={useLive(sources.jobs({ service: sid, queue: "system", limit: 5 }))}
        empty={t.noCycles}
        keyOf={({ id }) => id}
        columns={[
          { label: words.job, cell: ({ id }) => <JobLink id={id} /> },
          { label: words.state, class: "corner", cell: ({ state }) => <StateBadge state={state} /> },
          { label: words.node, cell: ({ node }) => node },
          {
            label: words.duration,
            class: "number",
            cell: (job) => <Elapsed span={job} running={job.state === "running"} />,
          },
          { label: words.created, class: "number", cell: ({ createdAt }) => <RelativeTime at={createdAt} /> },
        ]}
      />
    </Card>
  );
}

function Overview({ service }: { service: Service }): VNode {
  const { name, spec, status } = service;
  const operates = useMay("operate");
  const description = descriptionOf(service);
  const children = status.children > 0 && <Children sid={name} />;
  return (
    <>
      {description && <p class="quiet">{description}</p>}
      <Notices service={service} />
      {children}
      {isGroup(service) ? (
        <Details service={service} />
      ) : (
        <div class="split service">
          <div class="stack">
            {status.text && (
              <Card title={t.doing}>
                <p class="padded">{status.text}</p>
              </Card>
            )}
            {operates && (
              <Log
                path={pathOf("/services", name, "logs")}
                changedBy={sources.changed("services")}
                growing={status.job !== null}
                empty={t.noLog}
                sectionOf={({ at }) => formatDate(at)}
              />
            )}
            <Cycles sid={name} />
          </div>
          <div class="stack">
            <Details service={service} />
            {spec.window !== undefined && (
              <Card title={labels.window} aside={<span class="quiet">{spec.timeZone}</span>}>
                <div class="padded">
                  <WeekChart window={spec.window} />
                </div>
              </Card>
            )}
          </div>
        </div>
      )}
    </>
  );
}

export function ServicePage({ sid, tab }: { sid: string; tab?: string }): VNode {
  const operates = useMay("operate");
  const loaded = useLive({ ...oneService(sid), restless: tab === undefined });
  const service = loaded.value;
  const editable = service?.status.actions.includes("edit");
  const editing = tab === "definition" && editable;
  return (
    <>
      <Heading title={service ? titleOf(service) : sid} within={listOf("services")}>
        {service && <ServiceBadge service={service} />}
        <div class="buttons">{service && operates && <ServiceActions service={service} />}</div>
      </Heading>
      {editable && (
        <Tabs
          label={sid}
          tabs={[
            { label: words.overview, href: link("services", sid), current: !editing },
            { label: words.definition, href: link("services", sid, "definition"), current: Boolean(editing) },
          ]}
        />
      )}
      {editing ? <ServiceEditor service={service} /> : <LoadStatus of={loaded} />}
      {service && !editing && !refusedWith(loaded.error, 404) && <Overview service={service} />}
    </>
  );
}
