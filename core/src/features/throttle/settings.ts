import { ThrottleSettings } from "@millrace/sdk/api";
import { z } from "zod";
import { Definitions } from "../../kernel/definitions/definitions.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { Refusal } from "../../kernel/refusal.ts";

export const DEFAULTS: ThrottleSettings = {
  limit: 97,
  duration: 60,
  durationMultiplier: 10,
  minDelay: 1000,
  minMappingDelay: 10,
  onByDefault: false,
  mailOnThrottle: false,
  debug: false,
  simulate: false,
  replicate: false,
};

/** Those that someone has set. */
export const Given = ThrottleSettings.partial();
export type Given = z.infer<typeof Given>;

/** A node that has settings of its own goes by those, and any other by the replicated ones. */
const Stored = z.strictObject({
  replicated: Given.default({}),
  own: z.record(z.string(), Given).default({}),
  /** By node, a hash of the file's text that it last applied. */
  files: z.record(z.string(), z.string()).default({}),
});
type Stored = z.infer<typeof Stored>;

const NAME = "throttle";

/** The switch alone does not arm the throttle. */
export const isConfigured = (given: Given): boolean =>
  Object.keys(given).some((name) => name !== "simulate" && name !== "replicate");

/** The settings of all nodes, as one versioned document. It is no kind that files or `export` know of. */
export class SavedSettings {
  readonly #document: Definitions<Stored>;
  readonly #node: string;

  constructor(kernel: Kernel) {
    this.#document = new Definitions(kernel, { name: NAME, schema: Stored, builtIn: { [NAME]: {} } });
    this.#node = kernel.identity.name;
  }

  load(): Promise<void> {
    return this.#document.load();
  }

  get given(): Given {
    const { own, replicated } = this.#document.get(NAME).spec;
    return Object.hasOwn(own, this.#node) ? (own[this.#node] as Given) : replicated;
  }

  get current(): ThrottleSettings {
    return { ...DEFAULTS, ...this.given };
  }

  get fileHash(): string | undefined {
    return this.#document.get(NAME).spec.files[this.#node];
  }

  /** `next` gets this node's settings, and is asked again if another node saves meanwhile. */
  async change(next: (given: Given) => Given, fileHash = this.fileHash): Promise<void> {
    for (;;) {
      const { version, spec } = this.#document.get(NAME);
      const given = next(this.given);
      const settings = given.replicate ? { replicated: given, own: {} } : { own: { ...spec.own, [this.#node]: given } };
      const files = fileHash ? { ...spec.files, [this.#node]: fileHash } : spec.files;
      try {
        return void (await this.#document.save(NAME, { ...spec, ...settings, files }, version));
      } catch (error) {
        if (!(error instanceof Refusal && error.kind === "stale")) throw error;
      }
    }
  }
}
