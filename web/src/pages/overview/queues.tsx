import type { QueueView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { JOB_STATES, STATE_LABELS } from "../../api/job-states.ts";
import { useAction } from "../../live/use-action.ts";
import type { Loaded } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { Failure, LoadStatus } from "../../parts/failure.tsx";
import { formatCount } from "../../parts/format.ts";
import { useMay } from "../../shell/me.ts";
import { links } from "../../shell/route.ts";

function QueueRow({ queue: { name, spec, status } }: { queue: QueueView }): VNode {
  const action = useAction();
  const operates = useMay("operate");
  const paused = spec.enabled === false;
  const verb = paused ? "Resume" : "Pause";
  const toggle = (): Promise<void> =>
    action.run((api) => api.send("POST", `/queues/${encodeURIComponent(name)}/${paused ? "resume" : "pause"}`));
  return (
    <tr>
      <th scope="row">
        <a href={links.jobs({ queue: name })}>{name}</a> {paused && <span class="badge queued">Paused</span>}
        <Failure error={action.error} />
      </th>
      {JOB_STATES.map((state) => (
        <td key={state} class={`number count ${state}`} data-label={STATE_LABELS[state]}>
          {status.counts[state] > 0 ? (
            <a href={links.jobs({ state, queue: name })}>{formatCount(status.counts[state])}</a>
          ) : (
            0
          )}
        </td>
      ))}
      <td class="number count" data-label="Threads">
        {status.threads > 0 ? <b>{status.threads}</b> : 0}
      </td>
      <td class="number corner">
        {operates && (
          <button type="button" class="small" aria-label={`${verb} ${name}`} aria-busy={action.busy} onClick={toggle}>
            {verb}
          </button>
        )}
      </td>
    </tr>
  );
}

export function Queues({ queues }: { queues: Loaded<QueueView[]> }): VNode {
  return (
    <Card title="Queues">
      <LoadStatus of={queues} />
      {queues.value && (
        <table class="queues">
          <thead>
            <tr>
              <th>Queue</th>
              {JOB_STATES.map((state) => (
                <th key={state} class="number">
                  {STATE_LABELS[state]}
                </th>
              ))}
              <th class="number">Threads</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {queues.value.map((queue) => (
              <QueueRow key={queue.name} queue={queue} />
            ))}
          </tbody>
        </table>
      )}
    </Card>
  );
}
