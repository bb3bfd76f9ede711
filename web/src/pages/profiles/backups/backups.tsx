import type { BackupView, JobState, Page } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { addressOf } from "../../../api/client.ts";
import { hasEnded } from "../../../api/job-states.ts";
import { formatSize } from "../../../i18n/format.ts";
import { words } from "../../../i18n/words.ts";
import * as sources from "../../../live/sources.ts";
import { useLive } from "../../../live/use-live.ts";
import { ConfirmButton, DialogButton } from "../../../parts/buttons.tsx";
import { JobLink } from "../../../parts/job-link.tsx";
import { LinkedNames } from "../../../parts/linked-names.tsx";
import { Pager } from "../../../parts/pager.tsx";
import { StateBadge } from "../../../parts/state-badge.tsx";
import { type Column, LiveTable } from "../../../parts/table.tsx";
import { RelativeTime } from "../../../parts/time.tsx";
import { useMay } from "../../../shell/me.ts";
import { link, type Route } from "../../../shell/route.ts";
import { LongChanges } from "../../jobs/long-changes.tsx";
import type { Profile } from "../profile.ts";
import { t as profiles } from "../texts.ts";
import { type Filter, Filters } from "./filters.tsx";
import { Restart, RestartMany } from "./restart.tsx";
import { t } from "./texts.ts";

const PAGE_SIZE = 25;

export function Reindex(): VNode | null {
  if (!useMay("administer")) return null;
  return (
    <ConfirmButton
      label={t.reindex}
      title={`${t.reindex}?`}
      confirm={t.rebuild}
      change={(api) => api.send("POST", "/backups/reindex")}
    >
      <p>{t.reindexMeans}</p>
    </ConfirmButton>
  );
}

function Snippet({ backup: { snippet = "", hit } }: { backup: BackupView }): VNode {
  const { start, end } = hit ?? { start: 0, end: 0 };
  return (
    <code class="snippet">
      {snippet.slice(0, start)}
      <mark>{snippet.slice(start, end)}</mark>
      {snippet.slice(end)}
    </code>
  );
}

function Name({ backup: { jobId, name, restartedBy } }: { backup: BackupView }): VNode {
  return (
    <>
      <a href={link("jobs", jobId)}>
        {name ?? words.job} <span class="quiet">#{jobId}</span>
      </a>
      {restartedBy && (
        <p class="quiet">
          {profiles.restartedBy} <JobLink id={restartedBy} />
        </p>
      )}
    </>
  );
}

function columnsFor(searched: boolean, ofOneProfile: boolean): Column<BackupView>[] {
  const columns: (Column<BackupView> | false)[] = [
    { label: words.input, cell: (backup) => <Name backup={backup} /> },
    { label: words.state, class: "corner", cell: ({ state }) => <StateBadge state={state} /> },
    !ofOneProfile && {
      label: words.profile,
      class: "unbroken",
      cell: ({ profile }) => <a href={link("profiles", profile)}>{profile}</a>,
    },
    searched && { label: t.hit, class: "note hit", cell: (backup) => <Snippet backup={backup} /> },
    { label: words.size, class: "number", cell: ({ size }) => formatSize(size) },
    { label: profiles.received, class: "number", cell: ({ createdAt }) => <RelativeTime at={createdAt} /> },
  ];
  return columns.filter((column) => column !== false);
}

const actionsFor = (backup: BackupView): VNode => (
  <>
    {hasEnded(backup.state) && <Restart job={backup} inRow />}
    <a
      class="button small"
      aria-label={`${profiles.download} ${t.backupOf(backup.jobId)}`}
      href={addressOf(`${sources.jobPath(backup.jobId)}/backup`)}
      download
    >
      {profiles.download}
    </a>
  </>
);

/** Those of all profiles, or of one. */
export function Backups({ profile: only, query }: { profile?: string } & Pick<Route, "query">): VNode {
  const { q, profile = only, state, from, to, cursor } = query;
  const path = only ? ["profiles", only, "backups"] : ["backups"];
  const filter: Filter = { q, profile, state, from, to };
  const key = JSON.stringify(filter);
  const [restarted, setRestarted] = useState<{ key: string; count: number }>();
  const defined = useLive(sources.definitions<Profile>("profile")).value ?? [];
  const backups = useLive<Page<BackupView>>({
    key: `${key} ${cursor}`,
    load: (api) => api.get("/backups", { ...filter, cursor, limit: PAGE_SIZE }),
    // The index follows the jobs by a job of its own.
    changedBy: ({ name }) => name === "jobs",
    rest: 2000,
  });
  const filtered = Object.values(filter).some(Boolean);
  const unindexed = defined.filter(({ name, spec }) => q && !spec.backup.index && (!profile || profile === name));
  const restartable = filtered && Boolean(backups.value?.items.length) && (!state || hasEnded(state as JobState));

  return (
    <>
      <Filters path={path} filter={filter} profiles={only ? undefined : defined.map(({ name }) => name)} />
      {restarted?.key === key && (
        <p class="notice succeeded" role="alert">
          {t.restarted(restarted.count)}
        </p>
      )}
      <LongChanges only="restart" />
      <div class="card">
        {(restartable || unindexed.length > 0) && (
          <header class="bulk">
            <p>
              {unindexed.length > 0 && `${t.unindexed} `}
              <LinkedNames page="profiles" names={unindexed.map(({ name }) => name)} />
            </p>
            {restartable && (
              <DialogButton
                label={t.restartAll}
                dialog={(close) => (
                  <RestartMany filter={filter} onRestarted={(count) => setRestarted({ key, count })} onClose={close} />
                )}
              />
            )}
          </header>
        )}
        <LiveTable
          of={backups}
          empty={filtered ? t.noMatch : t.none}
          keyOf={({ jobId }) => jobId}
          columns={columnsFor(Boolean(q), Boolean(only))}
          actions={actionsFor}
        />
        <Pager
          cursor={cursor}
          next={backups.value?.next}
          onCursor={(cursor) => location.assign(link(...path, { ...query, cursor }))}
        />
      </div>
    </>
  );
}
