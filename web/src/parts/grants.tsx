import type { Role, UserView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import type { Api } from "../api/client.ts";
import { namesAt } from "../forms/suggesting-input.tsx";
import { texts } from "../i18n/texts.ts";
import { words } from "../i18n/words.ts";
import { useLive } from "../live/use-live.ts";

export const ROLE_MEANINGS: Record<Role, string> = texts({
  viewer: ["sees states and counts, and no data", "vidí stavy a počty, ne data", "vidí stavy a počty, nie údaje"],
  trigger: [
    "starts named activities, and reads its own jobs",
    "spouští určené aktivity a čte své úlohy",
    "spúšťa určené aktivity a číta svoje úlohy",
  ],
  operator: ["runs, retries and stops jobs", "spouští, opakuje a zastavuje úlohy", "spúšťa, opakuje a zastavuje úlohy"],
  admin: ["may do everything", "smí vše", "smie všetko"],
});

const t = texts({
  activities: ["Activities that it may start", "Aktivity, které smí spouštět", "Aktivity, ktoré smie spúšťať"],
  addGrant: [
    "Add an activity, a flow or a profile",
    "Přidat aktivitu, tok nebo profil",
    "Pridať aktivitu, tok alebo profil",
  ],
  contexts: ["Contexts that it may name", "Kontexty, které smí použít", "Kontexty, ktoré smie použiť"],
  byProvider: ["by the provider's rules", "podle pravidel poskytovatele", "podľa pravidiel poskytovateľa"],
  ofActivities: (names: string) => [`of ${names}`, `pro ${names}`, `pre ${names}`],
  inContexts: (names: string) => [`in ${names}`, `v ${names}`, `v ${names}`],
});

type Granted = Pick<UserView, "role" | "activities" | "contexts">;

/** As they are typed. No role is the empty text. */
export type TypedGrants = Record<keyof Granted, string>;

export function typedGrants(
  { role, activities, contexts }: Granted = { role: "viewer", activities: [], contexts: [] },
): TypedGrants {
  return { role: role ?? "", activities: activities.join(", "), contexts: contexts.join(", ") };
}

const namesIn = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);
const namesContexts = (role: string): boolean => role === "operator" || role === "trigger";

export function grantsFrom({ role, activities, contexts }: TypedGrants): Granted {
  return {
    role: (role as Role) || null,
    activities: role === "trigger" ? namesIn(activities) : [],
    contexts: namesContexts(role) ? namesIn(contexts) : [],
  };
}

/** Each list of what a trigger can start, with what stands before its names in a grant. */
const GRANTABLE = { activities: "", flows: "flow:", profiles: "profile:" };

function GrantMenu({ given, onGrant }: { given: string[]; onGrant(name: string): void }): VNode {
  const load = (api: Api) =>
    Promise.all(
      Object.entries(GRANTABLE).map(async ([list, prefix]) => ({
        list: list as keyof typeof GRANTABLE,
        names: (await namesAt(`/${list}`)(api)).map((name) => prefix + name),
      })),
    );
  const lists = useLive({ key: "grantable", load, held: true }).value ?? [];
  return (
    <select aria-label={t.addGrant} value="" onChange={(event) => onGrant(event.currentTarget.value)}>
      <option value="">{t.addGrant}…</option>
      {lists.map(
        ({ list, names }) =>
          names.length > 0 && (
            <optgroup key={list} label={words[list]}>
              {names
                .filter((name) => !given.includes(name))
                .map((name) => (
                  <option key={name} value={name}>
                    {name}
                  </option>
                ))}
            </optgroup>
          ),
      )}
    </select>
  );
}

interface Props {
  value: TypedGrants;
  /** The label of the choice of no role, if there is one. */
  none?: string;
  onChange(value: TypedGrants): void;
}

export function GrantFields({ value, none, onChange }: Props): VNode {
  const set = (field: keyof Granted) => (event: Event) =>
    onChange({ ...value, [field]: (event.currentTarget as HTMLInputElement).value });
  return (
    <>
      <label class="field">
        {words.role}
        <select value={value.role} onChange={set("role")}>
          {Object.entries(ROLE_MEANINGS).map(([role, meaning]) => (
            <option key={role} value={role}>
              {role}: {meaning}
            </option>
          ))}
          {none && <option value="">{none}</option>}
        </select>
      </label>
      {value.role === "trigger" && (
        <label class="field">
          {t.activities}
          <input
            value={value.activities}
            placeholder="shop.invoice, mail.*, flow:nightly"
            onInput={set("activities")}
          />
        </label>
      )}
      {value.role === "trigger" && (
        <GrantMenu
          given={namesIn(value.activities)}
          onGrant={(name) => onChange({ ...value, activities: [...namesIn(value.activities), name].join(", ") })}
        />
      )}
      {namesContexts(value.role) && (
        <label class="field">
          {t.contexts}
          <input value={value.contexts} onInput={set("contexts")} />
        </label>
      )}
    </>
  );
}

export function Grants({ of: { role, activities, contexts } }: { of: Granted }): VNode {
  return (
    <>
      {role ?? <span class="quiet">{t.byProvider}</span>}
      {activities.length > 0 && <span class="quiet"> {t.ofActivities(activities.join(", "))}</span>}
      {contexts.length > 0 && <span class="quiet"> {t.inContexts(contexts.join(", "))}</span>}
    </>
  );
}
