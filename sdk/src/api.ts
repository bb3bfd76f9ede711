/** The documents that the HTTP API answers with: the source of its OpenAPI description and of its clients' types. */
import { z } from "zod";

const instant = z.iso.datetime();

export const JobState = z.enum(["scheduled", "queued", "running", "succeeded", "broken", "cancelled"]);
export type JobState = z.infer<typeof JobState>;

export const JobError = z.object({ message: z.string(), name: z.string().optional(), stack: z.string().optional() });
export type JobError = z.infer<typeof JobError>;

export const Accepted = z.object({ id: z.string(), state: JobState });
export type Accepted = z.infer<typeof Accepted>;

export const JobView = z.object({
  id: z.string(),
  activity: z.string(),
  queue: z.string(),
  context: z.string(),
  state: JobState,
  priority: z.int(),
  lockKey: z.string().nullable(),
  parentId: z.string().nullable().describe("The job that enqueued this one"),
  owner: z.string().nullable().describe("The id of the token or user that enqueued it, such as `token:7`"),
  input: z.unknown(),
  output: z.unknown(),
  truncated: z.literal(true).optional().describe("In a list: an input or output past 32 KB is given as null"),
  withheld: z.literal(true).optional().describe("For a viewer: input, output, error, progress and lock key are null"),
  error: JobError.nullable().describe("That of the last failed attempt, until the job succeeds"),
  progress: z.unknown(),
  attempts: z.int().describe("Those made so far, less those interrupted through no fault of the job"),
  node: z.string().nullable(),
  createdAt: instant,
  runAt: instant,
  startedAt: instant.nullable(),
  endedAt: instant.nullable(),
});
export type JobView = z.infer<typeof JobView>;

export const AttemptView = z.object({
  number: z.int().describe("An interrupted or snoozed attempt shares its number with the next"),
  outcome: z.enum(["running", "succeeded", "failed", "snoozed", "interrupted", "cancelled"]),
  node: z.string().nullable(),
  startedAt: instant.nullable(),
  endedAt: instant.nullable(),
  error: JobError.nullable(),
});
export type AttemptView = z.infer<typeof AttemptView>;

export const LogLine = z.object({
  id: z.string().describe("Also a cursor: the lines after this one"),
  attempt: z.int(),
  at: instant,
  level: z.enum(["debug", "info", "warn", "error"]),
  message: z.string(),
  fields: z.unknown().optional(),
});
export type LogLine = z.infer<typeof LogLine>;

export const Why = z.object({
  reason: z.enum([
    ...([
      "delayed",
      "retry-wait",
      "snoozed",
      "locked",
      "queue-paused",
      "queue-missing",
      "no-node",
      "disk-full",
    ] as const),
    ...(["context-missing", "plugin-not-in-context", "plugin-switched-off"] as const),
    ...(["rate-limited", "concurrency", "backlog", "starting", "running", "succeeded", "broken", "cancelled"] as const),
  ]),
  message: z.string(),
  holder: z.string().optional().describe("With `locked`: the job that holds the key"),
});
export type Why = z.infer<typeof Why>;

export const DefinitionView = z.object({
  name: z.string(),
  version: z.int(),
  spec: z.record(z.string(), z.unknown()),
  status: z.record(z.string(), z.unknown()),
});
export type DefinitionView = z.infer<typeof DefinitionView>;

export const QueueStatus = z.object({
  counts: z.record(JobState, z.int()),
  threads: z.int().describe("Threads at work for this queue, on all nodes"),
});
export type QueueStatus = z.infer<typeof QueueStatus>;
export type QueueView = Omit<DefinitionView, "status"> & { status: QueueStatus };

