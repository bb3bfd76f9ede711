import type { Me } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Api } from "../api/client.ts";
import { ConnectionContext, useEventStream } from "../live/connection.ts";
import { AccountPage } from "../pages/account/account-page.tsx";
import { JobPage } from "../pages/job/job-page.tsx";
import { JobsPage } from "../pages/jobs/jobs-page.tsx";
import { OverviewPage } from "../pages/overview/overview-page.tsx";
import { Failure } from "../parts/failure.tsx";
import { formatClock } from "../parts/format.ts";
import { Heading } from "../parts/heading.tsx";
import { AdminSection } from "./admin.tsx";
import logo from "./logo.svg";
import { type Ability, may, useMe } from "./me.ts";
import { links, type Route, useRoute } from "./route.ts";

const NAVIGATION: { label: string; href: string; pages: Route["page"][]; needs?: Ability }[] = [
  { label: "Overview", href: links.overview, pages: ["overview"], needs: "watch" },
  { label: "Jobs", href: links.jobs(), pages: ["jobs", "job"] },
  { label: "Admin", href: links.admin(), pages: ["admin"], needs: "administer" },
];

const LIVENESS = {
  connecting: { label: "Connecting", tone: "cancelled" },
  live: { label: "Live", tone: "succeeded" },
  stale: { label: "Stale", tone: "queued" },
};

function pageOf(route: Route, me: Me): VNode {
  switch (route.page) {
    case "overview":
      return may(me, "watch") ? <OverviewPage /> : <JobsPage query={{}} />;
    case "jobs":
      return <JobsPage query={route.query} />;
    case "job":
      return <JobPage key={route.id} id={route.id} />;
    case "admin":
      if (!may(me, "administer")) return <Heading title="This page is for admins" />;
      return <AdminSection name={route.name} query={route.query} />;
    case "account":
      return <AccountPage />;
    case "unknown":
      return <Heading title="There is no page at this address" />;
  }
}

/** What surrounds every page of a signed-in user. */
export function Frame({ api, onSignOut }: { api: Api; onSignOut(): Promise<void> }): VNode {
  const me = useMe();
  const { connection, liveness } = useEventStream(api, may(me, "watch"));
  const [signOutError, setSignOutError] = useState<Error>();
  const route = useRoute();
  return (
    <ConnectionContext.Provider value={connection}>
      <header class="top">
        <span class="brand">
          <img src={logo} alt="" width="26" height="26" />
          <span>Millrace</span>
        </span>
        <nav>
          {NAVIGATION.filter(({ needs }) => !needs || may(me, needs)).map(({ label, href, pages }) => (
            <a key={href} href={href} aria-current={pages.includes(route.page) ? "page" : undefined}>
              {label}
            </a>
          ))}
        </nav>
        {may(me, "watch") && (
          <span role="status" class={`badge ${LIVENESS[liveness.kind].tone}`}>
            {LIVENESS[liveness.kind].label}
          </span>
        )}
        <a class="me" href={links.account}>
          {me.name} <span class="quiet">{me.role}</span>
        </a>
        <button type="button" class="plain" onClick={() => onSignOut().catch(setSignOutError)}>
          Sign out
        </button>
      </header>
      <main class="page">
        {liveness.kind === "stale" && (
          <p class="notice queued stale" role="alert">
            The connection to the node was lost at {formatClock(liveness.since)}, so this page may be out of date.
            Reconnecting…
          </p>
        )}
        <Failure error={signOutError} />
        {pageOf(route, me)}
      </main>
    </ConnectionContext.Provider>
  );
}
