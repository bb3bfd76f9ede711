import { basename, isAbsolute, relative } from "node:path";
import type { PluginView } from "@millrace/sdk/api";
import { withSecrets } from "@millrace/sdk/executor/with-secrets";
import type { ActivityManifest, Answer, LoadError, PluginSource } from "../../runner/messages.ts";
import type { Outdated } from "../events.ts";
import { fingerprint } from "../fingerprint.ts";
import type { Parts } from "../parts.ts";
import type { FieldFault } from "../refusal.ts";
import type { RunnerSetup } from "../runners/runner-process.ts";
import { type Config, configFault, secretFieldsOf } from "./config.ts";
import { type Inspected, inspectPlugins, type Loaded } from "./inspect.ts";
import { findPluginSources } from "./sources.ts";

/** A single death may have had another cause, such as a kill from outside. */
const CRASHES_ALLOWED = 2;

/** The plugins of this node: which have loaded, and why the others have not. */
export class LocalPlugins {
  readonly #parts: Parts;
  readonly #setup: RunnerSetup;
  readonly #configs = new Map<string, string>();
  readonly #crashes = new Map<PluginSource, number>();
  readonly configOf: (plugin: string) => Config | undefined;
  #plugins: Inspected[] = [];
  /** Those that have loaded, and whose configuration fits. */
  serving: Loaded[] = [];
  activities: ReadonlyMap<string, ActivityManifest> = new Map();
  extensions: ReadonlySet<string> = new Set();
  /** The plugins' activities, and the features' own that run in threads. */
  runnable: ReadonlyMap<string, ActivityManifest> = new Map();
  readonly #own = new Map<string, ActivityManifest>();

