import type { DeferredView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { STATE_LABELS } from "../../api/job-states.ts";
import { translate } from "../../i18n/texts.ts";
import { words } from "../../i18n/words.ts";
import { useRecords } from "../../live/use-records.ts";
import { Heading } from "../../parts/heading.tsx";
import { Pager } from "../../parts/pager.tsx";
import { StateFilter } from "../../parts/state-filter.tsx";
import type { Route } from "../../shell/route.ts";
import { ChangeTable } from "../jobs/long-changes.tsx";

export default function ChangesPage({ query: { state = "all", cursor } }: Route): VNode {
  const { scheduled: _never, ...labels } = STATE_LABELS;
  const { list, paging } = useRecords<DeferredView>("deferred", "changes", { state, cursor });
  return (
    <>
      <Heading title={words.changes}>
        <StateFilter page="changes" labels={labels} value={state} />
      </Heading>
      <div class="card">
        <ChangeTable
          of={list}
          empty={translate([
            "Changes to thousands of jobs go on in the background, and are listed here for 30 days. There are none.",
            "Změny tisíců úloh probíhají na pozadí a vypisují se zde 30 dní. Žádné tu nejsou.",
            "Zmeny tisícov úloh prebiehajú na pozadí a vypisujú sa tu 30 dní. Žiadne tu nie sú.",
          ])}
        />
        <Pager {...paging} />
      </div>
    </>
  );
}
