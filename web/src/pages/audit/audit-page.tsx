import type { AuditEntry, Page } from "@millrace/sdk/api";
import type { VNode } from "preact";
import type { Query } from "../../api/client.ts";
import { words } from "../../i18n/words.ts";
import { useLive } from "../../live/use-live.ts";
import { Heading } from "../../parts/heading.tsx";
import { Pager } from "../../parts/pager.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { RelativeTime } from "../../parts/time.tsx";
import { link, type Route } from "../../shell/route.ts";
import { Change } from "./change.tsx";
import { Seals } from "./seals.tsx";
import { t } from "./texts.ts";
import "./audit.css";

const PAGE_SIZE = 25;
const FILTERS = [
  { name: "by", example: "admin-token" },
  { name: "action", example: "saveQueue" },
  { name: "target", example: "/queues/standard" },
] as const;

const here = (query: Query = {}): string => link("admin", "audit", query);

export default function AuditPage({ query: { by, action, target, cursor } }: Route): VNode {
  const filter = { by, action, target };
  const query = { ...filter, cursor, limit: PAGE_SIZE };
  const entries = useLive<Page<AuditEntry>>({ key: JSON.stringify(query), load: (api) => api.get("/audit", query) });
  const filtered = Boolean(by || action || target);

  function submit(event: Event): void {
    event.preventDefault();
    location.assign(here(Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement)) as Query));
  }

  return (
    <>
      <Heading title={words.audit} />
      <Seals />
      <form key={JSON.stringify(filter)} class="filters" onSubmit={submit}>
        {FILTERS.map(({ name, example }) => (
          <label key={name} class="field">
            {t[name]}
            <input name={name} defaultValue={filter[name]} placeholder={example} />
          </label>
        ))}
        <button type="submit">{t.filter}</button>
        {filtered && <a href={here()}>{words.clearFilters}</a>}
      </form>
      <div class="card">
        <LiveTable
          class="audit"
          of={entries}
          empty={filtered ? t.noMatch : t.empty}
          keyOf={({ id }) => id}
          columns={[
            { label: t.action, cell: ({ action }) => <a href={here({ action })}>{action}</a> },
            { label: t.target, cell: ({ target }) => <a href={here({ target })}>{target}</a> },
            {
              label: t.by,
              cell: ({ by }) => (
                <>
                  <a href={here({ by: by.name })}>{by.name}</a> <span class="quiet">{by.id}</span>
                </>
              ),
            },
            { label: t.change, class: "note", cell: (entry) => <Change entry={entry} /> },
            { label: t.when, class: "number corner", cell: ({ at }) => <RelativeTime at={at} /> },
          ]}
        />
        <Pager
          cursor={cursor}
          next={entries.value?.next}
          onCursor={(cursor) => location.assign(here({ ...filter, cursor }))}
        />
      </div>
    </>
  );
}
