import type { VNode } from "preact";
import type { Api } from "../api/client.ts";
import { ConnectionContext, useEventStream } from "../live/connection.ts";
import { JobPage } from "../pages/job/job-page.tsx";
import { JobsPage } from "../pages/jobs/jobs-page.tsx";
import { OverviewPage } from "../pages/overview/overview-page.tsx";
import { formatClock } from "../parts/format.ts";
import { Heading } from "../parts/heading.tsx";
import { AdminSection } from "./admin.tsx";
import logo from "./logo.svg";
import { links, type Route, useRoute } from "./route.ts";

const NAVIGATION: { label: string; href: string; pages: Route["page"][] }[] = [
  { label: "Overview", href: links.overview, pages: ["overview"] },
  { label: "Jobs", href: links.jobs(), pages: ["jobs", "job"] },
  { label: "Admin", href: links.admin(), pages: ["admin"] },
];

const LIVENESS = {
  connecting: { label: "Connecting", tone: "cancelled" },
  live: { label: "Live", tone: "succeeded" },
  stale: { label: "Stale", tone: "queued" },
};

function pageOf(route: Route): VNode {
  switch (route.page) {
    case "overview":
      return <OverviewPage />;
    case "jobs":
      return <JobsPage query={route.query} />;
    case "job":
      return <JobPage key={route.id} id={route.id} />;
    case "admin":
      return <AdminSection name={route.name} query={route.query} />;
    case "unknown":
      return <Heading title="There is no page at this address" />;
  }
}

/** What surrounds every page of a signed-in user. */
export function Frame({ api, onSignOut }: { api: Api; onSignOut(): void }): VNode {
  const { connection, liveness } = useEventStream(api);
  const route = useRoute();
  return (
    <ConnectionContext.Provider value={connection}>
      <header class="top">
        <span class="brand">
          <img src={logo} alt="" width="26" height="26" />
          <span>Millrace</span>
        </span>
        <nav>
          {NAVIGATION.map(({ label, href, pages }) => (
            <a key={href} href={href} aria-current={pages.includes(route.page) ? "page" : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <span role="status" class={`badge ${LIVENESS[liveness.kind].tone}`}>
          {LIVENESS[liveness.kind].label}
        </span>
        <button type="button" class="plain" onClick={onSignOut}>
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
        {pageOf(route)}
      </main>
    </ConnectionContext.Provider>
  );
}
