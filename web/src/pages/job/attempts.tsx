import type { AttemptView, JobView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Tone } from "../../api/job-states.ts";
import { formatDateTime } from "../../i18n/format.ts";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Pager } from "../../parts/pager.tsx";
import { Elapsed, RelativeTime } from "../../parts/time.tsx";
import { OUTCOMES, t } from "./texts.ts";

const TONES: Record<AttemptView["outcome"], Tone> = {
  running: "running",
  succeeded: "succeeded",
  failed: "broken",
  snoozed: "scheduled",
  interrupted: "queued",
  cancelled: "cancelled",
};

/** Where an instant lies on the timeline, as a percentage. */
type Place = (at: string | null) => number;

function Attempt({ attempt, place }: { attempt: AttemptView; place: Place }): VNode {
  const { number, outcome, node, startedAt, endedAt, error } = attempt;
  const [from, to] = [place(startedAt ?? endedAt), place(endedAt)];
  return (
    <li class={TONES[outcome]}>
      <div class="attempt-name">
        <h3>{t.attempt(number)}</h3> <span class="badge">{OUTCOMES[outcome]}</span>
      </div>
      <div class="track" aria-hidden="true">
        <i style={{ left: `min(${from}%, 100% - 6px)`, width: `${to - from}%` }} />
      </div>
      {startedAt && (
        <p class="quiet">
          <RelativeTime at={startedAt} /> · <Elapsed span={attempt} running={outcome === "running"} />
          {node && ` · ${node}`}
        </p>
      )}
      {error && (
        <div class="attempt-error">
          <pre class="error-text">{error.message}</pre>
          {error.stack && (
            <details>
              <summary>{t.stack}</summary>
              <pre>{error.stack}</pre>
            </details>
          )}
        </div>
      )}
    </li>
  );
}

/** The attempts, each on a line that runs from the job's creation to the end of the newest shown. */
export function Attempts({ job }: { job: JobView }): VNode {
  const [cursor, setCursor] = useState<string>();
  const attempts = useLive(sources.attempts(job.id, 10, cursor));
  const items = attempts.value?.items ?? [];
  const now = Date.now();
  const timeOf = (at?: string | null): number => (at ? Date.parse(at) : now);
  const from = timeOf((attempts.value?.next && items.at(-1)?.startedAt) || job.createdAt);
  const to = Math.max(timeOf(items[0]?.endedAt), from + 1);
  const place: Place = (at) => Math.min(100, Math.max(0, ((timeOf(at) - from) / (to - from)) * 100));
  return (
    <Card
      title={words.attempts}
      aside={
        items.length > 0 && (
          <small class="quiet">
            {formatDateTime(from)} – {formatDateTime(to)}
          </small>
        )
      }
    >
      <LoadStatus of={attempts} />
      {attempts.value && items.length === 0 && <p class="empty">{t.noAttempt}</p>}
      <ol class="rows attempts">
        {items.map((attempt) => (
          <Attempt key={`${attempt.number} ${attempt.startedAt}`} attempt={attempt} place={place} />
        ))}
      </ol>
      <Pager cursor={cursor} next={attempts.value?.next} onCursor={setCursor} />
    </Card>
  );
}
