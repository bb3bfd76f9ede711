import type { Identity } from "@millrace/sdk/api";
import { hashOf } from "../hashed-secret.ts";
import type { AccessStore } from "../operations.ts";
import type { UserRecord } from "../users/queries.ts";
import { identityText, USER_NAME } from "../users/users.ts";
import type { Claims } from "./role-rules.ts";

/** Adds the user whom a provider's rule lets in. Its name is only a label: one that is taken never leads to its holder. */
export async function enrol(store: AccessStore, who: Identity, sources: Claims[]): Promise<UserRecord> {
  const identity = identityText(who);
  const suggested = sources
    .flatMap((claims) => [claims.preferred_username, claims.email_verified === true && claims.email])
    .find((name): name is string => typeof name === "string" && USER_NAME.test(name));
  const base = suggested ?? "user";
  for (const name of [base, `${base.slice(0, 119)}-${hashOf(identity).slice(0, 8)}`]) {
    const fields = { role: null, activities: "[]", contexts: "[]", password: null, disabled: 0 };
    const created = await store.createUser({ ...fields, name: name.toLowerCase(), identity });
    if (!("taken" in created)) return created;
  }
  throw new Error(`the user "${base}" could not be added: another has its name or its identity`);
}
