import type { Manifest, PluginSource, Said } from "../../runner/messages.ts";
import type { LocalPlugins } from "../plugins/local-plugins.ts";

/** Far longer than at the first load, since many threads may be starting on a busy machine. */
const LOAD_SECONDS = 60;

/** The plugins of one job thread. Each has loaded once before; one that now fails is taken out of service. */
export class ThreadPlugins {
  readonly sources: PluginSource[];
  readonly #manifests: Manifest[];
  readonly #plugins: LocalPlugins;
  #loading: { index: number; since: number } | undefined;

  constructor(plugins: LocalPlugins) {
    this.#plugins = plugins;
    this.sources = plugins.serving.map(({ source }) => source);
    this.#manifests = plugins.serving.map(({ manifest }) => manifest);
  }

  /** Whether what the thread said has cost a plugin its place. */
  hear(said: Said): boolean {
    switch (said[0]) {
      case "loading":
        this.#loading = { index: said[1], since: performance.now() };
        return false;
      case "loaded": {
        this.#loading = undefined;
        const missing = namesIn(this.#manifests[said[1]] as Manifest).find((name) => !namesIn(said[2]).includes(name));
        if (!missing) return false;
        const message = `it no longer offers ${missing}, as it did when it was first loaded. Reload the plugins.`;
        return this.#disable(said[1], { message });
      }
      case "not-loaded":
        this.#loading = undefined;
        return this.#disable(said[1], said[2]);
      case "exit":
        return (
          said[1] !== null && "source" in said[1] && this.#disable(said[1].source, { message: `it ${said[2].message}` })
        );
      default:
        return false;
    }
  }

  /** Whether a plugin has hung while loading. */
  enforce(now: number): boolean {
    if (!this.#loading || now - this.#loading.since < LOAD_SECONDS * 1000) return false;
    const { index } = this.#loading;
    this.#loading = undefined;
    return this.#disable(index, { message: `it did not finish loading in a job thread within ${LOAD_SECONDS} s` });
  }

  /** The plugin that the thread is loading just now. */
  get loading(): PluginSource | undefined {
    return this.#loading && this.sources[this.#loading.index];
  }

  #disable(index: number, error: Parameters<LocalPlugins["disable"]>[1]): true {
    this.#plugins.disable(this.sources[index] as PluginSource, error);
    return true;
  }
}

const namesIn = ({ activities, extensions }: Manifest): string[] => Object.keys({ ...activities, ...extensions });
