import { z } from "zod";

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
  state: z.enum(["loaded", "unconfigured", "failed"]).describe("One that is `unconfigured` runs nothing"),
  background: z.boolean().describe("Whether it is included in background processing"),
  description: z.string().optional(),
  version: z.string().optional(),
  configurable: z.boolean().optional(),
  activities: z.array(z.string()),
  extensions: z.array(z.string()),
  error: z
    .object({ message: z.string(), file: z.string(), line: z.int().nullable() })
    .nullable()
    .describe("Of one that is `loaded`: why a newer version does not serve. Always null for a viewer"),
});
export type PluginView = z.infer<typeof PluginView>;

export const PluginSwitchView = PluginView.pick({ name: true, background: true });

export const PluginSettingsView = PluginSwitchView.extend({
  config: z.record(z.string(), z.unknown()).optional().describe("Each secret is a reference"),
  schema: z.record(z.string(), z.unknown()).optional().describe("The JSON Schema of `config`, in the answer to a GET"),
});
export type PluginSettingsView = z.infer<typeof PluginSettingsView>;
