import type { VNode } from "preact";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import type { Api } from "../api/client.ts";
import { formatClock } from "../i18n/format.ts";
import { language } from "../i18n/language.ts";
import { ConnectionContext, useEventStream } from "../live/connection.ts";
import { Failure } from "../parts/failure.tsx";
import { Heading } from "../parts/heading.tsx";
import { lazy } from "../parts/lazy.tsx";
import { may, useMe } from "./me.ts";
import { Navigation } from "./navigation.tsx";
import { PAGES, SHORTCUTS } from "./pages.ts";
import { useRoute } from "./route.ts";
import { t } from "./texts.ts";

const AccountPage = lazy(() => import("../pages/account/account-page.tsx"));

/** A page that fails leaves the navigation working. */
function Contained({ children }: { children: VNode }): VNode {
  const [error] = useErrorBoundary(reportError);
  return error ? <Failure error={error} /> : children;
}

/** What surrounds every page of a signed-in user. */
export function Frame({ api, onSignOut }: { api: Api; onSignOut(): Promise<void> }): VNode {
  const me = useMe();
  const { connection, liveness } = useEventStream(api, may(me, "watch"));
  const [signOutError, setSignOutError] = useState<Error>();
  const { path: given, query } = useRoute();
  const shortcut = SHORTCUTS.get(given[0] ?? "");
  const [name, ...path] = shortcut?.path ?? given;
  const pages = PAGES.filter(({ needs }) => !needs || may(me, needs));
  const current = name ? PAGES.find((page) => page.name === name) : pages[0];
  const needs = (shortcut ?? current)?.needs;
  const chosen = language.get();
  // What was loaded may hold translated text.
  useEffect(() => connection.signals.emit("outdated"), [connection, chosen]);

  function page(): VNode {
    if (needs && !may(me, needs)) return <Heading title={needs === "administer" ? t.forAdmins : t.notForRole} />;
    if (current) return <current.Page path={path} query={query} />;
    return name === "account" ? <AccountPage /> : <Heading title={t.noPage} />;
  }

  return (
    <ConnectionContext.Provider value={connection}>
      <div class="frame">
        <Navigation
          pages={pages}
          current={current}
          liveness={liveness}
          onSignOut={() => onSignOut().catch(setSignOutError)}
        />
        <main class="page">
          {liveness.kind === "stale" && (
            <p class="notice queued stale" role="alert">
              {t.lostAt(formatClock(liveness.since))}
            </p>
          )}
          <Failure error={signOutError} />
          <Contained key={`${current?.name ?? name}/${path[0]}`}>{page()}</Contained>
        </main>
      </div>
    </ConnectionContext.Provider>
  );
}