  constructor(parts: Parts, setup: RunnerSetup, configOf: LocalPlugins["configOf"]) {
    this.#parts = parts;
    this.#setup = setup;
    this.configOf = configOf;
    parts.events.on("definition-live", ({ kind, name }) => kind === "plugin" && this.#reconfigure(name));
    parts.events.on("secret", ({ name }) => this.#secretChanged((secret) => secret === name));
    parts.events.on("connection", ({ up }) => up && this.#secretChanged(() => true));
  }

  /** Inspects the project's plugins, and publishes what they offer to the catalogue. */
  async load(node: string): Promise<void> {
    const sources = await findPluginSources(this.#setup.settings.folder);
    this.#plugins = [];
    for (const plugin of await inspectPlugins(this.#setup, sources)) {
      const checked = this.#unlessClashing(plugin);
      this.#plugins.push(checked);
      if ("error" in checked) this.#report(checked.error);
    }
    this.#changed();
    await this.publish(node);
  }

  /** Lets the node run one of the activities that `job-thread.ts` lists. */
  offerOwn(activity: string, jobsPerThread = 1): void {
    this.#own.set(activity, { jobsPerThread, ownRunner: false });
    this.#changed();
  }

  async publish(node: string): Promise<void> {
    await this.#parts.store.publishPlugins(
      node,
      this.loaded.map(({ manifest }) => ({ plugin: manifest.name, manifest: JSON.stringify(manifest) })),
    );
  }

  get loaded(): Loaded[] {
    return this.#plugins.filter((plugin) => "manifest" in plugin);
  }

  filledConfig(name: string): Promise<Answer> {
    const schema = this.#find(name)?.manifest.config;
    return withSecrets(schema, this.configOf(name) ?? {}, (secret) => this.#parts.secrets.read(secret));
  }

  /** What the plugin's own schema finds in a configuration, with the refinements that its JSON Schema cannot state. */
  async tryConfig(name: string, trialConfig: string): Promise<FieldFault[]> {
    const source = this.#find(name)?.source;
    const [tried] = source ? await inspectPlugins(this.#setup, [{ ...source, trialConfig }]) : [];
    return (tried && "error" in tried && tried.error.faults) || [];
  }

  /** Takes a plugin out of service that loaded at first, and then failed in a job thread. Its jobs wait. */
  disable(source: PluginSource, error: Partial<LoadError> & { message: string }): void {
    const plugin = this.loaded.find((each) => each.source === source);
    if (!plugin) return;
    const failed = { source, error: { ...plugin.at, ...error } };
    this.#plugins = this.#plugins.with(this.#plugins.indexOf(plugin), failed);
    this.#report(failed.error);
    this.#changed();
  }

  /** A job thread died while it was loading this plugin, and no job can have been the cause. */
  crashedLoading(source: PluginSource, how: string): void {
    const crashes = (this.#crashes.get(source) ?? 0) + 1;
    this.#crashes.set(source, crashes);
    if (crashes > CRASHES_ALLOWED) this.disable(source, { message: `it ${how} while loading in a job thread` });
  }

  views(): Omit<PluginView, "background">[] {
    return this.#plugins.map((plugin): Omit<PluginView, "background"> => {
      const file = this.#shortPath("at" in plugin ? plugin.at.file : plugin.source.specifier);
      if ("error" in plugin) {
        const name = plugin.source.kind === "path" ? basename(file).replace(/\.\w+$/, "") : plugin.source.specifier;
        const { message, line } = plugin.error;
        const error = { message, line, file: this.#shortPath(plugin.error.file) };
        return { name, file, state: "failed", activities: [], extensions: [], error };
      }
      const { name, description, version, activities, extensions } = plugin.manifest;
      const offers = { activities: Object.keys(activities), extensions: Object.keys(extensions) };
      const isBundled = plugin.source.kind === "bundled";
      const fault = this.#configFault(plugin);
      // Nobody has asked for a bundled plugin until it is given a configuration.
      const shown = fault !== undefined && !(isBundled && !this.configOf(name));
      return {
        name,
        file: isBundled ? "(bundled)" : file,
        state: fault === undefined ? "loaded" : "unconfigured",
        configurable: plugin.manifest.config && true,
        description,
        version,
        ...offers,
        error: shown ? { file, line: plugin.at.line, message: fault } : null,
      };
    });
  }

  #unlessClashing(plugin: Inspected): Inspected {
    if ("error" in plugin) return plugin;
    const first = this.loaded.find(({ manifest }) => manifest.name === plugin.manifest.name);
    if (!first) return plugin;
    // A release that bundles a new plugin must not put a project's own out of service.
    if (first.source.kind === "bundled" && first.manifest.name !== "core") {
      this.#parts.log.info({ plugin: first.manifest.name }, "a plugin of the project takes the place of a bundled one");
      this.#plugins = this.#plugins.filter((each) => each !== first);
      return plugin;
    }
    const other = first.source.kind === "bundled" ? "a bundled plugin" : this.#shortPath(first.at.file);
    return {
      source: plugin.source,
      error: { ...plugin.at, message: `its name "${plugin.manifest.name}" clashes with that of ${other}. Rename one.` },
    };
  }

  #find(name: string): Loaded | undefined {
    return this.loaded.find(({ manifest }) => manifest.name === name);
  }

  #configFault({ manifest }: Loaded): string | undefined {
    return configFault(manifest, this.configOf(manifest.name));
  }

  #reconfigure(name: string): void {
    const config = fingerprint(this.configOf(name) ?? {});
    if (config === (this.#configs.get(name) ?? fingerprint({}))) return;
    this.#configs.set(name, config);
    const plugin = this.#find(name);
    if (!plugin) return;
    const fits = this.#configFault(plugin) === undefined;
    this.#changed({ plugins: [name], everywhere: fits !== this.serving.includes(plugin) });
  }

  #secretChanged(isIt: (secret: string) => boolean): void {
    const uses = ({ name, config }: Loaded["manifest"]): boolean =>
      secretFieldsOf(config, this.configOf(name)).some(({ holder, key }) => isIt(Object(holder[key]).secret));
    const plugins = this.serving.flatMap(({ manifest }) => (uses(manifest) ? [manifest.name] : []));
    if (plugins.length > 0) this.#parts.events.emit("plugins-outdated", { plugins, everywhere: false });
  }

  #changed(outdated?: Outdated): void {
    this.serving = this.loaded.filter((plugin) => this.#configFault(plugin) === undefined);
    const manifests = this.serving.map(({ manifest }) => manifest);
    this.activities = new Map(manifests.flatMap(({ activities }) => Object.entries(activities)));
    this.runnable = new Map([...this.activities, ...this.#own]);
    this.extensions = new Set(manifests.flatMap(({ extensions }) => Object.keys(extensions)));
    if (outdated) this.#parts.events.emit("plugins-outdated", outdated);
    this.#parts.events.emit("plugins-changed");
  }

  #report({ message, file, line }: LoadError): void {
    this.#parts.log.error({ file: this.#shortPath(file), line }, `a plugin did not load: ${message}`);
  }

  #shortPath(file: string): string {
    return isAbsolute(file) ? relative(this.#setup.settings.folder, file) : file;
  }
}
