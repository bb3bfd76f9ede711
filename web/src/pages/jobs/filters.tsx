import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Query } from "../../api/client.ts";
import { namesAt, SuggestingInput } from "../../forms/suggesting-input.tsx";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { NameFilter } from "../../parts/name-filter.tsx";
import { t } from "./texts.ts";

const ORIGINS = ["rule", "flow", "run", "profile", "service"] as const;
type Origin = (typeof ORIGINS)[number];

/** The filters in an address, less the state. */
export const filterIn = (query: Query): Query =>
  Object.fromEntries(["queue", "activity", ...ORIGINS].flatMap((name) => (query[name] ? [[name, query[name]]] : [])));

interface Props {
  filter: Query;
  onChange(change: Query): void;
}

function Choice({
  name,
  choices = [],
  filter,
  onChange,
}: Props & { name: "queue" | "activity"; choices?: { name: string }[] }): VNode {
  return (
    <NameFilter
      label={words[name]}
      names={choices.map((choice) => choice.name)}
      value={String(filter[name] ?? "")}
      onChoice={(to) => onChange({ [name]: to })}
    />
  );
}

function OriginFilter({ given, filter, onChange }: Props & { given?: Origin }): VNode {
  const [kind, setKind] = useState<Origin>(given ?? "rule");
  const [name, setName] = useState(String((given && filter[given]) ?? ""));
  const apply = (kind: Origin, name: string): void =>
    onChange({ ...(given && { [given]: undefined }), [kind]: name.trim() });
  function choose(kind: Origin): void {
    setKind(kind);
    setName("");
    if (given) apply(kind, "");
  }
  return (
    <div class="field origin">
      <label for={`origin-${given}`}>{t.origin}</label>
      <div class="joined" onChange={({ target }) => target instanceof HTMLInputElement && apply(kind, target.value)}>
        <SuggestingInput
          id={`origin-${given}`}
          value={name}
          placeholder={words.all}
          suggest={kind === "run" ? undefined : namesAt(`/${kind}s`)}
          onText={setName}
        />
        <select
          aria-label={t.originKind}
          value={kind}
          onChange={(event) => choose(event.currentTarget.value as Origin)}
        >
          {ORIGINS.map((origin) => (
            <option key={origin} value={origin}>
              {origin === "run" ? words.run : words[origin]}
            </option>
          ))}
        </select>
      </div>
    </div>
  );
}

export function Filters(props: Props): VNode {
  const queues = useLive(sources.definitions("queue"));
  const activities = useLive(sources.activities);
  const given = ORIGINS.filter((origin) => props.filter[origin]);
  return (
    <>
      <Choice {...props} name="queue" choices={queues.value} />
      <Choice {...props} name="activity" choices={activities.value} />
      {(given.length > 0 ? given : [undefined]).map((origin) => (
        <OriginFilter key={`${origin} ${origin && props.filter[origin]}`} {...props} given={origin} />
      ))}
    </>
  );
}
