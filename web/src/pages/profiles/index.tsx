import type { VNode } from "preact";
import { NewLink } from "../../definitions/new-link.tsx";
import { formatCount } from "../../i18n/format.ts";
import { words } from "../../i18n/words.ts";
import { useLive } from "../../live/use-live.ts";
import { Heading } from "../../parts/heading.tsx";
import { StateBadge } from "../../parts/state-badge.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { Tabs } from "../../parts/tabs.tsx";
import { TimeOrDash } from "../../parts/time.tsx";
import { useMay } from "../../shell/me.ts";
import { BACKUPS, link, NEW, type Route } from "../../shell/route.ts";
import { Backups, Reindex } from "./backups/backups.tsx";
import { QuickSearch } from "./backups/filters.tsx";
import { DataRoute } from "./data-route.tsx";
import { allProfiles, brokenLink } from "./profile.ts";
import { NewProfilePage, ProfilePage } from "./profile-page.tsx";
import { t } from "./texts.ts";
import "./profiles.css";

function ProfileTable(): VNode {
  const operates = useMay("operate");
  return (
    <div class="card">
      <LiveTable
        of={useLive(allProfiles)}
        empty={t.none}
        keyOf={({ name }) => name}
        columns={[
          {
            label: words.profile,
            cell: ({ name, spec }) => (
              <>
                <a href={link("profiles", name)}>{name}</a>
                <p class="quiet">{spec.description?.slice(0, 200)}</p>
              </>
            ),
          },
          { label: t.route, class: "note", cell: ({ spec }) => <DataRoute spec={spec} /> },
          {
            label: t.lastJob,
            class: "corner",
            cell: ({ status: { lastJob } }) =>
              lastJob && (
                <a href={link("jobs", lastJob.id)}>
                  <StateBadge state={lastJob.state} />
                </a>
              ),
          },
          { label: t.received, class: "number", cell: ({ status }) => <TimeOrDash at={status.lastJob?.createdAt} /> },
          {
            label: t.toRestart,
            class: "number",
            cell: ({ name, status: { broken } }) =>
              broken > 0 ? (
                <a class="badge broken" href={brokenLink(name, operates)}>
                  {formatCount(broken)}
                </a>
              ) : (
                <span class="quiet">0</span>
              ),
          },
        ]}
      />
    </div>
  );
}

export default function Profiles({ path: [name, tab], query }: Route): VNode {
  const operates = useMay("operate");
  const searching = name === BACKUPS && operates;
  if (name === NEW) return <NewProfilePage />;
  if (name && !searching) return <ProfilePage name={name} tab={tab} query={query} />;
  return (
    <>
      <Heading title={words.profiles}>
        <div class="buttons">
          {searching ? <Reindex /> : operates && <QuickSearch />}
          <NewLink home={["profiles"]} label={t.create} />
        </div>
      </Heading>
      {operates && (
        <Tabs
          label={words.profiles}
          tabs={[
            { label: words.overview, href: link("profiles"), current: !searching },
            { label: words.backups, href: link("backups"), current: searching },
          ]}
        />
      )}
      {searching ? <Backups query={query} /> : <ProfileTable />}
    </>
  );
}
