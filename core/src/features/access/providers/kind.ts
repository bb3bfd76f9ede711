import { z } from "zod";
import type { DefinitionKind } from "../../../kernel/definitions/kind.ts";
import type { Kernel } from "../../../kernel/kernel.ts";
import { shortList, within } from "../../../kernel/refusal.ts";
import { secretField } from "../../../kernel/secrets/field.ts";
import { checkGrants, Grants } from "../grants.ts";

const text = z.string().regex(/^[^\p{C}]{1,255}$/u, "must be 1 to 255 printable characters");

/** The answers of the provider are believed because they come over TLS. */
function isTrustworthy(issuer: string): boolean {
  if (!/^[!-~]{1,255}$/.test(issuer) || /[?#@]|\/\.well-known\//.test(issuer) || !URL.canParse(issuer)) return false;
  const { protocol, hostname } = new URL(issuer);
  return protocol === "https:" || (protocol === "http:" && ["localhost", "127.0.0.1", "[::1]"].includes(hostname));
}

const RoleRule = z.strictObject({
  claim: text.describe("Its name, or a path such as `realm_access.roles`"),
  value: text.describe("What the claim must be, or its list must hold"),
  ...Grants.shape,
});
export type RoleRule = z.output<typeof RoleRule>;

export const ProviderSpec = z.strictObject({
  issuer: z
    .string()
    .refine(
      isTrustworthy,
      "must be the issuer's https:// URL, with no query and no /.well-known/; http:// only on loopback",
    )
    .describe("Its `https` URL, or `http` on loopback. The endpoints come from its discovery document"),
  clientId: text.describe("Of the client that you registered there"),
  clientSecret: secretField.describe("Of that client"),
  clientAuth: z.enum(["basic", "post"]).default("basic").describe("How the secret is sent to the token endpoint"),
  label: text.optional().describe("On the sign-in page; the default is its name"),
  scopes: shortList(z.string().regex(/^[!#-[\]-~]{1,255}$/, "must be one scope"), 50)
    .default(["profile", "email"])
    .describe("Asked for besides `openid`"),
  roles: shortList(RoleRule, 200).default([]).describe("For users with no role of their own: the first that fits"),
});
export type ProviderSpec = z.output<typeof ProviderSpec>;

/** An OpenID Connect provider at which people sign in. */
export function providerKind(kernel: Kernel): DefinitionKind<ProviderSpec> {
  return {
    name: "provider",
    schema: ProviderSpec,
    builtIn: {},
    check(_name, { roles }) {
      for (const [index, rule] of roles.entries()) within(`roles.${index}`, () => checkGrants(kernel, rule));
    },
  };
}
