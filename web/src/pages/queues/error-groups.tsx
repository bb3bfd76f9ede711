import type { ErrorGroup, ErrorGroups as Groups } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { pathOf } from "../../api/client.ts";
import { formatCount } from "../../i18n/format.ts";
import { words } from "../../i18n/words.ts";
import { useLive } from "../../live/use-live.ts";
import { Button } from "../../parts/buttons.tsx";
import { Card } from "../../parts/card.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { RelativeTime } from "../../parts/time.tsx";
import { link } from "../../shell/route.ts";
import { type BulkRequest, useBulk } from "../jobs/bulk.tsx";
import { t } from "./texts.ts";

const MOST_SHOWN = 50;

function Group({ group, onBulk }: { group: ErrorGroup; onBulk(request: BulkRequest): void }): VNode {
  const { activity, message, varied, ids, lastAt } = group;
  return (
    <li class="error-group">
      <span class="badge broken">{formatCount(ids.length)}</span>
      <div>
        <a href={link("jobs", ids[0] ?? "")} title={t.openNewest}>
          {message}
        </a>
        <p class="quiet">
          {activity} · {varied && `${t.andSimilar} · `}
          {t.last} <RelativeTime at={lastAt} />
        </p>
      </div>
      <div class="buttons">
        {(["retry", "remove"] as const).map((action) => (
          <Button key={action} label={words[action]} of={message} asks onClick={() => onBulk({ action, ids })} />
        ))}
      </div>
    </li>
  );
}

export function ErrorGroups({ queue, broken }: { queue: string; broken: number }): VNode {
  const bulk = useBulk();
  const groups = useLive<Groups>({
    key: queue,
    load: (api) => api.get(pathOf("/queues", queue, "errors")),
    changedBy: (event) => event.name === "jobs" && event.data.changes.some((change) => change.queue === queue),
    rest: 4000,
  });
  const examined = groups.value?.examined ?? 0;
  const aside = broken > 0 && (
    <span>
      {groups.value?.partial && <span class="quiet">{t.onlyNewest(formatCount(examined))} · </span>}
      <a href={link("jobs", { state: "broken", queue })}>{words.seeAll}</a>
    </span>
  );
  return (
    <>
      {bulk.view}
      <Card title={t.byError} aside={aside}>
        <LoadStatus of={groups} />
        {groups.value?.items.length === 0 && <p class="empty">{t.noneBroken}</p>}
        <ul class="rows">
          {groups.value?.items.slice(0, MOST_SHOWN).map((group) => (
            <Group key={group.ids.at(-1)} group={group} onBulk={bulk.ask} />
          ))}
        </ul>
      </Card>
    </>
  );
}
