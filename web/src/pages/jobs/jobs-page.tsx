import type { JobCounts, JobState } from "@millrace/sdk/api";
import { Play } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Query } from "../../api/client.ts";
import { CYCLES, JOB_STATES, STATE_LABELS } from "../../api/job-states.ts";
import { formatCount } from "../../i18n/format.ts";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { NOTHING, useLive } from "../../live/use-live.ts";
import { Button } from "../../parts/buttons.tsx";
import { Heading } from "../../parts/heading.tsx";
import { Icon } from "../../parts/icon.tsx";
import { JobTable } from "../../parts/job-table.tsx";
import { Pager } from "../../parts/pager.tsx";
import { Tabs } from "../../parts/tabs.tsx";
import { useMay } from "../../shell/me.ts";
import { link, type Route } from "../../shell/route.ts";
import { BULK_STATES, type BulkAction, useBulk } from "./bulk.tsx";
import { Filters, filterIn } from "./filters.tsx";
import { t } from "./texts.ts";
import "./jobs.css";
import { LongChanges } from "./long-changes.tsx";

const PAGE_SIZE = 25;
const ACTIONS = Object.keys(BULK_STATES) as BulkAction[];

function GoToJob(): VNode {
  function submit(event: Event): void {
    event.preventDefault();
    const id = String(new FormData(event.currentTarget as HTMLFormElement).get("id"));
    location.assign(link("jobs", id.replace(/\D/g, "")));
  }
  return (
    <form onSubmit={submit}>
      <input
        class="job-id"
        name="id"
        aria-label={t.goTo}
        placeholder={`${t.goTo} #`}
        pattern="\s*#?\d+\s*"
        required
        autocomplete="off"
      />
    </form>
  );
}

export function JobsPage({ query }: Pick<Route, "query">): VNode {
  // A trigger may not learn what queues and activities there are, or how many jobs.
  const [watches, operates, starts] = [useMay("watch"), useMay("operate"), useMay("start")];
  const filter = filterIn(query);
  const state = JOB_STATES.find((state) => state === query.state);
  const filtered = Object.keys(filter).length > 0;
  const { cycles } = query;
  const sought = filtered || cycles ? filter : { exceptQueue: CYCLES };
  const listed = { state: query.state, ...filter, cycles, cursor: query.cursor };
  const address = link("jobs", listed);
  const [held, setHeld] = useState(false);
  const [ticked, setTicked] = useState({ address, ids: [] as string[] });
  const ids = ticked.address === address ? ticked.ids : [];
  const select = (ids: string[]): void => setTicked({ address, ids });
  const bulk = useBulk(() => {
    select([]);
    // A held list would go on showing the jobs as they were.
    setHeld(false);
  });
  // Rows that moved would be ticked by mistake.
  const jobs = useLive({
    ...sources.jobs({ state: query.state, ...sought, cursor: query.cursor, limit: PAGE_SIZE }),
    held: held || ids.length > 0,
  });
  const { counts, partial = false } =
    useLive<JobCounts | undefined>(watches ? sources.jobCounts(sought) : NOTHING).value ?? {};
  const countText = (count: number): string => formatCount(count) + (partial ? "+" : "");
  const items = jobs.value?.items ?? [];
  const go = (change: Query): void => location.assign(link("jobs", { ...listed, cursor: undefined, ...change }));

  function turnPage(cursor?: string): void {
    go({ cursor });
    scrollTo(0, 0);
  }

  const tab = (of?: JobState) => ({
    href: link("jobs", { state: of, ...filter, cycles }),
    current: of === state,
    label: (
      <>
        {of ? STATE_LABELS[of] : words.all}{" "}
        {of && counts && counts[of] > 0 && <span class={`badge ${of}`}>{countText(counts[of])}</span>}
      </>
    ),
  });

  function bulkButton(action: BulkAction): VNode | false {
    const fitting = items
      .filter((job) => ids.includes(job.id) && BULK_STATES[action].includes(job.state))
      .map(({ id }) => id);
    if (ids.length > 0)
      return (
        fitting.length > 0 && (
          <Button
            label={t.onSome(words[action], fitting.length)}
            asks
            onClick={() => bulk.ask({ action, ids: fitting })}
          />
        )
      );
    if (!state || !counts || !BULK_STATES[action].includes(state)) return false;
    const count = Math.max(counts[state], items.length);
    return (
      <Button
        label={t.onAll(words[action], countText(count))}
        asks
        onClick={() => bulk.ask({ action, filter: { ...sought, state } })}
      />
    );
  }

  return (
    <>
      <Heading title={words.jobs}>
        <div class="buttons">
          <GoToJob />
          {starts && (
            <a class="button primary" href={link("jobs", "new", { activity: filter.activity })}>
              <Icon of={Play} />
              {t.start}
            </a>
          )}
        </div>
      </Heading>
      <Tabs label={words.state} tabs={[tab(), ...JOB_STATES.map(tab)]} />
      <div class="filters">
        {watches && <Filters filter={filter} onChange={go} />}
        {filtered && <a href={link("jobs", { state })}>{words.clearFilters}</a>}
        {watches && !filtered && (
          <label class="check">
            <input
              type="checkbox"
              checked={Boolean(cycles)}
              onChange={() => go({ cycles: cycles ? undefined : "shown" })}
            />{" "}
            {t.cycles}
          </label>
        )}
        <label class="check">
          <input type="checkbox" checked={held} onChange={() => setHeld(!held)} /> {t.hold}
        </label>
      </div>
      {bulk.view}
      {watches && <LongChanges />}
      <div class="card">
        {operates && items.length > 0 && (
          <header class="bulk">
            <label class="check">
              <input
                type="checkbox"
                aria-label={t.selectPage}
                checked={ids.length === items.length}
                indeterminate={ids.length > 0 && ids.length < items.length}
                onChange={() => select(ids.length > 0 ? [] : items.map(({ id }) => id))}
              />
              {ids.length > 0 ? t.selected(ids.length) : t.selectPage}
            </label>
            <div class="buttons">{ACTIONS.map(bulkButton)}</div>
          </header>
        )}
        <JobTable
          of={jobs}
          empty={filtered || state ? t.noMatch : t.empty}
          lead={({ id }) =>
            operates && (
              <input
                type="checkbox"
                aria-label={t.select(id)}
                checked={ids.includes(id)}
                onChange={() => select(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id])}
              />
            )
          }
        />
        <Pager cursor={query.cursor} next={jobs.value?.next} onCursor={turnPage} />
      </div>
    </>
  );
}
