import { z } from "zod";
import type { DefinitionView } from "./definitions.ts";
import { instant } from "./instant.ts";

export const LANGUAGES = ["en", "cs", "sk"] as const;
export type Language = (typeof LANGUAGES)[number];

export const ServiceState = z.enum([
  "waiting-to-run",
  "running",
  "waiting-to-stop",
  "stopped",
  "disabled",
  "not-responding",
  "not-running",
]);
export type ServiceState = z.infer<typeof ServiceState>;

export const SERVICE_ACTIONS = ["run", "stop", "resume", "disable", "enable"] as const;
export type ServiceAction = (typeof SERVICE_ACTIONS)[number];

export const ServiceStatus = z.object({
  state: ServiceState,
  kind: z
    .enum(["system", "user", "offered", "managed"])
    .describe("`offered` by a plugin and not yet enabled or saved; `managed` comes and goes with another definition"),
  title: z.string().describe("In the settings' language"),
  description: z.string().nullable(),
  children: z.int(),
  actions: z.array(z.enum([...SERVICE_ACTIONS, "edit", "delete"])).describe("Those that would change something now"),
  stoppedBy: z.string().nullable().describe("The service, this or one above it, that is stopped or disabled"),
  still: z.boolean().describe("Nothing runs in its subtree; for MASTER, no job on any node either"),
  reason: z.string().nullable().describe("Why it is not responding, or why no node can start it"),
  node: z.string().nullable(),
  pid: z.int().nullable(),
  thread: z.int().nullable().describe("In its runner"),
  job: z.string().nullable().describe("The id of the cycle that is running"),
  text: z.string().nullable().describe("What it last said it was doing. Null for viewers"),
  lastRun: instant.nullable().describe("When its latest cycle began"),
  lastSuccess: instant.nullable(),
  nextRun: instant.nullable(),
  failures: z.int().describe("Cycles in a row that failed"),
  lastError: z.object({ message: z.string(), at: instant }).nullable().describe("Null for viewers"),
});
export type ServiceStatus = z.infer<typeof ServiceStatus>;

export type ServiceView = Omit<DefinitionView, "status"> & {
  spec: { parent: string | null; every?: string; enabled: boolean };
  status: ServiceStatus;
};
