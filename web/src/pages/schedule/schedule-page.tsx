import type { SchedulePage as Listed } from "@millrace/sdk/api";
import type { VNode } from "preact";
import type { Query } from "../../api/client.ts";
import { isDate, localDate } from "../../i18n/days.ts";
import { words } from "../../i18n/words.ts";
import { type Source, useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Heading } from "../../parts/heading.tsx";
import { NameFilter } from "../../parts/name-filter.tsx";
import { Stepper } from "../../parts/stepper.tsx";
import { Segments } from "../../parts/tabs.tsx";
import { link, type Route } from "../../shell/route.ts";
import { movesRules, rules } from "../rules/sources.ts";
import { t as ruleTexts } from "../rules/texts.ts";
import { Agenda } from "./agenda.tsx";
import { type Span, spanAround, titleOf, VIEWS } from "./span.ts";
import { withStreaksFolded } from "./streaks.ts";
import { t } from "./texts.ts";
import { Timeline } from "./timeline.tsx";
import "./schedule.css";

const RULES_IN_A_PAGE = 100;
/** Enough for a month of hourly runs; and for a rule alone, for a day of one a minute. */
const perRuleFor = ({ rule }: Query): number => (rule ? 3000 : 750);

function listed({ from, to }: Span, filter: Query): Source<Listed> {
  const query = { from: new Date(from).toISOString(), to: new Date(to - 1).toISOString(), ...filter };
  return {
    key: JSON.stringify(query),
    load: (api) => api.get("/schedule", { ...query, limit: RULES_IN_A_PAGE, perRule: perRuleFor(filter) }),
    changedBy: movesRules,
    rest: 3000,
  };
}

export default function SchedulePage({ query }: Route): VNode {
  const { group, rule, cursor } = query;
  const view = VIEWS.find((each) => each === query.view) ?? "day";
  const span = spanAround(isDate(query.date) ? query.date : localDate(Date.now()), view);
  const loaded = useLive(listed(span, { group, rule, cursor }));
  const all = useLive({ ...rules, held: true }).value ?? [];
  const hrefWith = (change: Query): string => link("schedule", { ...query, ...change });
  const filter = (change: Query): void => location.assign(hrefWith({ ...change, cursor: undefined }));
  const page = loaded.value;
  return (
    <>
      <Heading title={words.schedule}>
        <div class="buttons">
          <Segments
            label={t.span}
            choices={{ day: t.day, week: t.week, month: t.month }}
            value={view}
            onChoice={(to) => location.assign(hrefWith({ view: to }))}
          />
        </div>
      </Heading>
      <div class="filters">
        <NameFilter
          label={ruleTexts.group}
          names={all.flatMap(({ spec }) => spec.group || [])}
          value={group}
          onChoice={(to) => filter({ group: to, rule: undefined })}
        />
        <NameFilter
          label={words.rule}
          names={all.filter(({ spec }) => !group || spec.group === group).map(({ name }) => name)}
          value={rule}
          onChoice={(to) => filter({ rule: to })}
        />
      </div>
      <Card
        title={titleOf(span)}
        aside={
          <Stepper earlier={hrefWith({ date: span.previous })} later={hrefWith({ date: span.next })}>
            <a class="button" href={hrefWith({ date: undefined })}>
              {t.today}
            </a>
          </Stepper>
        }
      >
        <LoadStatus of={loaded} />
        {page?.items.length === 0 && <p class="empty">{t.empty}</p>}
        {page && page.items.length > 0 && (
          <Timeline {...page} span={span} perRule={perRuleFor(query)} hrefWith={hrefWith} />
        )}
        {(cursor || page?.next) && (
          <div class="buttons pager">
            {cursor && <a href={hrefWith({ cursor: undefined })}>{t.firstRules}</a>}
            {page?.next && <a href={hrefWith({ cursor: page.next })}>{t.moreRules}</a>}
          </div>
        )}
      </Card>
      {page && page.truncated.length > 0 && <p class="notice cancelled">{t.truncated(page.truncated.join(", "))}</p>}
      {page && page.items.length > 0 && (
        <Agenda
          items={rule && view === "day" ? page.items : withStreaksFolded(page.items)}
          zones={new Map(all.map(({ name, status }) => [name, status.timeZone]))}
        />
      )}
    </>
  );
}
