import type { AttemptView, JobView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Pager } from "../../parts/pager.tsx";
import { Elapsed, RelativeTime } from "../../parts/time.tsx";

const TONES: Record<AttemptView["outcome"], string> = {
  running: "running",
  succeeded: "succeeded",
  failed: "broken",
  snoozed: "scheduled",
  interrupted: "queued",
  cancelled: "cancelled",
};

function Attempt({ attempt }: { attempt: AttemptView }): VNode {
  const { number, outcome, node, startedAt, error } = attempt;
  return (
    <li>
      <div class="spread">
        <h3>Attempt {number}</h3>
        <span class={`badge ${TONES[outcome]}`}>{outcome}</span>
      </div>
      {startedAt && (
        <p class="quiet">
          <RelativeTime at={startedAt} /> · <Elapsed span={attempt} running={outcome === "running"} />
          {node && ` · on ${node}`}
        </p>
      )}
      {error && <pre class="error-text">{error.message}</pre>}
      {error?.stack && (
        <details>
          <summary>Stack</summary>
          <pre>{error.stack}</pre>
        </details>
      )}
    </li>
  );
}

export function Attempts({ job }: { job: JobView }): VNode {
  const [cursor, setCursor] = useState<string>();
  const attempts = useLive(sources.history<AttemptView>(job.id, "attempts", 10, cursor));
  return (
    <Card title="Attempts">
      <LoadStatus of={attempts} />
      {attempts.value?.items.length === 0 && <p class="empty">No attempt has been made.</p>}
      <ol class="attempts">
        {attempts.value?.items.map((attempt) => (
          <Attempt key={`${attempt.number} ${attempt.startedAt}`} attempt={attempt} />
        ))}
      </ol>
      <Pager cursor={cursor} next={attempts.value?.next} onCursor={setCursor} />
    </Card>
  );
}