export const ContextStatus = z.object({
  queues: z.array(z.string()).describe("Those that name it"),
  unfinishedJobs: z.int().describe("Broken ones included"),
});
export type ContextStatus = z.infer<typeof ContextStatus>;
export type ContextView = Omit<DefinitionView, "spec" | "status"> & {
  spec: Record<"secrets" | "folders" | "readOnlyFolders" | "privileged" | "databaseRoles", string[]> & {
    plugins?: string[];
    hosts?: string[];
  };
  status: ContextStatus;
};

export const VersionView = z.object({
  version: z.int(),
  spec: z.record(z.string(), z.unknown()).nullable().describe("Null where the definition was deleted"),
  source: z.enum(["built-in", "file", "api"]),
  savedAt: instant,
});
export type VersionView = z.infer<typeof VersionView>;

/** One YAML document of a definition file. */
export const DefinitionDocument = z.strictObject({
  kind: z.string(),
  name: z.string(),
  spec: z.unknown().optional(),
  origin: z.string().max(2000).optional().describe("File and line, for messages"),
});
export type DefinitionDocument = z.infer<typeof DefinitionDocument>;

export const Applied = z.object({
  kind: z.string(),
  name: z.string(),
  result: z
    .enum(["created", "updated", "unchanged", "kept", "conflict", "invalid"])
    .describe("`kept`: this text was applied before, and a later edit stands"),
  message: z.string().optional(),
});
export type Applied = z.infer<typeof Applied>;

export const NodeView = z.object({
  name: z.string(),
  types: z.array(z.string()),
  state: z.enum(["up", "draining", "drained", "stopping", "stopped", "dead"]),
  version: z.string(),
  runtime: z.string(),
  threads: z.int().describe("Live job threads"),
  busyThreads: z.int(),
  maxThreads: z.int(),
  throttled: z.boolean(),
  loadFactor: z.number().describe("Busy threads as a share of `maxThreads`"),
  startedAt: instant,
  heartbeatAt: instant,
});
export type NodeView = z.infer<typeof NodeView>;

export const ActivityView = z.object({
  name: z.string(),
  description: z.string().optional(),
  input: z.record(z.string(), z.unknown()).optional().describe("A JSON Schema"),
  privileged: z.boolean().optional().describe("It needs an admin, or a context that grants it"),
});
export type ActivityView = z.infer<typeof ActivityView>;

export const PluginView = z.object({
  name: z.string().describe("That of its file, if it did not load"),
  file: z.string(),
  state: z.enum(["loaded", "failed"]),
  background: z.boolean().describe("Whether it is included in background processing"),
  description: z.string().optional(),
  version: z.string().optional(),
  activities: z.array(z.string()),
  extensions: z.array(z.string()),
  error: z
    .object({ message: z.string(), file: z.string(), line: z.int().nullable() })
    .nullable()
    .describe("Always null for a viewer"),
});
export type PluginView = z.infer<typeof PluginView>;

export const PluginSwitchView = PluginView.pick({ name: true, background: true });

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

export const SecretView = z.object({ name: z.string(), createdAt: instant, updatedAt: instant });
export type SecretView = z.infer<typeof SecretView>;

export const Rotated = z.object({
  newOutsideKey: z.boolean().describe("False if the key comes from MILLRACE_SECRET_KEY, and that has not changed"),
  secrets: z.int().describe("How many were encrypted again"),
});
export type Rotated = z.infer<typeof Rotated>;

/** RFC 9457 problem details. */
export const Problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  errors: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
});
export type Problem = z.infer<typeof Problem>;

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

/** Jobs that reached one state since the last event. `ids` lists up to 100 of them. */
export interface JobChange {
  queue: string;
  activity: string;
  state: JobState | "removed";
  count: number;
  ids: string[];
}

/** The server-sent events of `GET /api/v1/events`, by name. */
export interface ServerEvents {
  /** Sent first, and again after the node has lost its database for a while: from here on, no change is missed. */
  ready: { node: string };
  jobs: { changes: JobChange[] };
  definition: { kind: string; name: string };
  /** A node joined or left, or its state or its threads changed. */
  nodes: Record<string, never>;
}
