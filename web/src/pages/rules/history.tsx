import type { OccurrenceView, Page, RuleView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Loaded, useLive } from "../../live/use-live.ts";
import { Pager } from "../../parts/pager.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { occurrenceColumns, occurrenceKey } from "./outcome.tsx";
import * as sources from "./sources.ts";
import { t } from "./texts.ts";

const IN_A_PAGE = 50;

export function OccurrenceTable({ of, zone }: { of: Loaded<Page<OccurrenceView>>; zone: string }): VNode {
  return (
    <LiveTable
      class="occurrences"
      of={of}
      empty={t.neverDue}
      keyOf={occurrenceKey}
      columns={occurrenceColumns(() => zone)}
    />
  );
}

export function History({ rule: { name, status } }: { rule: RuleView }): VNode {
  const [cursor, setCursor] = useState<string>();
  const page = useLive(sources.occurrences(name, IN_A_PAGE, cursor));
  return (
    <div class="card">
      <OccurrenceTable of={page} zone={status.timeZone} />
      <Pager cursor={cursor} next={page.value?.next} onCursor={setCursor} />
    </div>
  );
}
