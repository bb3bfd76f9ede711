import { type Identity, Role, type UserView } from "@millrace/sdk/api";
import { z } from "zod";
import { iso } from "../../../kernel/iso.ts";
import type { Kernel } from "../../../kernel/kernel.ts";
import { parseOrRefuse, Refusal } from "../../../kernel/refusal.ts";
import { noSuchName } from "../../../kernel/usual-refusals.ts";
import { checkGrants, Grants } from "../grants.ts";
import type { AccessStore } from "../operations.ts";
import { Password, type Passwords } from "./password.ts";
import type { Taken, UserChange, UserRecord } from "./queries.ts";

/** ASCII alone, so that no two names look alike in the audit. */
export const USER_NAME = /^[a-zA-Z0-9][\w.@+-]{0,127}$/;

const printable = z.string().regex(/^[ -~]{1,255}$/, "must be 1 to 255 printable ASCII characters");

export const UserFields = z
  .strictObject({
    role: Role.nullable().describe("Null leaves it to the rules of the user's provider"),
    activities: Grants.shape.activities.unwrap().describe("For a trigger: what it may start"),
    contexts: Grants.shape.contexts.unwrap().describe("Those that it may name"),
    password: Password.nullable().describe("Null allows no sign-in by password"),
    identity: z
      .strictObject({ issuer: printable, subject: printable })
      .nullable()
      .describe("Who the user is to an OpenID Connect provider"),
    disabled: z.boolean(),
  })
  .partial();

export const NewUser = z.strictObject({
  name: z.string().regex(USER_NAME, 'must be up to 128 letters, digits and "._@+-", and begin with a letter or digit'),
  ...UserFields.shape,
  role: UserFields.shape.role.unwrap(),
});

export const identityText = ({ issuer, subject }: Identity): string => JSON.stringify({ issuer, subject });

export function userView(user: UserRecord): UserView {
  return {
    id: String(user.id),
    name: user.name,
    role: user.role,
    activities: JSON.parse(user.activities),
    contexts: JSON.parse(user.contexts),
    hasPassword: user.password !== null,
    identity: JSON.parse(user.identity ?? "null"),
    disabled: user.disabled === 1,
    createdAt: iso(user.createdAt),
  };
}

const conflict = ({ taken }: Taken): Refusal =>
  Refusal.ofFields("conflict", [{ field: taken, message: "belongs to another user. Change that one, or delete it." }]);

/** What admins do with users. Names are kept in lower case, and taken in any. */
export class Users {
  readonly #kernel: Kernel;
  readonly #store: AccessStore;
  readonly #passwords: Passwords;

  constructor(kernel: Kernel, store: AccessStore, passwords: Passwords) {
    this.#kernel = kernel;
    this.#store = store;
    this.#passwords = passwords;
  }

  async find(name: string): Promise<UserRecord | undefined> {
    return USER_NAME.test(name) ? this.#store.findUser(name.toLowerCase()) : undefined;
  }

  async get(name: string): Promise<UserView> {
    const user = await this.find(name);
    if (!user) throw await this.#unknown(name);
    return userView(user);
  }

  async list(limit: number, before?: number): Promise<UserView[]> {
    return (await this.#store.listUsers(limit, before)).map(userView);
  }

  async create(request: unknown): Promise<UserView> {
    const { name, ...fields } = parseOrRefuse(NewUser, request);
    const given = await this.#checked(fields, fields.role);
    const { activities = "[]", contexts = "[]", password = null, identity = null, disabled = 0 } = given;
    const user = { name: name.toLowerCase(), role: fields.role, activities, contexts, password, identity, disabled };
    const created = await this.#store.createUser(user);
    if ("taken" in created) throw conflict(created);
    return userView(created);
  }

  async change(name: string, request: unknown): Promise<{ before: UserView; after: UserView; newPassword: boolean }> {
    const user = await this.get(name);
    const fields = parseOrRefuse(UserFields, request);
    const change = await this.#checked(fields, fields.role === undefined ? user.role : fields.role);
    const changed = await this.#store.changeUser(user.name, change);
    if (!changed) throw await this.#unknown(name);
    if ("taken" in changed) throw conflict(changed);
    return { before: userView(changed.before), after: userView(changed.after), newPassword: Boolean(fields.password) };
  }

  async delete(name: string): Promise<UserView> {
    const deleted = await this.#store.deleteUser((await this.get(name)).name);
    if (!deleted) throw await this.#unknown(name);
    return userView(deleted);
  }

  async #unknown(name: string): Promise<Refusal> {
    const known = (await this.#store.listUsers(1000)).map((user) => user.name);
    return noSuchName("user", name, known);
  }

  async #checked(fields: z.output<typeof UserFields>, role: Role | null): Promise<UserChange> {
    const { activities, contexts, password, identity, disabled } = fields;
    checkGrants(this.#kernel, { role, activities: activities ?? [], contexts: contexts ?? [] });
    return {
      role: fields.role,
      activities: activities && JSON.stringify(activities),
      contexts: contexts && JSON.stringify(contexts),
      password: password && (await this.#passwords.hash(password)),
      identity: identity && identityText(identity),
      disabled: disabled === undefined ? undefined : Number(disabled),
    };
  }
}
