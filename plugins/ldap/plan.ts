/** What to change, given the directory, the users and the ledger. */
import { isDeepStrictEqual } from "node:util";
import type { UserView } from "@millrace/sdk/api";
import type { Directory, Person } from "./directory.ts";
import type { Made } from "./ledger.ts";
import type { Input, RoleRule } from "./options.ts";

export type Fields = Partial<Pick<UserView, "role" | "activities" | "contexts" | "identity" | "disabled">>;

export type Change =
  | { kind: "created"; name: string; dn: string; fields: Fields }
  | { kind: "changed" | "removed"; name: string; dn: string; fields: Fields; user: UserView };

export interface Plan {
  changes: Change[];
  /** Who was left alone, though the directory says otherwise, and why. */
  passedOver: string[];
}

export type Known = UserView & { made?: Made };

/** The API would refuse any other. */
const USER_NAME = /^[a-z\d][\w.@+-]{0,127}$/;

function fieldsOf({ rule, subject }: Person, { identity }: Pick<Input, "identity">): Fields {
  const { role, activities, contexts } = rule as RoleRule;
  return { role, activities, contexts, ...(identity && subject && { identity: { issuer: identity.issuer, subject } }) };
}

const sorted = (value: unknown): unknown => (Array.isArray(value) ? [...new Set(value)].sort() : value);

const news = (fields: Fields, user: UserView): Fields =>
  Object.fromEntries(
    Object.entries(fields).filter(
      ([key, value]) => !isDeepStrictEqual(sorted(value), sorted(user[key as keyof Fields])),
    ),
  );

export function plan({ people, doubts }: Directory, users: Known[], input: Pick<Input, "identity" | "remove">): Plan {
  const changes: Change[] = [];
  const passedOver: string[] = [];
  const wanted = new Map<string, Person>();
  const unclear = { names: new Set<string>(), dns: new Set<string>() };
  for (const person of people) {
    const { dn, name, rule } = person;
    if (name === undefined || !USER_NAME.test(name)) {
      unclear.dns.add(dn);
      if (rule) passedOver.push(`${dn} has no name that a user can have`);
    } else if (rule && wanted.has(name)) unclear.names.add(name);
    else if (rule) wanted.set(name, person);
  }
  for (const name of unclear.names) passedOver.push(`${name} is the name of several people`);

  const existing = new Set(users.map(({ name }) => name));
  for (const [name, person] of wanted)
    if (!existing.has(name) && !unclear.names.has(name))
      changes.push({ kind: "created", name, dn: person.dn, fields: fieldsOf(person, input) });

  for (const user of users) {
    const { name, made } = user;
    const person = wanted.get(name);
    if (!made && person) passedOver.push(`${name} is a user that this sync did not make`);
    if (!made || unclear.names.has(name) || (!person && unclear.dns.has(made.dn))) continue;
    const isInDoubt = doubts.some(({ role = user.role }) => role === user.role);
    if (person) {
      // One whom an admin has disabled stays so.
      const fields = news({ ...fieldsOf(person, input), ...(made.disabled && { disabled: false }) }, user);
      const isStale = person.dn !== made.dn || made.disabled;
      if ((isStale || Object.keys(fields).length > 0) && !(isInDoubt && "role" in fields))
        changes.push({ kind: "changed", name, dn: person.dn, fields, user });
    } else if (!isInDoubt && (!user.disabled || input.remove === "delete"))
      changes.push({ kind: "removed", name, dn: made.dn, fields: { disabled: true }, user });
  }
  return { changes: changes.sort((a, b) => Number(endsAdmin(a)) - Number(endsAdmin(b))), passedOver };
}

/** These come last, so that a successor is there before an admin goes. */
export function endsAdmin(change: Change): boolean {
  if (change.kind === "created" || change.user.role !== "admin" || change.user.disabled) return false;
  return change.fields.disabled === true || "role" in change.fields;
}

const canSignIn = ({ hasPassword, identity }: UserView): boolean => hasPassword || identity !== null;

/** One who cannot sign in is no successor for one who can. */
export const isLastAdmin = (admin: UserView, users: UserView[]): boolean =>
  !users.some(
    (other) =>
      other.name !== admin.name && other.role === "admin" && !other.disabled && (canSignIn(other) || !canSignIn(admin)),
  );
