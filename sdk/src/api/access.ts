import { z } from "zod";
import { instant } from "./instant.ts";

export const Role = z.enum(["admin", "operator", "viewer", "trigger"]);
export type Role = z.infer<typeof Role>;

export const TokenView = z.object({
  id: z.string(),
  name: z.string(),
  role: Role,
  activities: z.array(z.string()),
  contexts: z.array(z.string()),
  createdAt: instant,
  expiresAt: instant.nullable(),
});
export type TokenView = z.infer<typeof TokenView>;

/** Who a user is to an OpenID Connect provider: the ID token's `iss` and `sub`. */
export const Identity = z.object({ issuer: z.string(), subject: z.string() });
export type Identity = z.infer<typeof Identity>;

export const UserView = z.object({
  id: z.string(),
  name: z.string(),
  role: Role.nullable().describe("Null leaves it to the rules of the user's provider"),
  activities: z.array(z.string()),
  contexts: z.array(z.string()),
  hasPassword: z.boolean(),
  identity: Identity.nullable(),
  disabled: z.boolean(),
  createdAt: instant,
});
export type UserView = z.infer<typeof UserView>;

export const Me = z.object({
  id: z.string().nullable().describe("Such as `user:7` or `token:8`; null for the node's admin token"),
  name: z.string(),
  role: Role,
  activities: z.array(z.string()),
  contexts: z.array(z.string()),
  hasPassword: z.boolean(),
});
export type Me = z.infer<typeof Me>;

export const SignInChoices = z.object({
  signedIn: z.boolean(),
  publicUrl: z.string().optional().describe("Where browsers reach the node, if it was told"),
  providers: z.array(z.object({ name: z.string(), label: z.string() })),
});
export type SignInChoices = z.infer<typeof SignInChoices>;

/** Why a sign-in at a provider led back to `/#refused=…`. */
export type SignInRefusal = "failed" | "no-access";

export const AuditEntry = z.object({
  id: z.string(),
  at: instant,
  by: z.object({ id: z.string().nullable(), name: z.string() }),
  action: z.string().describe("The id of an operation in the OpenAPI document, or `signInFailed`"),
  target: z.string().describe("A path below /api/v1"),
  before: z.unknown(),
  after: z.unknown(),
  node: z.string(),
});
export type AuditEntry = z.infer<typeof AuditEntry>;

export const AuditVerdict = z.object({
  ok: z.boolean(),
  findings: z
    .array(z.object({ place: z.string().describe("`database`, or a path in the data folder"), message: z.string() }))
    .describe("The first 100"),
  node: z.string().describe("The node whose files were checked"),
  files: z.int(),
  seals: z.int(),
  entries: z.int().describe("Those under a seal"),
  unsealed: z.int().describe("Those since the last seal, which nothing vouches for yet"),
  head: z.string().nullable().describe("The SHA-256 of the last seal's line, which stands for all before it"),
  key: z.string().describe("The database's public Ed25519 key, in base64url"),
});
export type AuditVerdict = z.infer<typeof AuditVerdict>;
