import { z } from "zod";
import { instant } from "./instant.ts";
import { JobState } from "./jobs.ts";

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
  errors: z
    .array(z.object({ field: z.string(), message: z.string() }))
    .optional()
    .describe("Of an invalid one: what `message` says, by field"),
  warnings: z.array(z.string()).optional().describe("Of one that is saved, and may not do what was meant"),
});
export type Applied = z.infer<typeof Applied>;
