import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import {
  formatDate,
  formatDateTime,
  formatDuration,
  formatInstant,
  formatMinute,
  formatRelative,
} from "../i18n/format.ts";

function useNow(): number {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  return Date.now();
}

export function RelativeTime({ at }: { at: string }): VNode {
  return (
    <time dateTime={at} title={formatInstant(at)}>
      {formatRelative(at, useNow())}
    </time>
  );
}

/** In the viewer's zone, with the time in `zone` beside it where that differs. */
export function Instant({
  at,
  zone,
  format = formatDateTime,
}: {
  at: string;
  zone?: string;
  format?: typeof formatDateTime;
}): VNode {
  const differs = zone && formatDateTime(at, zone) !== formatDateTime(at);
  const otherDay = zone && formatDate(at, zone) !== formatDate(at);
  return (
    <time dateTime={at} title={formatInstant(at)}>
      {format(at)}
      {differs && (
        <span class="quiet">
          {" "}
          ({(otherDay ? format : formatMinute)(at, zone)} {zone})
        </span>
      )}
    </time>
  );
}

function Stopwatch({ since }: { since: string }): VNode {
  return <>{formatDuration(useNow() - Date.parse(since))}</>;
}

interface Span {
  startedAt: string | null;
  endedAt: string | null;
}

/** How long an attempt took, or has taken so far. */
export function Elapsed({ span: { startedAt, endedAt }, running }: { span: Span; running: boolean }): VNode {
  if (startedAt && running) return <Stopwatch since={startedAt} />;
  return <>{startedAt && endedAt ? formatDuration(Date.parse(endedAt) - Date.parse(startedAt)) : "–"}</>;
}

/** For a table's cell. */
export const TimeOrDash = ({ at }: { at?: string | null }): VNode => (at ? <RelativeTime at={at} /> : <>–</>);
