import type { VNode } from "preact";
import { formatCount } from "../i18n/format.ts";
import { words } from "../i18n/words.ts";

interface Props {
  label: string;
  done: number;
  total: number;
  format?(amount: number): string;
}

export function ProgressBar({ label, done, total, format = formatCount }: Props): VNode {
  return (
    <div>
      <progress aria-label={label} value={done} max={total} />
      <small class="quiet">{words.partOf(format(done), format(total))}</small>
    </div>
  );
}
