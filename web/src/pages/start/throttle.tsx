import { SlidersHorizontal, Snail } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import * as sources from "../../live/sources.ts";
import { useAction } from "../../live/use-action.ts";
import { useLive } from "../../live/use-live.ts";
import { Failure } from "../../parts/failure.tsx";
import { Icon } from "../../parts/icon.tsx";
import { lazy } from "../../parts/lazy.tsx";
import { useMay } from "../../shell/me.ts";
import { t } from "./throttle-texts.ts";

const ThrottleDialog = lazy(() => import("./throttle-dialog.tsx"));

/** Whether the node that serves the page is throttled. Only load turns it on by itself, so the switch simulates that. */
export function Throttle(): VNode | null {
  const throttle = useLive(sources.throttle).value;
  const [operates, administers] = [useMay("operate"), useMay("administer")];
  const [editing, setEditing] = useState(false);
  const switching = useAction();
  if (!throttle) return null;
  const { active, simulate, load, node, profiles, queues } = throttle;
  return (
    <>
      <section class={active ? "throttle queued" : "throttle"} aria-label={t.throttle}>
        <span title={`${node}: ${t.slows(profiles, queues)}`}>
          <Icon of={Snail} /> <strong>{active ? t.on : t.off}</strong>{" "}
          <span class="quiet">CPU {Math.round(load)}%</span>
        </span>
        {operates && (
          <button
            type="button"
            role="switch"
            class="plain switch"
            aria-checked={simulate}
            onClick={() => switching.run((api) => api.send("PUT", "/throttle", { simulate: !simulate }))}
          >
            {t.simulate}
          </button>
        )}
        {administers && (
          <button
            type="button"
            class="plain"
            aria-label={t.settings}
            title={t.settings}
            onClick={() => setEditing(true)}
          >
            <Icon of={SlidersHorizontal} />
          </button>
        )}
      </section>
      <Failure error={switching.error} />
      {editing && <ThrottleDialog throttle={throttle} onClose={() => setEditing(false)} />}
    </>
  );
}
