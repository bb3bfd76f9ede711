import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Query } from "../../../api/client.ts";
import { STATE_LABELS } from "../../../api/job-states.ts";
import { localText } from "../../../forms/instant-input.tsx";
import { words } from "../../../i18n/words.ts";
import { link } from "../../../shell/route.ts";
import { t } from "./texts.ts";

export type Filter = Partial<Record<"q" | "profile" | "state" | "from" | "to", string>>;

const SOUGHT = { type: "search", name: "q", minLength: 3, maxLength: 200, autocomplete: "off" } as const;

function filterIn(form: HTMLFormElement): Query {
  const { q, from, to, ...others } = Object.fromEntries(new FormData(form)) as Filter;
  const instant = (typed?: string): string | undefined => typed && new Date(typed).toISOString();
  return { q: q?.trim(), ...others, from: instant(from), to: instant(to) };
}

const submitTo = (path: string[]) => (event: Event) => {
  event.preventDefault();
  location.assign(link(...path, filterIn(event.currentTarget as HTMLFormElement)));
};

export function QuickSearch(): VNode {
  return (
    <form onSubmit={submitTo(["backups"])}>
      <input {...SOUGHT} required aria-label={t.search} placeholder={t.search} />
    </form>
  );
}

function Menu({
  name,
  choices,
  value = "",
}: {
  name: "profile" | "state";
  choices: [string, string][];
  value?: string;
}): VNode {
  // A link may name a profile that is gone, while its backups are still kept.
  const offered = new Map([["", words.all], ...choices]);
  if (!offered.has(value)) offered.set(value, value);
  return (
    <label class="field">
      {words[name]}
      <select name={name} value={value} onChange={(event) => event.currentTarget.form?.requestSubmit()}>
        {[...offered].map(([choice, label]) => (
          <option key={choice} value={choice}>
            {label}
          </option>
        ))}
      </select>
    </label>
  );
}

interface Props {
  /** Of the page, whose address keeps the filter. */
  path: string[];
  filter: Filter;
  /** Absent on the page of one profile. */
  profiles?: string[];
}

export function Filters({ path, filter, profiles }: Props): VNode {
  const { q, from, to, state, profile } = filter;
  const form = useRef<HTMLFormElement>(null);
  // What is being typed stays until the address changes. A new form would lose the focus.
  useEffect(() => {
    for (const input of form.current?.querySelectorAll("input") ?? []) input.value = input.defaultValue;
  }, [q, from, to]);
  return (
    <search>
      <form ref={form} class="filters" onSubmit={submitTo(path)}>
        <label class="field sought-text">
          {t.search}
          <input {...SOUGHT} defaultValue={q ?? ""} placeholder={t.example} />
        </label>
        {profiles && <Menu name="profile" choices={profiles.map((name) => [name, name])} value={profile} />}
        <Menu name="state" choices={Object.entries(STATE_LABELS)} value={state} />
        {(["from", "to"] as const).map((end) => (
          <label key={end} class="field instant">
            {t[end]}
            <input type="datetime-local" name={end} max="9999-12-31T23:59" defaultValue={localText(filter[end])} />
          </label>
        ))}
        <button type="submit">{words.search}</button>
        {(q || from || to || state || (profiles && profile)) && <a href={link(...path)}>{words.clearFilters}</a>}
      </form>
    </search>
  );
}
