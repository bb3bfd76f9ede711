import type { IconNode } from "lucide";
import { h, type VNode } from "preact";

/** A picture from `lucide`. It is decoration: what it means must be said beside it, or in a label. */
export function Icon({ of }: { of: IconNode }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      {of.map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  );
}
