import type { RuleView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { words } from "../../i18n/words.ts";
import { jobCounts } from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { Facts } from "../../parts/facts.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { LinkedNames } from "../../parts/linked-names.tsx";
import { StateTotals } from "../../parts/state-totals.tsx";
import { RelativeTime } from "../../parts/time.tsx";
import { link } from "../../shell/route.ts";
import { LastRun, RunTime, RunTimes } from "./facts.tsx";
import { OccurrenceTable } from "./history.tsx";
import * as sources from "./sources.ts";
import { taskOf } from "./standing.ts";
import { t } from "./texts.ts";
import { Why } from "./why.tsx";

const NEWEST = 10;
const NEXT = 6;

function Details({ rule }: { rule: RuleView }): VNode {
  const { spec, status } = rule;
  const task = taskOf(rule);
  const taskHref = task.kind === "activity" ? link("jobs", { rule: rule.name }) : link(`${task.kind}s`, task.name);
  return (
    <Card title={words.details}>
      <Facts
        of={[
          [words.description, spec.description],
          [t.group, spec.group],
          [words.schedule, status.text],
          [t.zone, status.timeZone],
          [words.calendars, spec.calendars.length > 0 && <LinkedNames page="calendars" names={spec.calendars} />],
          [words[task.kind], <a href={taskHref}>{task.name}</a>],
          [words.lastRun, <LastRun rule={rule} />],
          [words.lastSuccess, status.lastSuccess && <RelativeTime at={status.lastSuccess.endedAt} />],
          [t.held, status.held > 0 && status.held],
          [t.validFrom, status.validFrom && <RunTime at={status.validFrom} zone={status.timeZone} />],
          [t.validTo, spec.validTo?.replace("T", " ")],
        ]}
      />
    </Card>
  );
}

function NextRuns({ rule: { name, status } }: { rule: RuleView }): VNode {
  const planned = useLive(sources.planned(name, NEXT));
  return (
    <Card title={t.nextRuns} aside={<a href={link("schedule", { view: "month", rule: name })}>{t.inSchedule}</a>}>
      <LoadStatus of={planned} />
      {planned.value?.length === 0 && <p class="empty">{t.nonePlanned}</p>}
      {planned.value && planned.value.length > 0 && (
        <div class="padded">
          <RunTimes times={planned.value} zone={status.timeZone} />
        </div>
      )}
    </Card>
  );
}

export function Overview({ rule }: { rule: RuleView }): VNode {
  const { name } = rule;
  const totals = useLive(jobCounts({ rule: name })).value;
  const newest = useLive(sources.occurrences(name, NEWEST));
  return (
    <>
      <Why rule={rule} />
      <StateTotals counts={totals?.counts} partial={totals?.partial} filter={{ rule: name }} />
      <div class="split rule-overview">
        <Card title={t.newest} aside={<a href={link("rules", name, "occurrences")}>{words.seeAll}</a>}>
          <OccurrenceTable of={newest} zone={rule.status.timeZone} />
        </Card>
        <div class="stack">
          <NextRuns rule={rule} />
          <Details rule={rule} />
        </div>
      </div>
    </>
  );
}
