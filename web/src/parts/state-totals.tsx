import type { JobState } from "@millrace/sdk/api";
import type { VNode } from "preact";
import type { Query } from "../api/client.ts";
import { JOB_STATES, STATE_LABELS } from "../api/job-states.ts";
import { formatCount } from "../i18n/format.ts";
import { translate } from "../i18n/texts.ts";
import { link } from "../shell/route.ts";
import "./state-totals.css";

interface Props {
  counts?: Record<JobState, number>;
  /** Only the newest jobs were counted. */
  partial?: boolean;
  filter?: Query;
}

/** A number for each state, which leads to those jobs of the filter. */
export function StateTotals({ counts, partial, filter }: Props): VNode {
  return (
    <section class="card totals" aria-label={translate(["Jobs by state", "Úlohy podle stavu", "Úlohy podľa stavu"])}>
      {JOB_STATES.map((state) => (
        <a key={state} class={`${state} ${counts?.[state] ? "some" : ""}`} href={link("jobs", { state, ...filter })}>
          <span>{STATE_LABELS[state]}</span>{" "}
          <strong>{counts ? formatCount(counts[state]) + (partial ? "+" : "") : "–"}</strong>
        </a>
      ))}
    </section>
  );
}
