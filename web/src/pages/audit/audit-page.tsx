import type { AuditEntry, Page } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useLive } from "../../live/use-live.ts";
import { LoadStatus } from "../../parts/failure.tsx";
import { Heading } from "../../parts/heading.tsx";
import { Pager } from "../../parts/pager.tsx";
import { type AdminQuery, links } from "../../shell/route.ts";
import { Entry } from "./entry.tsx";
import "./audit.css";

const PAGE_SIZE = 25;
const FILTERS = [
  { name: "by", label: "Who", example: "admin-token" },
  { name: "action", label: "Action", example: "saveQueue" },
  { name: "target", label: "Target", example: "/queues/standard" },
];

export function AuditPage({ query: { by, action, target, cursor } }: { query: AdminQuery }): VNode {
  const filter: AdminQuery = { by, action, target };
  const query = { ...filter, cursor, limit: PAGE_SIZE };
  const entries = useLive<Page<AuditEntry>>({ key: JSON.stringify(query), load: (api) => api.get("/audit", query) });
  const filtered = Boolean(by || action || target);

  function submit(event: Event): void {
    event.preventDefault();
    location.assign(
      links.admin("audit", Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement)) as AdminQuery),
    );
  }

  return (
    <>
      <Heading title="Audit" />
      <form key={JSON.stringify(filter)} class="filters" onSubmit={submit}>
        {FILTERS.map(({ name, label, example }) => (
          <label key={name} class="field">
            {label}
            <input name={name} defaultValue={filter[name]} placeholder={example} />
          </label>
        ))}
        <button type="submit">Filter</button>
        {filtered && <a href={links.admin("audit")}>Clear filters</a>}
      </form>
      <div class="card">
        <LoadStatus of={entries} />
        {entries.value?.items.length === 0 && (
          <p class="empty">{filtered ? "No entry matches these filters." : "Nothing has been changed yet."}</p>
        )}
        {Boolean(entries.value?.items.length) && (
          <table class="audit">
            <thead>
              <tr>
                <th>Action</th>
                <th>Target</th>
                <th>Who</th>
                <th>Change</th>
                <th class="number">When</th>
              </tr>
            </thead>
            <tbody>
              {entries.value?.items.map((entry) => (
                <Entry key={entry.id} entry={entry} />
              ))}
            </tbody>
          </table>
        )}
        <Pager
          cursor={cursor}
          next={entries.value?.next}
          onCursor={(cursor) => location.assign(links.admin("audit", { ...filter, cursor }))}
        />
      </div>
    </>
  );
}
