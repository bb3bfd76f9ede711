import { basename, isAbsolute, relative } from "node:path";
import type { PluginView } from "@millrace/sdk/api";
import type { ActivityManifest, LoadError, Manifest, PluginSource } from "../../runner/messages.ts";
import type { Parts } from "../parts.ts";
import type { RunnerSetup } from "../runners/runner-process.ts";
import { type Inspected, inspectPlugins } from "./inspect.ts";
import { findPluginSources } from "./sources.ts";

/** A single death may have had another cause, such as a kill from outside. */
const CRASHES_ALLOWED = 2;

/** The plugins of this node: which have loaded, and why the others have not. */
export class LocalPlugins {
  readonly #parts: Parts;
  readonly #setup: RunnerSetup;
  readonly #crashes = new Map<PluginSource, number>();
  #plugins: Inspected[] = [];
  activities: ReadonlyMap<string, ActivityManifest> = new Map();
  extensions: ReadonlySet<string> = new Set();
  /** The plugins' activities, and the features' own that run in threads. */
  runnable: ReadonlyMap<string, ActivityManifest> = new Map();
  readonly #own = new Map<string, ActivityManifest>();

  constructor(parts: Parts, setup: RunnerSetup) {
    this.#parts = parts;
    this.#setup = setup;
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

  get loaded(): Extract<Inspected, { manifest: Manifest }>[] {
    return this.#plugins.filter((plugin) => "manifest" in plugin);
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
        const error = { ...plugin.error, file: this.#shortPath(plugin.error.file) };
        return { name, file, state: "failed", activities: [], extensions: [], error };
      }
      const { name, description, version, activities, extensions } = plugin.manifest;
      const offers = { activities: Object.keys(activities), extensions: Object.keys(extensions) };
      return {
        name,
        file: plugin.source.kind === "bundled" ? "(bundled)" : file,
        state: "loaded",
        description,
        version,
        ...offers,
        error: null,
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

  #changed(): void {
    const manifests = this.loaded.map(({ manifest }) => manifest);
    this.activities = new Map(manifests.flatMap(({ activities }) => Object.entries(activities)));
    this.runnable = new Map([...this.activities, ...this.#own]);
    this.extensions = new Set(manifests.flatMap(({ extensions }) => Object.keys(extensions)));
    this.#parts.events.emit("plugins-changed");
  }

  #report({ message, file, line }: LoadError): void {
    this.#parts.log.error({ file: this.#shortPath(file), line }, `a plugin did not load: ${message}`);
  }

  #shortPath(file: string): string {
    return isAbsolute(file) ? relative(this.#setup.settings.folder, file) : file;
  }
}
