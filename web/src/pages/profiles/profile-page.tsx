import type { VNode } from "preact";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Heading, listOf } from "../../parts/heading.tsx";
import { JobTable } from "../../parts/job-table.tsx";
import { lazy } from "../../parts/lazy.tsx";
import { StateTotals } from "../../parts/state-totals.tsx";
import { Tabs } from "../../parts/tabs.tsx";
import { useMay } from "../../shell/me.ts";
import { link, NEW, type Route } from "../../shell/route.ts";
import { Backups } from "./backups/backups.tsx";
import { DataRoute } from "./data-route.tsx";
import { brokenLink, CONVERT, oneProfile, type Profile } from "./profile.ts";
import { Receiving } from "./receiving.tsx";
import { t } from "./texts.ts";

const ProfileEditor = lazy(() => import("./editor/profile-editor.tsx"));

export function NewProfilePage(): VNode {
  return (
    <>
      <Heading title={t.create} within={listOf("profiles")} />
      <ProfileEditor name={NEW} />
    </>
  );
}

function Overview({ profile }: { profile: Profile }): VNode {
  const { name, spec, status } = profile;
  const operates = useMay("operate");
  const counts = useLive(sources.jobCounts({ profile: name })).value?.counts;
  const jobs = useLive(sources.jobs({ profile: name, activity: CONVERT, limit: 10 }));
  return (
    <>
      <div class="spread">
        <DataRoute spec={spec} />
        <p class="quiet">{spec.description}</p>
      </div>
      {status.broken > 0 && (
        <p class="notice broken">
          <strong>{t.broken(status.broken)}</strong> <a href={brokenLink(name, operates)}>{t.showThem}</a>
        </p>
      )}
      <StateTotals counts={counts} filter={{ profile: name }} />
      <Receiving profile={profile} />
      <Card title={t.newest} aside={<a href={link("jobs", { profile: name })}>{words.seeAll}</a>}>
        <JobTable of={jobs} empty={t.noJobs} />
      </Card>
    </>
  );
}

export function ProfilePage({ name, tab, query }: { name: string; tab?: string } & Pick<Route, "query">): VNode {
  const loaded = useLive(oneProfile(name));
  const others = useMay("operate") ? (["backups", "definition"] as const) : (["definition"] as const);
  const current = others.find((other) => other === tab);
  return (
    <>
      <Heading title={name} within={listOf("profiles")} />
      <Tabs
        label={name}
        tabs={[
          { label: words.overview, href: link("profiles", name), current: !current },
          ...others.map((other) => ({
            label: words[other],
            href: link("profiles", name, other),
            current: other === current,
          })),
        ]}
      />
      {current === "definition" && <ProfileEditor name={name} />}
      {current === "backups" && <Backups profile={name} query={query} />}
      {!current && <LoadStatus of={loaded} />}
      {!current && loaded.value && <Overview profile={loaded.value} />}
    </>
  );
}
