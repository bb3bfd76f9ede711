import type { CalendarView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { DefinitionEditor } from "../../definitions/editor.tsx";
import { NewLink } from "../../definitions/new-link.tsx";
import { weekdayLabels } from "../../i18n/days.ts";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { Heading, listOf } from "../../parts/heading.tsx";
import { LinkedNames } from "../../parts/linked-names.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { link, NEW, type Route } from "../../shell/route.ts";
import { CountryInput } from "./country-input.tsx";
import { DaysOff } from "./days-off.tsx";
import { IcsInput } from "./ics-input.tsx";
import { hints, labels, t } from "./texts.ts";
import { WeekendInput } from "./weekend-input.tsx";
import "./calendars.css";

/** Its status names the rules that use it. */
const changedBy = ({ name }: { name: string }): boolean => name === "definition";

const sourcesOf = ({ spec: { country, ics, dates } }: CalendarView): string =>
  [country && t.holidaysOf(country), ics && labels.ics, dates.length > 0 && t.entryCount(dates.length)]
    .filter(Boolean)
    .join(" · ") || words.none;

function CalendarList(): VNode {
  const calendars = useLive({ ...sources.definitions<CalendarView>("calendar"), changedBy });
  return (
    <>
      <Heading title={words.calendars}>
        <NewLink home={["calendars"]} label={t.create} />
      </Heading>
      <div class="card">
        <LiveTable
          of={calendars}
          empty={t.empty}
          keyOf={({ name }) => name}
          columns={[
            { label: words.name, cell: ({ name }) => <a href={link("calendars", name)}>{name}</a> },
            { label: t.daysOff, class: "note", cell: sourcesOf },
            { label: t.usedBy, class: "note", cell: ({ status }) => <LinkedNames page="rules" names={status.rules} /> },
          ]}
        />
      </div>
    </>
  );
}

function Standing({ name }: { name: string }): VNode {
  const status = useLive({ ...sources.definition<CalendarView>("calendar", name), changedBy }).value?.status;
  return (
    <>
      {status && status.rules.length > 0 && (
        <p class="quiet">
          {t.usedBy}: <LinkedNames page="rules" names={status.rules} />
        </p>
      )}
      {status && status.ignoredEvents > 0 && <p class="notice queued">{t.ignored(status.ignoredEvents)}</p>}
    </>
  );
}

export default function CalendarsPage({ path: [name] }: Route): VNode {
  if (!name) return <CalendarList />;
  return (
    <>
      <Heading title={name === NEW ? t.create : name} within={listOf("calendars")} />
      {name !== NEW && <Standing name={name} />}
      <DefinitionEditor
        kind="calendar"
        name={name}
        labels={{ ...labels, ...weekdayLabels("own weekend") }}
        hints={hints}
        widgets={{ ics: IcsInput, country: CountryInput, weekend: WeekendInput }}
        panels={[
          { title: t.sources, fields: ["country", "ics", "weekend"] },
          { title: t.daysOff, fields: ["dates"], Body: DaysOff },
        ]}
      />
    </>
  );
}
