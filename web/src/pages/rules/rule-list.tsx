import type { RuleView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { NewLink } from "../../definitions/new-link.tsx";
import { words } from "../../i18n/words.ts";
import { useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Heading } from "../../parts/heading.tsx";
import { ShowMore } from "../../parts/show-more.tsx";
import { type Column, Table } from "../../parts/table.tsx";
import { Segments } from "../../parts/tabs.tsx";
import { TextField } from "../../parts/text-field.tsx";
import { RelativeTime } from "../../parts/time.tsx";
import { useMay } from "../../shell/me.ts";
import { link, type Route } from "../../shell/route.ts";
import { RuleActions } from "./actions.tsx";
import { DisabledBadge, LastRun, RunTime } from "./facts.tsx";
import * as sources from "./sources.ts";
import { faultsOfRule, hasTrouble, taskOf } from "./standing.ts";
import { t } from "./texts.ts";

const SHOWN_AT_A_TIME = 200;

const SHOWS = {
  all: () => true,
  trouble: hasTrouble,
  disabled: ({ spec }: RuleView) => !spec.enabled,
};

const groupOf = ({ spec }: RuleView): string => spec.group ?? "";

/** Those with no group come last. */
const byGroup = (a: RuleView, b: RuleView): number =>
  Number(!groupOf(a)) - Number(!groupOf(b)) || groupOf(a).localeCompare(groupOf(b));

const wordsOf = (rule: RuleView): string =>
  [rule.name, groupOf(rule), rule.spec.description, taskOf(rule).name].join("\n").toLowerCase();

const columns = (): Column<RuleView>[] => [
  {
    label: words.rule,
    cell: (rule) => (
      <>
        <a href={link("rules", rule.name)}>{rule.name}</a> <DisabledBadge rule={rule} />
        <small class="quiet below">{taskOf(rule).name}</small>
      </>
    ),
  },
  {
    label: words.schedule,
    class: "note",
    cell: (rule) => (
      <>
        {rule.status.text}
        {faultsOfRule(rule).map((fault) => (
          <small key={fault} class="error-text below">
            {fault}
          </small>
        ))}
      </>
    ),
  },
  { label: words.lastRun, cell: (rule) => <LastRun rule={rule} /> },
  {
    label: t.nextRun,
    cell: ({ status: { nextRunAt, timeZone } }) =>
      nextRunAt ? (
        <>
          <RelativeTime at={nextRunAt} />
          <small class="quiet below">
            <RunTime at={nextRunAt} zone={timeZone} />
          </small>
        </>
      ) : (
        "–"
      ),
  },
];

function Groups({ rules }: { rules: RuleView[] }): VNode {
  const operates = useMay("operate");
  return (
    <>
      {[...new Set(rules.map(groupOf))].map((group) => (
        <Card
          key={group}
          title={group || t.noGroup}
          aside={group && <a href={link("schedule", { group })}>{t.inSchedule}</a>}
        >
          <Table
            class="rules"
            rows={rules.filter((rule) => groupOf(rule) === group)}
            keyOf={({ name }) => name}
            columns={columns()}
            actions={operates && ((rule) => <RuleActions rule={rule} inRow />)}
          />
        </Card>
      ))}
    </>
  );
}

export function RuleList({ query }: Pick<Route, "query">): VNode {
  const loaded = useLive(sources.rules);
  const [search, setSearch] = useState("");
  const show = query.show === "trouble" || query.show === "disabled" ? query.show : "all";
  const sought = search.trim().toLowerCase();
  const all = loaded.value;
  const found = all?.filter((rule) => SHOWS[show](rule) && wordsOf(rule).includes(sought));
  return (
    <>
      <Heading title={words.rules}>
        <NewLink home={["rules"]} label={t.create} />
      </Heading>
      <LoadStatus of={loaded} />
      {all && all.length > 0 && (
        <div class="filters spread">
          <TextField label={words.search} value={search} onValue={setSearch} />
          <Segments
            label={t.show}
            choices={{ all: words.all, trouble: t.withTrouble, disabled: words.disabled }}
            value={show}
            onChoice={(to) => location.replace(link("rules", { show: to === "all" ? undefined : to }))}
          />
        </div>
      )}
      {found?.length === 0 && <p class="card empty">{all?.length ? t.noneFound : t.empty}</p>}
      {found && (
        <ShowMore of={found.sort(byGroup)} atATime={SHOWN_AT_A_TIME}>
          {(shown) => <Groups rules={shown} />}
        </ShowMore>
      )}
    </>
  );
}
