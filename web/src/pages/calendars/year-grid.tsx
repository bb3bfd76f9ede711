import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import {
  addDays,
  addMonths,
  dayFormat,
  daysBetween,
  formatFullDay,
  localDate,
  WEEKDAYS,
  weekdayName,
  weekdayOf,
} from "../../i18n/days.ts";
import type { Range } from "./dates.ts";
import { t } from "./texts.ts";

const formatMonth = dayFormat({ month: "long" });
const ARROWS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  ArrowUp: -7,
  ArrowDown: 7,
  PageUp: -28,
  PageDown: 28,
};

interface Props {
  year: number;
  listed: Range[];
  /** The days of its country and its file, which a click cannot take away. */
  given: Set<string>;
  weekend: string[];
  onDays(range: Range, off: boolean): void;
}

/** A year's days as buttons. It is one stop for the Tab key, and the arrows move within it. */
export function YearGrid({ year, listed, given, weekend, onDays }: Props): VNode {
  const grid = useRef<HTMLDivElement>(null);
  const today = localDate(Date.now());
  const [current, setCurrent] = useState(today.startsWith(`${year}-`) ? today : `${year}-01-01`);
  const [clicked, setClicked] = useState<string>();
  const isListed = (date: string): boolean => listed.some(([first, last]) => first <= date && date <= last);

  function click(date: string, { shiftKey }: MouseEvent): void {
    if (shiftKey && clicked) onDays([clicked, date].sort() as Range, isListed(clicked));
    else if (isListed(date) || !given.has(date)) onDays([date, date], !isListed(date));
    setClicked(date);
  }

  function move(date: string, event: KeyboardEvent): void {
    const days = ARROWS[event.key];
    if (!days) return;
    event.preventDefault();
    grid.current?.querySelector<HTMLElement>(`[value="${addDays(date, days)}"]`)?.focus();
  }

  function day(date: string, index: number): VNode {
    const kind = isListed(date) ? "listed" : given.has(date) ? "given" : "";
    const name = formatFullDay(date) + (kind === "given" ? `: ${t.given}` : "");
    return (
      <button
        key={date}
        type="button"
        value={date}
        class={`${kind} ${weekend.includes(WEEKDAYS[weekdayOf(date)] as string) ? "weekend" : ""}`}
        style={index === 0 ? { gridColumnStart: weekdayOf(date) + 1 } : undefined}
        tabIndex={date === current ? 0 : -1}
        aria-label={name}
        title={name}
        aria-pressed={kind !== ""}
        aria-disabled={kind === "given"}
        aria-current={date === today ? "date" : undefined}
        onFocus={() => setCurrent(date)}
        onClick={(event) => click(date, event)}
        onKeyDown={(event) => move(date, event)}
      >
        {index + 1}
      </button>
    );
  }

  return (
    <div ref={grid} class="year-grid">
      {Array.from({ length: 12 }, (_, month) => addMonths(`${year}-01-01`, month)).map((first) => (
        <div key={first} class="month">
          <h3>{formatMonth(first)}</h3>
          {WEEKDAYS.map((weekday, index) => (
            <small key={weekday} aria-hidden="true">
              {weekdayName(index).slice(0, 2)}
            </small>
          ))}
          {Array.from({ length: daysBetween(first, addMonths(first, 1)) }, (_, index) =>
            day(addDays(first, index), index),
          )}
        </div>
      ))}
    </div>
  );
}
