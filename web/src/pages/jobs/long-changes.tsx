import type { DeferredView, Page } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { pathOf } from "../../api/client.ts";
import { hasEnded } from "../../api/job-states.ts";
import { words } from "../../i18n/words.ts";
import { useLive } from "../../live/use-live.ts";
import { ConfirmButton } from "../../parts/buttons.tsx";
import { Card } from "../../parts/card.tsx";
import { ProgressBar } from "../../parts/progress-bar.tsx";
import { StateBadge } from "../../parts/state-badge.tsx";
import { Table } from "../../parts/table.tsx";
import { useMay } from "../../shell/me.ts";
import { t } from "./texts.ts";

const SHOWN_AFTER_ITS_END = 10 * 60_000;

function nameOf({ action, filter }: DeferredView): VNode {
  const verb = action === "retry" || action === "cancel" || action === "remove" ? words[action] : action;
  const parts = Object.entries(filter ?? {}).map(([name, value]) => `${name}=${value}`);
  return (
    <>
      {verb} <span class="quiet">{parts.join(", ")}</span>
    </>
  );
}

/** The bulk changes that go on in the background, whoever asked for them, and those that have just ended. */
export function LongChanges(): VNode | null {
  const operates = useMay("operate");
  const [underWay, setUnderWay] = useState(false);
  const loaded = useLive<Page<DeferredView>>({
    key: "deferred",
    load: (api) => api.get("/deferred", { limit: 10 }),
    changedBy: (event) => event.name === "changed" && event.data.what === "deferred",
    restless: underWay,
  });
  const changes =
    loaded.value?.items.filter(({ endedAt }) => !endedAt || Date.now() - Date.parse(endedAt) < SHOWN_AFTER_ITS_END) ??
    [];
  const unfinished = changes.some(({ state }) => !hasEnded(state));
  useEffect(() => setUnderWay(unfinished), [unfinished]);
  if (changes.length === 0) return null;
  return (
    <Card title={t.changes}>
      <Table
        class="long-changes"
        rows={changes}
        keyOf={({ id }) => id}
        columns={[
          { label: t.change, cell: nameOf },
          { label: words.state, class: "corner", cell: ({ state }) => <StateBadge state={state} /> },
          { label: t.askedBy, cell: ({ by }) => by },
          {
            label: t.progress,
            class: "note",
            cell: ({ done, total, error }) => (
              <>
                <ProgressBar label={t.progress} done={done} total={total} />
                <span class="error-text">{error}</span>
              </>
            ),
          },
        ]}
        actions={
          operates &&
          (({ id, state }) =>
            !hasEnded(state) && (
              <ConfirmButton
                label={t.stop}
                of={`#${id}`}
                title={t.stopTitle}
                confirm={t.stop}
                change={(api) => api.send("POST", pathOf("/deferred", id, "cancel"))}
              >
                <p>{t.stopMeans}</p>
              </ConfirmButton>
            ))
        }
      />
    </Card>
  );
}
