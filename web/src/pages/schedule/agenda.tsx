import type { ScheduleItem } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { STATE_LABELS } from "../../api/job-states.ts";
import { words } from "../../i18n/words.ts";
import { Card } from "../../parts/card.tsx";
import { ShowMore } from "../../parts/show-more.tsx";
import { Table } from "../../parts/table.tsx";
import { Segments } from "../../parts/tabs.tsx";
import { link } from "../../shell/route.ts";
import { occurrenceColumns, occurrenceKey } from "../rules/outcome.tsx";
import { OUTCOMES } from "../rules/reasons.ts";
import { t as ruleTexts } from "../rules/texts.ts";
import { isSkip } from "./marks.ts";
import { t } from "./texts.ts";

const SHOWS = {
  all: () => true,
  planned: ({ outcome }: ScheduleItem) => outcome === "planned",
  skipped: isSkip,
  broken: ({ jobState }: ScheduleItem) => jobState === "broken",
};

export function Agenda({ items, zones }: { items: ScheduleItem[]; zones: Map<string, string> }): VNode {
  const [show, setShow] = useState<keyof typeof SHOWS>("all");
  const columns = occurrenceColumns<ScheduleItem>(({ rule }) => zones.get(rule)).toSpliced(1, 0, {
    label: words.rule,
    cell: ({ rule }) => <a href={link("rules", rule)}>{rule}</a>,
  });
  const choices = { all: words.all, planned: OUTCOMES.planned, skipped: OUTCOMES.skipped, broken: STATE_LABELS.broken };
  const found = items.filter(SHOWS[show]);
  return (
    <Card
      title={ruleTexts.occurrences}
      aside={<Segments label={ruleTexts.show} choices={choices} value={show} onChoice={setShow} />}
    >
      {found.length === 0 ? (
        <p class="empty">{t.noneSuch}</p>
      ) : (
        <ShowMore key={show} of={found} atATime={25}>
          {(rows) => (
            <Table
              class="occurrences"
              rows={rows}
              keyOf={(row) => `${row.rule} ${occurrenceKey(row)}`}
              columns={columns}
            />
          )}
        </ShowMore>
      )}
    </Card>
  );
}
