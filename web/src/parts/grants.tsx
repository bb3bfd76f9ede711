import type { Role, UserView } from "@millrace/sdk/api";
import type { VNode } from "preact";

type Granted = Pick<UserView, "role" | "activities" | "contexts">;

/** As they are typed. No role is the empty text. */
export type TypedGrants = Record<keyof Granted, string>;

export const ROLE_MEANINGS: Record<Role, string> = {
  viewer: "sees states and counts, and no data",
  trigger: "starts named activities, and reads its own jobs",
  operator: "runs, retries and stops jobs",
  admin: "may do everything",
};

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
        Role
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
          Activities that it may start
          <input value={value.activities} placeholder="shop.invoice, mail.*" onInput={set("activities")} />
        </label>
      )}
      {namesContexts(value.role) && (
        <label class="field">
          Contexts that it may name
          <input value={value.contexts} onInput={set("contexts")} />
        </label>
      )}
    </>
  );
}

export function Grants({ of: { role, activities, contexts } }: { of: Granted }): VNode {
  return (
    <>
      {role ?? <span class="quiet">by the provider's rules</span>}
      {activities.length > 0 && <span class="quiet"> of {activities.join(", ")}</span>}
      {contexts.length > 0 && <span class="quiet"> in {contexts.join(", ")}</span>}
    </>
  );
}
