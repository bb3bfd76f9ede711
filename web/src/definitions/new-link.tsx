import { Plus } from "lucide";
import type { VNode } from "preact";
import { Icon } from "../parts/icon.tsx";
import { useMay } from "../shell/me.ts";
import { link, NEW } from "../shell/route.ts";

/** In a list's heading: leads an admin to the editor of a new definition. */
export function NewLink({ home, label }: { home: string[]; label: string }): VNode | null {
  if (!useMay("administer")) return null;
  return (
    <a class="button primary at-end" href={link(...home, NEW)}>
      <Icon of={Plus} />
      {label}
    </a>
  );
}
