import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { JOB_STATES } from "../../api/job-states.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { LoadStatus } from "../../parts/failure.tsx";
import { Heading } from "../../parts/heading.tsx";
import { JobTable } from "../../parts/job-table.tsx";
import { Pager } from "../../parts/pager.tsx";
import { useMay } from "../../shell/me.ts";
import { type JobsQuery, links } from "../../shell/route.ts";

const PAGE_SIZE = 25;

interface FilterProps {
  label: string;
  value?: string;
  choices: string[];
  onChoice(choice: string): void;
}

function Filter({ label, value = "", choices, onChoice }: FilterProps): VNode {
  // A link may name a queue or an activity that is gone, while its jobs are still kept.
  const offered = !value || choices.includes(value) ? choices : [value, ...choices];
  return (
    <label class="field">
      {label}
      <select value={value} onChange={(event) => onChoice(event.currentTarget.value)}>
        <option value="">All</option>
        {offered.map((choice) => (
          <option key={choice} value={choice}>
            {choice}
          </option>
        ))}
      </select>
    </label>
  );
}

export function JobsPage({ query }: { query: JobsQuery }): VNode {
  const [held, setHeld] = useState(false);
  const jobs = useLive({ ...sources.jobs({ ...query, limit: PAGE_SIZE }), held });
  // A trigger may not learn what queues and activities there are.
  const watches = useMay("watch");
  const unlessWithheld = watches ? {} : { load: async () => [] };
  const queues = useLive({ ...sources.queues, ...unlessWithheld, changedBy: ({ name }) => name === "definition" });
  const activities = useLive({ ...sources.activities, ...unlessWithheld });
  const filters = [
    { name: "state", label: "State", choices: JOB_STATES },
    { name: "queue", label: "Queue", choices: queues.value?.map(({ name }) => name) ?? [] },
    { name: "activity", label: "Activity", choices: activities.value?.map(({ name }) => name).sort() ?? [] },
  ] as const;
  const filtered = filters.some(({ name }) => query[name]);
  const go = (change: JobsQuery): void => location.assign(links.jobs({ ...query, cursor: undefined, ...change }));

  function turnPage(cursor?: string): void {
    go({ cursor });
    scrollTo(0, 0);
  }

  return (
    <>
      <Heading title="Jobs" />
      <div class="filters">
        {filters
          .filter(({ name }) => watches || name === "state")
          .map(({ name, label, choices }) => (
            <Filter
              key={name}
              label={label}
              value={query[name]}
              choices={choices}
              onChoice={(to) => go({ [name]: to })}
            />
          ))}
        {filtered && <a href={links.jobs()}>Clear filters</a>}
        <label class="check">
          <input type="checkbox" checked={held} onChange={() => setHeld(!held)} /> Hold the list still
        </label>
      </div>
      <div class="card">
        <LoadStatus of={jobs} />
        {jobs.value &&
          (jobs.value.items.length > 0 ? (
            <JobTable jobs={jobs.value.items} />
          ) : (
            <p class="empty">{filtered ? "No job matches these filters." : "There are no jobs to show."}</p>
          ))}
        <Pager cursor={query.cursor} next={jobs.value?.next} onCursor={turnPage} />
      </div>
    </>
  );
}
