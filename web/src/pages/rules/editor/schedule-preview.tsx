import type { SchedulePreview as Preview, RuleView } from "@millrace/sdk/api";
import { type Fields, isFields } from "@millrace/sdk/json";
import { createContext, type VNode } from "preact";
import { useContext, useState } from "preact/hooks";
import type { PanelProps } from "../../../definitions/panels.tsx";
import { language } from "../../../i18n/language.ts";
import { usePreview } from "../../../live/use-preview.ts";
import { Scrolling } from "../../../parts/scrolling.tsx";
import { RunTimes } from "../facts.tsx";
import { t as shared } from "../texts.ts";
import { PreviewBox } from "./preview-box.tsx";
import { namesDays } from "./schedule-input.tsx";
import { t } from "./texts.ts";

const NEXT = 8;
const MOST_IN_A_YEAR = 1000;
const YEAR = 366 * 86_400_000;

export const SavedRule = createContext<RuleView | undefined>(undefined);

/** A change to any of these moves the default of `validFrom` to the moment of saving. */
const counting = ({ type, interval = 1, every, calls, rule, at }: Fields): string =>
  JSON.stringify([type, interval, every, calls, rule, at]);

const isBlank = (value: unknown): boolean => value === "" || (Array.isArray(value) && value.length === 0);

/** The node would only refuse one that is not. */
const isFilledIn = (schedule: Fields): boolean =>
  !Object.values(schedule).some(isBlank) &&
  (schedule.type !== "monthly" || namesDays(schedule)) &&
  (schedule.type !== "continuous" || "every" in schedule);

function requestFor(
  { schedule, timeZone, validFrom, validTo, calendars }: Fields,
  saved?: RuleView,
): Fields | undefined {
  if (!isFields(schedule) || !isFilledIn(schedule)) return undefined;
  const countsOn = saved && !saved.spec.validFrom && counting(saved.spec.schedule) === counting(schedule);
  const from = validFrom ?? (countsOn ? saved.status.validFrom : null) ?? undefined;
  return { schedule, timeZone, validFrom: from, validTo, calendars, language: language.get() };
}

const useTimes = (request: Fields | undefined, count: number) =>
  usePreview(request && JSON.stringify(request), (api) =>
    api.send<Preview>("POST", "/schedules/preview", { ...request, count }),
  );

function YearAhead({ request }: { request?: Fields }): VNode | null {
  const { value, error } = useTimes(request, MOST_IN_A_YEAR + 1);
  if (!value) return error ? <p class="error-text">{error.message}</p> : null;
  const times = value.times.filter((at) => Date.parse(at) < Date.now() + YEAR);
  return (
    <>
      <p class="quiet">{times.length > MOST_IN_A_YEAR ? t.firstRuns(MOST_IN_A_YEAR) : t.runCount(times.length)}</p>
      <Scrolling class="preview-list">
        <RunTimes times={times.slice(0, MOST_IN_A_YEAR)} zone={value.timeZone} />
      </Scrolling>
    </>
  );
}

/** The draft's schedule in words, with the runs that it would have. */
export function SchedulePreview({ spec }: PanelProps): VNode {
  const request = requestFor(spec, useContext(SavedRule));
  const preview = useTimes(request, NEXT);
  const [yearShown, setYearShown] = useState(false);
  const { value } = preview;
  return (
    <PreviewBox title={shared.nextRuns} of={preview} unasked={!request && t.fillInSchedule}>
      {value && (
        <>
          <p class="in-words" aria-live="polite">
            <strong>{value.text}</strong> <span class="quiet">{value.timeZone}</span>
          </p>
          <RunTimes times={value.times} zone={value.timeZone} />
          {value.times.length === 0 && Object(spec.schedule).type !== "startup" && (
            <p class="error-text">{t.neverRuns}</p>
          )}
          {value.times.length === NEXT && (
            <details open={yearShown} onToggle={(event) => setYearShown(event.currentTarget.open)}>
              <summary>{t.yearAhead}</summary>
              {yearShown && <YearAhead request={request} />}
            </details>
          )}
        </>
      )}
    </PreviewBox>
  );
}
