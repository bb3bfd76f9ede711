import { isAbsolute, join, relative } from "node:path";
import { withSecrets } from "@millrace/sdk/executor/with-secrets";
import { fileStamp } from "../../file-stamp.ts";
import type { ActivityManifest, Answer, LoadError, OptionsTrial, PluginSource } from "../../runner/messages.ts";
import type { Outdated } from "../events.ts";
import { fingerprint } from "../fingerprint.ts";
import { oneAtATime } from "../one-at-a-time.ts";
import type { Parts } from "../parts.ts";
import type { FieldFault } from "../refusal.ts";
import type { RunnerSetup } from "../runners/runner-process.ts";
import { bundledPlugins } from "./bundled.ts";
import type { Catalogue } from "./catalogue.ts";
import { type Config, configFault, secretFieldsOf } from "./config.ts";
import { inspectPlugins, type Loaded } from "./inspect.ts";
import { hasLoaded, type LinedUp, lineUp } from "./line-up.ts";
import { findPluginSources } from "./sources.ts";
import { type LocalView, viewOf } from "./view.ts";

/** A single death may have had another cause, such as a kill from outside. */
const CRASHES_ALLOWED = 2;

/** The plugins of this node: which have loaded, and why the others have not. */
export class LocalPlugins {
  readonly #parts: Parts;
  readonly #setup: RunnerSetup;
  readonly #configs = new Map<string, string>();
  readonly #crashes = new Map<PluginSource, number>();
  readonly configOf: (plugin: string) => Config | undefined;
  readonly #node: string;
  readonly #catalogue: Catalogue;
  readonly #inTurn = oneAtATime();
  readonly #bundled = bundledPlugins();
  #plugins: LinedUp[] = [];
  #versions = new Map<string, string>();
  /** What the last load found: the plugins' places, and a stamp for each of their files. */
  read: { specifiers: string[]; stamps: Record<string, string> } = { specifiers: [], stamps: {} };
  /** Those that have loaded, and whose configuration fits. */
  serving: Loaded[] = [];
  activities: ReadonlyMap<string, ActivityManifest> = new Map();
  extensions: ReadonlySet<string> = new Set();
  /** The plugins' activities, and the features' own that run in threads. */
  runnable: ReadonlyMap<string, ActivityManifest> = new Map();
  readonly #own = new Map<string, ActivityManifest>();

  constructor(
    parts: Parts,
    node: string,
    setup: RunnerSetup,
    catalogue: Catalogue,
    configOf: LocalPlugins["configOf"],
  ) {
    this.#parts = parts;
    this.#node = node;
    this.#setup = setup;
    this.#catalogue = catalogue;
    this.configOf = configOf;
    parts.events.on("definition-live", ({ kind, name }) => kind === "plugin" && this.#reconfigure(name));
    parts.events.on("secret", ({ name }) => this.#secretChanged((secret) => secret === name));
    parts.events.on("connection", ({ up }) => up && this.#secretChanged(() => true));
  }

  /** Inspects the project's plugins, publishes what they offer, and puts them in service. */
  async load(): Promise<void> {
    const { folder } = this.#setup.settings;
    const installed = join(folder, "node_modules/.package-lock.json");
    const stamps = { [installed]: fileStamp(installed) };
    const sources = await findPluginSources(folder);
    const inspected = [...this.#bundled, ...(await inspectPlugins(this.#setup, sources, stamps))];
    const plugins = lineUp(inspected, this.#plugins, this.#shortPath);
    await this.publish(plugins);
    await this.#catalogue.load();

    this.read = { specifiers: sources.map(({ specifier }) => specifier), stamps };
    this.#plugins = plugins;
    this.#reportOn(plugins);
    this.#changed({ plugins: this.#noteVersions(stamps[installed] as string), everywhere: true });
  }

  /** Every job that starts once this has resolved runs the new code. Those that are running end on the old. */
  reload(): Promise<void> {
    return this.#inTurn(async () => {
      await this.load();
      this.#parts.log.info("the plugins were reloaded");
    });
  }

  /** Lets the node run one of the activities that `job-thread.ts` lists. */
  offerOwn(activity: string, jobsPerThread = 1): void {
    this.#own.set(activity, { jobsPerThread, ownRunner: false });
    this.#changed();
  }

  async publish(plugins = this.#plugins): Promise<void> {
    await this.#parts.store.publishPlugins(
      this.#node,
      plugins.filter(hasLoaded).map(({ manifest }) => ({ plugin: manifest.name, manifest: JSON.stringify(manifest) })),
    );
  }

  get loaded(): Loaded[] {
    return this.#plugins.filter(hasLoaded);
  }

  filledConfig(name: string): Promise<Answer> {
    const schema = this.#find(name)?.manifest.config;
    return withSecrets(schema, this.configOf(name) ?? {}, (secret) => this.#parts.secrets.read(secret));
  }

  /** What the plugin's own schema finds in a configuration, with the refinements that its JSON Schema cannot state. */
  async tryConfig(name: string, trialConfig: string): Promise<FieldFault[]> {
    const source = this.#find(name)?.source;
    return this.#faultsIn(source ? [{ ...source, trialConfig }] : []);
  }

  /** The same for the options of formats and channels. That takes a runner, so only those with a refinement are tried. */
  tryOptions(trials: OptionsTrial[]): Promise<FieldFault[]> {
    const sources = this.loaded.flatMap(({ source, manifest }) => {
      const trialOptions = trials.filter(({ way, json }) => {
        const refined = manifest.refined?.[way] ?? [];
        return refined === true || Object.keys(JSON.parse(json)).some((option) => refined.includes(option));
      });
      return trialOptions.length > 0 ? [{ ...source, trialOptions }] : [];
    });
    return this.#faultsIn(sources);
  }

  async #faultsIn(sources: PluginSource[]): Promise<FieldFault[]> {
    const inspected = await inspectPlugins(this.#setup, sources);
    return inspected.flatMap((tried) => ("error" in tried && tried.error.faults) || []);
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

  views(): LocalView[] {
    return this.#plugins.map((plugin) => viewOf(plugin, this.configOf, this.#shortPath));
  }

  /** Answers with the plugins whose code, or whose packages, are no longer what they were. */
  #noteVersions(installed: string): string[] {
    const before = this.#versions;
    const versionOf = ({ source: { code }, manifest }: Loaded): string =>
      fingerprint(code ? [code.files, manifest, installed] : "bundled");
    this.#versions = new Map(this.loaded.map((plugin) => [plugin.manifest.name, versionOf(plugin)]));
    return [...before].flatMap(([name, version]) => (this.#versions.get(name) === version ? [] : [name]));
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

  #reportOn(plugins: LinedUp[]): void {
    for (const plugin of plugins) {
      if ("error" in plugin) this.#report(plugin.error);
      else if (plugin.setback) this.#report(plugin.setback, ", so its earlier version goes on serving");
    }
    for (const plugin of this.#bundled.filter((each) => !plugins.includes(each)))
      this.#parts.log.info(
        { plugin: plugin.manifest.name },
        "a plugin of the project takes the place of a bundled one",
      );
  }

  #report({ message, file, line }: LoadError, so = ""): void {
    this.#parts.log.error({ file: this.#shortPath(file), line }, `a plugin did not load${so}: ${message}`);
  }

  readonly #shortPath = (file: string): string =>
    isAbsolute(file) ? relative(this.#setup.settings.folder, file) : file;
}
