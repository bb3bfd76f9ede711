import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { words } from "../../i18n/words.ts";
import { Card } from "../../parts/card.tsx";
import { Facts } from "../../parts/facts.tsx";
import { JsonText } from "../../parts/json-text.tsx";
import { Scrolling } from "../../parts/scrolling.tsx";
import { Elapsed, Instant } from "../../parts/time.tsx";
import { link } from "../../shell/route.ts";
import { nameOf, StepBadge } from "./part-table.tsx";
import type { Part } from "./sources.ts";
import { t } from "./texts.ts";

const Value = ({ label, value }: { label: string; value: unknown }): VNode => (
  <div class="part-value">
    <h3>{label}</h3>
    <JsonText value={value} />
  </div>
);

/** One step or item of a run. If it was `sought` by a click, it comes into view. */
export function PartCard({ part, withheld, sought }: { part: Part; withheld?: boolean; sought: boolean }): VNode {
  const { state, jobId, flow, startedAt, error } = part;
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (sought) top.current?.querySelector(".facts")?.scrollIntoView({ block: "nearest" });
  }, [sought]);
  return (
    <div ref={top}>
      <Card
        title={"name" in part ? t.stepNamed(part.name) : nameOf(part)}
        aside={
          jobId && (
            <a href={link("jobs", jobId)}>{state === "broken" && !part.counts ? t.mendJob(jobId) : t.openJob(jobId)}</a>
          )
        }
      >
        <Facts
          of={[
            [words.state, <StepBadge state={state} />],
            [words.activity, part.activity],
            [words.flow, flow && <a href={link("flows", flow)}>{flow}</a>],
            [t.after, "after" in part && part.after.join(", ")],
            [t.started, startedAt && <Instant at={startedAt} />],
            [words.duration, startedAt && <Elapsed span={part} running={state === "running"} />],
          ]}
        />
        {error && state !== "succeeded" && (
          <Scrolling class="json error-text part-value">
            <pre>{error.message}</pre>
          </Scrolling>
        )}
        {part.truncated && <p class="padded quiet part-value">{t.tooLarge}</p>}
        {!withheld && !part.truncated && "item" in part && <Value label={t.itemValue} value={part.item} />}
        {!withheld && !part.truncated && state === "succeeded" && !part.counts && (
          <Value label={words.output} value={part.output} />
        )}
      </Card>
    </div>
  );
}
