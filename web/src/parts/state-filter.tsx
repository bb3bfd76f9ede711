import type { VNode } from "preact";
import { words } from "../i18n/words.ts";
import { link } from "../shell/route.ts";
import { Segments } from "./tabs.tsx";

/** Chooses which records a page lists, and keeps that in its address. `all` is no filter. */
export function StateFilter({
  page,
  labels,
  value,
}: {
  page: string;
  labels: Record<string, string>;
  value: string;
}): VNode {
  return (
    <div class="buttons">
      <Segments
        label={words.state}
        choices={{ all: words.all, ...labels } as Record<string, string>}
        value={value}
        onChoice={(state) => location.assign(link(page, { state }))}
      />
    </div>
  );
}
