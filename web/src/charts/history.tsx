import type { History, HistorySample, HistorySpan } from "@millrace/sdk/api";
import { parseDuration } from "@millrace/sdk/duration";
import type { VNode } from "preact";
import { formatDuration } from "../i18n/format.ts";
import { preference } from "../i18n/preference.ts";
import { texts } from "../i18n/texts.ts";
import { words } from "../i18n/words.ts";
import * as sources from "../live/sources.ts";
import { useLive } from "../live/use-live.ts";
import { LoadStatus } from "../parts/failure.tsx";
import { Segments } from "../parts/tabs.tsx";
import { Chart, type Series } from "./chart.tsx";
import { roundDuration } from "./scale.ts";

const t = texts({
  span: ["Period of the charts", "Období grafů", "Obdobie grafov"],
  throughput: ["Jobs a minute", "Úloh za minutu", "Úloh za minútu"],
  backlog: ["Backlog", "Nevyřízené", "Nevybavené"],
  wait: ["Wait", "Čekání", "Čakanie"],
  against: ["Backlog against threads", "Nevyřízené úlohy a vlákna", "Nevybavené úlohy a vlákna"],
  succeeded: ["succeeded", "dokončeno", "dokončených"],
  broken: ["broken", "selhalo", "zlyhalo"],
  queued: ["queued", "ve frontě", "vo fronte"],
  oldest: ["of the oldest", "u nejstarší", "pri najstaršej"],
  atWork: ["at work", "v činnosti", "v činnosti"],
  threads: ["threads", "vlákna", "vlákna"],
});

const SHORTEST_AXIS = 120_000;
const SPANS: Record<HistorySpan, string> = { "10m": "10 min", "1h": "1 h", "24h": "24 h" };
const span = preference("span", Object.keys(SPANS) as HistorySpan[], "10m");

export const SpanChoice = (): VNode => (
  <Segments label={t.span} choices={SPANS} value={span.get()} onChoice={span.set} />
);

/** Throughput, backlog, wait and threads: of one queue, or of all. */
export function HistoryCharts({ queue }: { queue?: string }): VNode {
  const history = useLive<History>(sources.trend(span.get(), queue));
  const points = history.value?.samples ?? [];
  const to = Date.parse(points.at(-1)?.at ?? "") || Date.now();
  // A node that has just started would have all its samples in one corner.
  const known = Math.max(to - (Date.parse(points[0]?.at ?? "") || to), SHORTEST_AXIS);
  const frame = { points, from: to - Math.min(known, parseDuration(span.get()) as number), to };
  const rate = (state: "succeeded" | "broken"): Series<HistorySample> => ({
    label: t[state],
    tone: state,
    of: (sample) => (sample[state] * 60) / sample.seconds,
  });
  const backlog: Series<HistorySample> = { label: t.queued, tone: "queued", of: ({ backlog }) => backlog };
  const threads: Series<HistorySample> = { label: t.atWork, tone: "running", of: ({ threads }) => threads };
  return (
    <>
      {history.error && <LoadStatus of={history} />}
      <div class={queue ? "charts of-queue" : "charts"}>
        {queue && (
          <Chart {...frame} title={t.against} series={[backlog, { ...threads, label: t.threads, apart: true }]} />
        )}
        <Chart {...frame} title={t.throughput} series={[rate("succeeded"), rate("broken")]} />
        {!queue && <Chart {...frame} title={t.backlog} series={[backlog]} />}
        <Chart
          {...frame}
          title={t.wait}
          series={[{ label: t.oldest, tone: "scheduled", of: ({ wait }) => wait }]}
          format={formatDuration}
          round={roundDuration}
        />
        {!queue && <Chart {...frame} title={words.threads} series={[threads]} />}
      </div>
    </>
  );
}
