import type { VNode } from "preact";
import type { FieldProps } from "../../forms/form-context.ts";
import { Group } from "../../forms/labelled.tsx";
import { weekdayName } from "../../i18n/days.ts";
import { t } from "./texts.ts";
import { DAY, type Hours, openSpans, sharedHours, type Week, weekOf, windowOf } from "./week.ts";

const percent = (minutes: number): string => `${(100 * minutes) / DAY}%`;

function Scale(): VNode {
  return (
    <div class="day-scale quiet" aria-hidden="true">
      {[0, 6, 12, 18, 24].map((hour) => (
        <span key={hour}>{hour}</span>
      ))}
    </div>
  );
}

function DayBar({ week, day }: { week: Week; day: number }): VNode {
  return (
    <div class="day-bar" aria-hidden="true">
      {openSpans(week, day).map(([start, end], index) => (
        <i key={index} style={{ left: percent(start), width: percent(end - start) }} />
      ))}
    </div>
  );
}

interface RowProps {
  name: string;
  hours?: Hours;
  open: boolean | "partly";
  onOpen(open: boolean): void;
  onHours(change: Hours): void;
  children: VNode;
}

function Row({ name, hours, open, onOpen, onHours, children }: RowProps): VNode {
  return (
    <div class="week-row">
      <label class="check">
        <input
          type="checkbox"
          checked={open === true}
          indeterminate={open === "partly"}
          onChange={() => onOpen(open !== true)}
        />
        {name}
      </label>
      {(["from", "to"] as const).map((end) => (
        <input
          key={end}
          type="time"
          class={hours?.[end] ? undefined : "quiet"}
          aria-label={t[end](name)}
          value={hours?.[end] ?? ""}
          onInput={(event) => onHours({ [end]: event.currentTarget.value || undefined })}
        />
      ))}
      {children}
    </div>
  );
}

/** A widget for a service's `window`. What is set in its first row is set for every day. */
export function WeekGrid(field: FieldProps): VNode {
  const week = weekOf(field.value);
  const first = week.find(Boolean);
  const agreed = (end: keyof Hours): string | undefined =>
    week.every((hours) => !hours || hours[end] === first?.[end]) ? first?.[end] : undefined;
  const usual = { from: agreed("from"), to: agreed("to") };
  const change = (next: Week): void => field.onChange(windowOf(next));
  return (
    <Group field={field} whole>
      <div class="week editable">
        <Row
          name={t.allDays}
          hours={usual}
          open={sharedHours(week) ? true : first ? "partly" : false}
          onOpen={(open) => change(week.map(() => (open ? { ...first } : undefined)))}
          onHours={(changed) => change(week.map(() => ({ ...usual, ...changed })))}
        >
          <Scale />
        </Row>
        {week.map((hours, day) => (
          <Row
            key={day}
            name={weekdayName(day)}
            hours={hours}
            open={hours !== undefined}
            onOpen={(open) => change(week.with(day, open ? usual : undefined))}
            onHours={(changed) => change(week.with(day, { ...hours, ...changed }))}
          >
            <DayBar week={week} day={day} />
          </Row>
        ))}
      </div>
    </Group>
  );
}

function inWords(hours?: Hours): string {
  if (!hours) return t.closed;
  return hours.from || hours.to ? `${hours.from ?? "00:00"}–${hours.to ?? "24:00"}` : t.allDay;
}

export function WeekChart({ window }: { window: unknown }): VNode {
  const week = weekOf(window);
  return (
    <div class="week">
      {week.map((hours, day) => (
        <div key={day} class="week-row">
          <span>{weekdayName(day)}</span>
          <span class="quiet">{inWords(hours)}</span>
          <DayBar week={week} day={day} />
        </div>
      ))}
    </div>
  );
}
