import type { DeferredView, Page, ServiceView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { pathOf } from "../../api/client.ts";
import { hasEnded } from "../../api/job-states.ts";
import { words } from "../../i18n/words.ts";
import { changed } from "../../live/sources.ts";
import { type Loaded, useLive } from "../../live/use-live.ts";
import { ConfirmButton } from "../../parts/buttons.tsx";
import { Card } from "../../parts/card.tsx";
import { ProgressBar } from "../../parts/progress-bar.tsx";
import { StateBadge } from "../../parts/state-badge.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { RelativeTime } from "../../parts/time.tsx";
import { useMay } from "../../shell/me.ts";
import { link } from "../../shell/route.ts";
import "./jobs.css";
import { t } from "./texts.ts";

const SHOWN_AFTER_ITS_END = 10 * 60_000;
const VERBS = ["retry", "cancel", "remove", "delete", "restart"] as const;

function nameOf({ id, action, filter }: DeferredView): VNode {
  const known = VERBS.find((verb) => verb === action);
  const parts = Object.entries(filter ?? {}).map(
    ([name, value]) => `${name}=${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return (
    <>
      {known ? words[known] : action} <span class="quiet">{[`#${id}`, ...parts].join(" · ")}</span>
    </>
  );
}

/** Says why no change gets on, if that is so. */
function Standstill(): VNode | null {
  const service = useLive<ServiceView>({
    key: "deferred service",
    load: (api) => api.get("/services/deferred"),
    changedBy: changed("services"),
  });
  const stopped = service.value?.status.stoppedBy;
  return stopped ? (
    <p class="padded">
      <a href={link("services", stopped)}>{t.changesWait(stopped)}</a>
    </p>
  ) : null;
}

export function ChangeTable({ of, empty }: { of: Loaded<{ items: DeferredView[] }>; empty: string }): VNode {
  const operates = useMay("operate");
  return (
    <>
      {of.value?.items.some(({ state }) => !hasEnded(state)) && <Standstill />}
      <LiveTable
        class="long-changes"
        of={of}
        empty={empty}
        keyOf={({ id }) => id}
        columns={[
          { label: t.change, cell: nameOf },
          { label: words.state, class: "corner", cell: ({ state }) => <StateBadge state={state} /> },
          { label: t.askedBy, cell: ({ by }) => by },
          { label: words.created, class: "number", cell: ({ createdAt }) => <RelativeTime at={createdAt} /> },
          {
            label: words.progress,
            class: "note",
            cell: ({ done, total, error }) => (
              <>
                <ProgressBar label={words.progress} done={done} total={total} />
                <span class="error-text">{error}</span>
              </>
            ),
          },
        ]}
        actions={
          operates &&
          ((change) =>
            !hasEnded(change.state) && (
              <ConfirmButton
                label={words.cancel}
                of={`#${change.id}`}
                title={t.cancelChangeTitle}
                confirm={t.cancelChange}
                destructive
                change={(api) => api.send("POST", pathOf("/deferred", change.id, "cancel"))}
              >
                <p>{nameOf(change)}</p>
                <p>{t.cancelChangeMeans}</p>
              </ConfirmButton>
            ))
        }
      />
    </>
  );
}

/** The changes that go on in the background, whoever asked for them, and those that have just ended. `only` names an action. */
export function LongChanges({ only }: { only?: string }): VNode | null {
  const [underWay, setUnderWay] = useState(false);
  const loaded = useLive<Page<DeferredView>>({
    key: "deferred",
    load: (api) => api.get("/deferred", { limit: 10 }),
    changedBy: changed("deferred"),
    restless: underWay,
  });
  const recent =
    loaded.value?.items.filter(({ endedAt }) => !endedAt || Date.now() - Date.parse(endedAt) < SHOWN_AFTER_ITS_END) ??
    [];
  const changes = recent.filter(({ action }) => action === (only ?? action));
  const unfinished = changes.some(({ state }) => !hasEnded(state));
  useEffect(() => setUnderWay(unfinished), [unfinished]);
  if (changes.length === 0) return null;
  return (
    <Card title={words.changes} aside={<a href={link("changes")}>{words.seeAll}</a>}>
      <ChangeTable of={{ value: { items: changes } }} empty={words.none} />
    </Card>
  );
}
