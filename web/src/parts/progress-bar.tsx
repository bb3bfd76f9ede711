import type { VNode } from "preact";
import { formatCount } from "../i18n/format.ts";
import { words } from "../i18n/words.ts";

export function ProgressBar({ label, done, total }: { label: string; done: number; total: number }): VNode {
  return (
    <div>
      <progress aria-label={label} value={done} max={total} />
      <small class="quiet">{words.partOf(formatCount(done), formatCount(total))}</small>
    </div>
  );
}
