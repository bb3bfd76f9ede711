import type { NodeView } from "@millrace/sdk/api";
import { Snail } from "lucide";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Api, pathOf } from "../../api/client.ts";
import type { Tone } from "../../api/job-states.ts";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { ActionButton, ConfirmButton } from "../../parts/buttons.tsx";
import { Card } from "../../parts/card.tsx";
import { Facts } from "../../parts/facts.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Icon } from "../../parts/icon.tsx";
import { RelativeTime } from "../../parts/time.tsx";
import { useMay } from "../../shell/me.ts";
import { NODE_STATES, t } from "./texts.ts";

const TONES: Record<NodeView["state"], Tone> = {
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
      <p>{t.threads(busyThreads, threads, maxThreads)}</p>
    </>
  );
}

function DrainSwitch({ node: { name, state } }: { node: NodeView }): VNode | null {
  const post = (action: string) => (api: Api) => api.send("POST", pathOf("/nodes", name, action));
  if (state === "draining" || state === "drained")
    return <ActionButton label={words.resume} of={name} change={post("resume")} />;
  if (state !== "up") return null;
  return (
    <ConfirmButton label={t.drain} of={name} title={`${t.drain} ${name}?`} confirm={t.drainNode} change={post("drain")}>
      <p>{t.drainMeans}</p>
    </ConfirmButton>
  );
}

function NodeItem({ node, sought }: { node: NodeView; sought: boolean }): VNode {
  const item = useRef<HTMLLIElement>(null);
  const operates = useMay("operate");
  useEffect(() => {
    if (sought) item.current?.focus();
  }, [sought]);
  return (
    <li ref={item} tabIndex={-1} class={sought ? "sought" : undefined}>
      <div class="node-head">
        <h3>{node.name}</h3>
        <span class={`badge ${TONES[node.state]}`}>{NODE_STATES[node.state]}</span>
        {node.throttled && (
          <span class="badge queued">
            <Icon of={Snail} /> {t.throttled}
          </span>
        )}
        {operates && <DrainSwitch node={node} />}
      </div>
      <Threads node={node} />
      <Facts
        of={[
          [t.types, node.types.join(", ")],
          // A throttled node reports the largest number there is.
          [t.load, node.throttled ? t.takesWorkLast : `${Math.round(node.loadFactor * 100)}%`],
          [t.heartbeat, <RelativeTime at={node.heartbeatAt} />],
          [t.started, <RelativeTime at={node.startedAt} />],
          [words.version, `${node.version} · ${node.runtime}`],
        ]}
      />
    </li>
  );
}

/** `sought` is the name of the one that a link led to. */
export function Nodes({ sought }: { sought?: string }): VNode {
  const nodes = useLive(sources.nodes);
  return (
    <Card title={words.nodes}>
      <LoadStatus of={nodes} />
      <ul class="rows nodes">
        {nodes.value?.map((node) => (
          <NodeItem key={node.name} node={node} sought={node.name === sought} />
        ))}
      </ul>
    </Card>
  );
}
