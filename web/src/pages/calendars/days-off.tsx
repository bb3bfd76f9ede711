import type { CalendarDays } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { type Api, pathOf } from "../../api/client.ts";
import type { PanelProps } from "../../definitions/panels.tsx";
import { useFaults } from "../../forms/labelled.tsx";
import { addDays, daysBetween } from "../../i18n/days.ts";
import { usePreview } from "../../live/use-preview.ts";
import { Stepper } from "../../parts/stepper.tsx";
import { useMay } from "../../shell/me.ts";
import { link, useRoute } from "../../shell/route.ts";
import { type Range, rangesIn, withDays } from "./dates.ts";
import { t } from "./texts.ts";
import { USUAL_WEEKEND } from "./weekend-input.tsx";
import { YearGrid } from "./year-grid.tsx";

/** The panel of a calendar's `dates`, which shows all its days off. */
export function DaysOff({ spec, onChange }: PanelProps): VNode {
  const administers = useMay("administer");
  const { path, query } = useRoute();
  const name = path[1] as string;
  const year = /^(19|[2-8]\d)\d\d$/.test(query.year ?? "") ? Number(query.year) : new Date().getFullYear();
  const { country, ics, weekend } = spec;
  // Only admins may send a draft, and only they can have one.
  const load = (api: Api): Promise<CalendarDays> =>
    administers
      ? api.send("POST", `/calendars/preview?year=${year}`, { country, ics })
      : api.get(pathOf("/calendars", name, "days"), { year });
  const preview = usePreview(country || ics ? JSON.stringify([year, country, ics]) : undefined, load);

  const dates = Array.isArray(spec.dates) ? spec.dates : [];
  const [first, last] = [`${year}-01-01`, `${year}-12-31`];
  const listed = rangesIn(dates).filter(([from, to]) => from <= last && to >= first);
  const given = new Set(preview.value?.days);
  const isOff = (date: string): boolean => given.has(date) || listed.some(([from, to]) => from <= date && date <= to);
  const count = Array.from({ length: daysBetween(first, last) + 1 }, (_, index) => addDays(first, index)).filter(
    isOff,
  ).length;
  const onDays = (range: Range, off: boolean): void => onChange({ ...spec, dates: withDays(dates, range, off) });
  const faults = [...useFaults(["dates"], true), ...(preview.error ? [preview.error.message] : [])];

  return (
    <div class="stack" aria-busy={preview.stale}>
      <div class="spread">
        <Stepper
          earlier={link("calendars", name, { year: year - 1 })}
          later={link("calendars", name, { year: year + 1 })}
        >
          <strong class="year">{year}</strong>
        </Stepper>
        <span aria-live="polite">{t.dayCount(count)}</span>
        <ul class="days-legend at-end">
          <li class="listed">{t.listed}</li>
          <li class="given">{t.given}</li>
          <li class="weekend">{t.weekend}</li>
        </ul>
      </div>
      {faults.map((fault) => (
        <p key={fault} class="error-text">
          {fault}
        </p>
      ))}
      <YearGrid
        key={year}
        {...{ year, listed, given, onDays }}
        weekend={Array.isArray(weekend) ? weekend : USUAL_WEEKEND}
      />
      {administers && <p class="quiet">{t.howToClick}</p>}
    </div>
  );
}
