import type { HostRule, Reach } from "../../runner/messages.ts";
import { SYSTEM_CONTEXT } from "../../store/records.ts";
import type { Definitions } from "../definitions/definitions.ts";
import type { PluginSpec } from "../plugins/kind.ts";
import { OWN_PLUGIN, pluginOf } from "../plugins/names.ts";
import { Refusal, unknownName } from "../refusal.ts";
import { parseHostRule } from "./host-rule.ts";
import { type ContextSpec, leavesOut } from "./spec.ts";

/** What keeps an activity from running in a context. */
export type Bar = "context-missing" | "plugin-not-in-context" | "plugin-switched-off";

/** What jobs may use, by the definitions that are live on this node. A context that does not exist allows nothing. */
export class Contexts {
  readonly definitions: Definitions<ContextSpec>;
  readonly switches: Definitions<PluginSpec>;
  readonly #reaches = new WeakMap<ContextSpec, Reach>();

  constructor(definitions: Definitions<ContextSpec>, switches: Definitions<PluginSpec>) {
    this.definitions = definitions;
    this.switches = switches;
  }

  /** Its spec, or a Refusal of the field that names it. */
  checkName(context: string, field: string): ContextSpec {
    const spec = this.definitions.find(context)?.spec;
    if (spec) return spec;
    const message = unknownName(context, this.definitions.names(), "Define the context first, or leave it out.");
    throw Refusal.invalid({ field, message });
  }

  /** Refuses an activity that the context's list of plugins leaves out. A plugin that is switched off passes. */
  checkActivity(context: string, activity: string): void {
    const spec = this.checkName(context, "context");
    if (pluginOf(activity) === OWN_PLUGIN || !leavesOut(spec, pluginOf(activity))) return;
    throw Refusal.invalid({
      field: "context",
      message: `"${context}" does not have the plugin "${pluginOf(activity)}", so ${activity} cannot run in it. Add the plugin to its plugins, or use another context.`,
    });
  }

  inBackground(plugin: string): boolean {
    return this.switches.find(plugin)?.spec.background ?? true;
  }

  barOf(context: string, activity: string): Bar | undefined {
    const spec = this.definitions.find(context)?.spec;
    if (!spec) return "context-missing";
    if (pluginOf(activity) === OWN_PLUGIN) return undefined;
    if (leavesOut(spec, pluginOf(activity))) return "plugin-not-in-context";
    return spec.plugins || this.inBackground(pluginOf(activity)) ? undefined : "plugin-switched-off";
  }

  holdsSecret(context: string, secret: string): boolean {
    if (context === SYSTEM_CONTEXT) return true;
    const held = this.definitions.find(context)?.spec.secrets ?? [];
    return held.some((entry) => (entry.endsWith("*") ? secret.startsWith(entry.slice(0, -1)) : entry === secret));
  }

  grantsPrivileged(context: string, activity: string): boolean {
    return this.definitions.find(context)?.spec.privileged.includes(activity) ?? false;
  }

  reachOf(context: string): Reach {
    const spec = this.definitions.find(context)?.spec;
    if (!spec) return { context, hosts: [], folders: [] };
    let reach = this.#reaches.get(spec);
    if (!reach) {
      const hosts = context === SYSTEM_CONTEXT ? ["*", ...(spec.hosts ?? [])] : (spec.hosts ?? ["*"]);
      const folders = [
        ...spec.folders.map((path) => ({ path, write: true })),
        ...spec.readOnlyFolders.map((path) => ({ path, write: false })),
      ];
      reach = { context, hosts: hosts.map((host) => parseHostRule(host) as HostRule), folders };
      this.#reaches.set(spec, reach);
    }
    return reach;
  }
}
