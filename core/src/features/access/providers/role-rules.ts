import type { Granted } from "../grants.ts";
import { ownGrants, type Vouched } from "../sessions/sessions.ts";
import type { UserRecord } from "../users/queries.ts";
import type { ProviderSpec, RoleRule } from "./kind.ts";

export type Claims = Record<string, unknown>;

function holds(claims: Claims, { claim, value }: RoleRule): boolean {
  // Many providers let anyone type any address.
  if (claim === "email" && claims.email_verified !== true) return false;
  // Some providers name their claims by URLs, which have dots too.
  const path = Object.hasOwn(claims, claim) ? [claim] : claim.split(".");
  const found = path.reduce<unknown>((within, step) => (within as Claims | undefined)?.[step], claims);
  return [found].flat().includes(value);
}

/** Those of the claims that the rules ask about. `sources` are the ID token and the user info. */
export function claimsThatCount(rules: RoleRule[], sources: Claims[]): Vouched["claims"] {
  return rules
    .filter((rule) => sources.some((claims) => holds(claims, rule)))
    .map(({ claim, value }) => ({ claim, value }));
}

/** By the provider as it is defined now, so that a rule that is taken away is gone from open sessions too. */
export function grantsOf(
  spec: ProviderSpec | undefined,
  { issuer, claims }: Vouched,
  user?: UserRecord,
): Granted | undefined {
  if (spec?.issuer !== issuer) return undefined;
  const rule = spec.roles.find((each) =>
    claims.some(({ claim, value }) => claim === each.claim && value === each.value),
  );
  return (
    (user && ownGrants(user)) ?? (rule && { role: rule.role, activities: rule.activities, contexts: rule.contexts })
  );
}
