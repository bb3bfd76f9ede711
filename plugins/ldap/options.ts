import { secret, timespan, z } from "@millrace/sdk";

const dn = z.string().min(1).max(4096);
const filter = z.string().regex(/^\(.*\)$/s, "must be an LDAP filter in parentheses");
const attribute = z.string().regex(/^[a-zA-Z][\w-]*$/, "must be the name of an attribute");

const grant = {
  role: z.enum(["admin", "operator", "viewer", "trigger"]).describe("What its members get"),
  activities: z.array(z.string()).default([]).describe("For a trigger: what they may start"),
  contexts: z.array(z.string()).default([]).describe("Those that they may name"),
  mayBeEmpty: z.boolean().default(false).describe("Whether to believe an answer that it has no members"),
};

const rule = z.union([
  z.strictObject({ group: dn.describe("The DN of an entry with member, uniqueMember or memberUid"), ...grant }),
  z.strictObject({ filter: filter.describe("Of the people, those who match this too"), ...grant }),
]);
export type RoleRule = z.infer<typeof rule>;

export const input = z.strictObject({
  url: z
    .string()
    .regex(
      /^ldaps?:\/\/(?:[\w.-]+|\[[\da-fA-F:.]+\])(?::\d{1,5})?\/?$/,
      "must be ldaps://host or ldap://host, with a port if need be",
    )
    .describe("The directory"),
  starttls: z
    .boolean()
    .optional()
    .describe("For ldap://. Absent: required, unless the server is on this machine and there is no ca"),
  ca: z.string().optional().describe("The certificate, in PEM, of a private authority to trust"),
  bindDn: dn.describe("An account that can read the people and the groups"),
  password: secret(z.string().min(1)).describe("Its password"),
  baseDn: dn.describe("The people are below this entry"),
  filter: filter.default("(objectClass=person)").describe("Which entries are people who may have access"),
  nameAttribute: attribute.default("uid").describe("Gives the user's name"),
  identity: z
    .strictObject({
      issuer: z.string().min(1).max(255).describe("That of an OpenID Connect provider"),
      attribute: attribute.describe("Holds the person's subject there"),
    })
    .optional()
    .describe("Lets the users sign in through a provider"),
  roles: z.array(rule).min(1).max(100).describe("The first that a person fits decides. One who fits none is no user"),
  remove: z.enum(["disable", "delete"]).default("disable").describe("What becomes of a user who fits no more"),
  ignoreReferrals: z
    .boolean()
    .default(false)
    .describe("Whether an answer that refers to other servers counts as whole"),
  pageSize: z.int().min(1).max(10_000).default(500).describe("The entries of one page"),
  timeout: timespan().prefault("30s").describe("For each request"),
  api: z
    .strictObject({
      url: z
        .string()
        .regex(/^https?:\/\/\S+$/, "must be a URL")
        .describe("That of a node, without /api/v1"),
      token: secret().describe("A token with the role admin"),
    })
    .describe("Millrace itself"),
  owner: z.string().min(1).max(4096).optional().describe("Tells its users from those of another sync. Absent: baseDn"),
  dryRun: z.boolean().default(false).describe("Only reports what it would change"),
});
export type Input = z.infer<typeof input>;
