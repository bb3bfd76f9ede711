import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Tone } from "../api/job-states.ts";
import { formatBrief, formatClock, formatMinute } from "../i18n/format.ts";
import { roundTop } from "./scale.ts";
import "./charts.css";

export interface Series<Point> {
  label: string;
  tone: Tone;
  of(point: Point): number;
  /** It is a line, against an axis of its own on the right. */
  apart?: boolean;
}

interface Props<Point> {
  title: string;
  /** Oldest first. */
  points: Point[];
  /** The instants at the two ends of the axis. */
  from: number;
  to: number;
  series: Series<Point>[];
  format?(value: number): string;
  round?(highest: number): number;
}

/** Values over time. The legend gives the latest, or those under the pointer. */
export function Chart<Point extends { at: string }>({
  title,
  points,
  from,
  to,
  series,
  format = formatBrief,
  round = roundTop,
}: Props<Point>): VNode {
  const [pointer, setPointer] = useState<number>();
  const xs = points.map(({ at }) => Math.max(0, ((Date.parse(at) - from) / (to - from)) * 100));
  const distances = xs.map((x) => Math.abs(x - (pointer ?? 100)));
  const index = distances.lastIndexOf(Math.min(...distances));
  const point = points[index];
  const topOf = (apart: boolean): number =>
    round(Math.max(0, ...series.flatMap((each) => (Boolean(each.apart) === apart ? points.map(each.of) : []))));
  const [left, right] = [topOf(false), topOf(true)];
  const axis = (top: number, side: string): VNode => (
    <div class={`axis ${side}`}>
      <span>{format(top)}</span>
      <span>{format(top / 2)}</span>
      <span>0</span>
    </div>
  );

  function follow(event: PointerEvent): void {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    setPointer(((event.clientX - left) / width) * 100);
  }

  return (
    <section class="card chart" aria-label={title}>
      <div class="spread">
        <h2>{title}</h2>
        {pointer !== undefined && point && <small class="quiet">{formatClock(point.at)}</small>}
      </div>
      <p class="legend">
        {series.map(({ label, tone, of }) => (
          <span key={label} class={tone}>
            <strong>{point ? format(of(point)) : "–"}</strong> {label}{" "}
          </span>
        ))}
      </p>
      <div class="plot" aria-hidden="true">
        {axis(left, "left")}
        <svg
          viewBox="0 0 100 100"
          preserveAspectRatio="none"
          aria-hidden="true"
          onPointerMove={follow}
          onPointerLeave={() => setPointer(undefined)}
        >
          <path class="grid" d="M0 0H100M0 50H100M0 100H100" />
          {points.length > 0 &&
            series.map(({ label, tone, of, apart }) => {
              // A line along the floor would only hide the others.
              if (label !== series[0]?.label && !points.some(of)) return null;
              const line = points
                .map(
                  (each, at) => `${xs[at]?.toFixed(2)} ${(100 - (of(each) / (apart ? right : left)) * 100).toFixed(2)}`,
                )
                .join("L");
              return (
                <g key={label} class={tone}>
                  {!apart && <path class="area" d={`M${xs[0]} 100L${line}V100Z`} />}
                  <path class="line" d={`M${line}h0`} />
                </g>
              );
            })}
          {pointer !== undefined && point && <path class="pointer" d={`M${xs[index]} 0V100`} />}
        </svg>
        {series.some(({ apart }) => apart) && axis(right, `right ${series.find(({ apart }) => apart)?.tone}`)}
        <div class="axis times">
          <span>{formatMinute(from)}</span>
          <span>{formatMinute((from + to) / 2)}</span>
          <span>{formatMinute(to)}</span>
        </div>
      </div>
    </section>
  );
}
