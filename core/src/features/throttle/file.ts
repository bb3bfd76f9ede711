import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { fingerprint } from "../../kernel/fingerprint.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import type { Gate } from "../../routing/gate.ts";
import type { Given, SavedSettings } from "./settings.ts";

const FILE = "etc/throttle.xml";
const MOST_BYTES = 2 ** 20;

/** Applies the file whenever its text is new, so that a restart undoes no change that was made since. */
export class ThrottleFile {
  /** Why the text that is there now was not applied. */
  error: string | null = null;
  readonly #kernel: Kernel;
  readonly #settings: SavedSettings;
  readonly #gate: Gate;

  constructor(kernel: Kernel, settings: SavedSettings, gate: Gate) {
    this.#kernel = kernel;
    this.#settings = settings;
    this.#gate = gate;
  }

  async look(): Promise<void> {
    const found = await this.#read().then(
      (news) => {
        this.error = null;
        return news;
      },
      (error: NodeJS.ErrnoException) => this.#failed(error),
    );
    if (!found) return;
    const before = this.#settings.current;
    await this.#settings.change(() => found.given, found.hash);
    const after = this.#settings.current;
    await this.#gate.record({ id: null, name: FILE }, { action: "saveThrottle", target: "/throttle", before, after });
  }

  async #read(): Promise<{ given: Given; hash: string } | undefined> {
    const path = join(this.#kernel.folder, FILE);
    if ((await stat(path)).size > MOST_BYTES) throw new Error("it is larger than 1 MB");
    const text = await readFile(path, "latin1");
    const hash = fingerprint(text);
    if (hash === this.#settings.fileHash) return undefined;
    const { given, unknown } = (await import("./xml.ts")).readThrottleXml(text);
    if (unknown.length > 0) this.#kernel.log.warn({ unknown }, `${FILE} has settings that mean nothing here`);
    return { given, hash };
  }

  #failed({ code, message }: NodeJS.ErrnoException): undefined {
    const error = code === "ENOENT" ? null : `${FILE} was not applied: ${message}`;
    if (error && error !== this.error) this.#kernel.log.error(error);
    this.error = error;
  }
}
