import { type InputSchema, PermanentError, type Plugin, type Setup } from "../index.ts";
import { parseJson } from "../json.ts";
import { PREPARED, type Prepared } from "../setup.ts";
import { checkInput } from "./check-input.ts";
import { describeError } from "./describe-error.ts";
import { pluginOf } from "./names.ts";
import { owner } from "./owner.ts";
import type { Answer, GivenSecret } from "./protocol.ts";
import { remember } from "./secrets.ts";

interface Made extends Prepared {
  secrets: GivenSecret[];
}

/** Tests may run one plugin with several configurations at once, so each job sees the one that was made for it. */
const seenBy = new WeakMap<Setup, WeakMap<object, Made>>();

/** Sets up the plugins of one thread, each when it is first needed, and tears them down. */
export class Setups {
  readonly #configOf: (plugin: string) => Promise<Answer>;
  readonly #made = new Map<Plugin, { source: number; making: Promise<Made>; made?: Made }>();

  constructor(configOf: (plugin: string) => Promise<Answer>) {
    this.#configOf = configOf;
  }

  /** Gives nothing once the plugin is set up, so that a hook for each record need not yield. */
  enter(plugin: Plugin, source: number): Promise<void> | undefined {
    const known = this.#made.get(plugin);
    if (known?.made) return void show(plugin, known.made);
    // Its timers and sockets outlive the job that happened to come first, and are not that job's doing.
    const entry = known ?? { source, making: owner.run({ source }, () => this.#make(plugin)) };
    this.#made.set(plugin, entry);
    return entry.making.then(
      (made) => {
        entry.made = made;
        show(plugin, made);
      },
      (error: unknown) => {
        if (this.#made.get(plugin) === entry) this.#made.delete(plugin);
        throw error;
      },
    );
  }

  /** Answers with what went wrong. */
  async tearDown(): Promise<string[]> {
    const faults = [...this.#made].map(async ([{ name, setup }, { source, making }]) => {
      const made = await making.catch(() => undefined);
      try {
        if (made) await owner.run({ source }, () => setup?.definition.tearDown?.(made.value, made.config));
        return [];
      } catch (error) {
        const { message, stack = message } = describeError(error);
        return [`the plugin "${name}" could not be torn down: ${stack}`];
      }
    });
    this.#made.clear();
    return (await Promise.all(faults)).flat();
  }

  async #make({ name, setup }: Plugin): Promise<Made> {
    const { definition } = setup as Setup;
    try {
      const { value = "{}", secrets = [] } = await this.#configOf(name);
      remember(secrets, name);
      const config = definition.config && (await checkConfig(definition.config, value));
      return { config, value: await definition.setUp?.(config), secrets };
    } catch (cause) {
      const message = `the plugin "${name}" could not be set up: ${describeError(cause).message}`;
      const { verdict, milliseconds } = Object(cause);
      throw Object.assign(new Error(message, { cause }), verdict && { verdict, milliseconds });
    }
  }
}

/** A fault is not permanent: once the configuration is mended, a retry succeeds. */
async function checkConfig(schema: InputSchema, json: string): Promise<unknown> {
  try {
    return (await checkInput(schema, parseJson(json), "config")).value;
  } catch (error) {
    throw error instanceof PermanentError ? new Error(error.message) : error;
  }
}

function show({ name, setup: given }: Plugin, made: Made): void {
  const setup = given as Setup;
  const byJob = seenBy.get(setup) ?? new WeakMap<object, Made>();
  const job = owner.getStore() ?? made;
  if (byJob.get(job) === made) return;
  seenBy.set(setup, byJob.set(job, made));
  Reflect.set(setup, PREPARED, () => byJob.get(owner.getStore() ?? made) ?? made);
  // The jobs that only pass through its extensions are others' work, and their data is not searched for short secrets.
  if ("activity" in job && pluginOf(job.activity) === name) remember(made.secrets, name, job);
}
