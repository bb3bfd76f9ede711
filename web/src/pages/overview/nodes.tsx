import type { NodeView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import * as sources from "../../live/sources.ts";
import { useAction } from "../../live/use-action.ts";
import { useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { Failure, LoadStatus } from "../../parts/failure.tsx";
import { RelativeTime } from "../../parts/time.tsx";
import { useMay } from "../../shell/me.ts";

const TONES: Record<NodeView["state"], string> = {
  up: "succeeded",
  draining: "queued",
  drained: "cancelled",
  stopping: "queued",
  stopped: "cancelled",
  dead: "broken",
};

/** Past this, a cell would be too thin to see, and stands for several threads. */
const MOST_CELLS = 32;

function Threads({ node: { busyThreads, threads, maxThreads } }: { node: NodeView }): VNode {
  const total = Math.max(maxThreads, threads);
  const length = Math.min(total, MOST_CELLS);
  const cells = Array.from({ length }, (_, cell) => (cell * total) / length);
  return (
    <>
      <div class="threads" aria-hidden="true">
        {cells.map((thread) => (
          <i key={thread} class={thread < busyThreads ? "busy" : thread < threads ? "live" : undefined} />
        ))}
      </div>
      <p>
        <strong>{busyThreads}</strong> busy · <strong>{threads}</strong> live · <strong>{maxThreads}</strong> max
        threads
      </p>
    </>
  );
}

const ACTIONS: Partial<Record<NodeView["state"], "Drain" | "Resume">> = {
  up: "Drain",
  draining: "Resume",
  drained: "Resume",
};

function NodeItem({ node }: { node: NodeView }): VNode {
  const action = useAction();
  const verb = useMay("operate") ? ACTIONS[node.state] : undefined;
  const toggle = (): Promise<void> =>
    action.run((api) => api.send("POST", `/nodes/${encodeURIComponent(node.name)}/${verb?.toLowerCase()}`));
  return (
    <li>
      <div class="node-head">
        <h3>{node.name}</h3>
        <span class={`badge ${TONES[node.state]}`}>{node.throttled ? `${node.state}, throttled` : node.state}</span>
        {verb && (
          <button
            type="button"
            class="small"
            aria-label={`${verb} ${node.name}`}
            aria-busy={action.busy}
            onClick={toggle}
          >
            {verb}
          </button>
        )}
      </div>
      <Failure error={action.error} />
      <Threads node={node} />
      <dl class="facts">
        <dt>Types</dt>
        <dd>{node.types.join(", ")}</dd>
        <dt>Heartbeat</dt>
        <dd>
          <RelativeTime at={node.heartbeatAt} />
        </dd>
        <dt>Started</dt>
        <dd>
          <RelativeTime at={node.startedAt} />
        </dd>
        <dt>Version</dt>
        <dd>
          {node.version} on {node.runtime}
        </dd>
      </dl>
    </li>
  );
}

export function Nodes(): VNode {
  const nodes = useLive(sources.nodes);
  return (
    <Card title="Nodes">
      <LoadStatus of={nodes} />
      <ul class="nodes">
        {nodes.value?.map((node) => (
          <NodeItem key={node.name} node={node} />
        ))}
      </ul>
    </Card>
  );
}
