import type { InputSchema } from "./activity.ts";

export interface SetupDefinition<Config = unknown, Value = unknown> {
  /** Checks the `config` of the plugin's definition, which is an object. `secret()` marks a secret field. */
  config?: InputSchema<Config>;
  /**
   * Runs once in each thread, before that first runs anything of the plugin. What it throws fails the attempt, and the
   * next job tries again.
   */
  setUp?(config: Config): Value | Promise<Value>;
  /** Runs when the thread retires, the configuration changes or the node stops, and has 3 s. */
  tearDown?(value: Value, config: Config): unknown;
}

/** A plugin's configuration, and what it has made of that in this thread. Both are there whenever its parts run. */
export interface Setup<Config = unknown, Value = unknown> {
  readonly definition: SetupDefinition<Config, Value>;
  /** As its schema gave it, with each secret as a plain string. */
  readonly config: Config;
  /** What `setUp` returned. */
  readonly value: Value;
}

export type Prepared = Pick<Setup, "config" | "value">;

/** Where the executor puts a function that gives what it has prepared. It may be of another copy of the SDK. */
export const PREPARED = Symbol.for("millrace.prepared");

/**
 * Defines a plugin's configuration, and what each thread keeps for it, such as a pool of connections.
 *
 * @example
 * const setup = defineSetup({
 *   config: z.object({ url: z.url(), password: secret() }),
 *   setUp: ({ url, password }) => connect(url, password),
 *   tearDown: (pool) => pool.end(),
 * });
 * const count = defineActivity({ run: () => setup.value.query("select count(*) from orders") });
 * export default definePlugin({ name: "shop", setup, activities: { count } });
 */
export function defineSetup<Config = undefined, Value = undefined>(
  definition: SetupDefinition<Config, Value>,
): Setup<Config, Value> {
  function prepared(): Prepared {
    const found: Prepared | undefined = Reflect.get(setup, PREPARED)?.();
    if (found) return found;
    throw new Error(
      "the plugin is not set up yet. Give definePlugin its `setup`, and use that inside an activity, a hook, a channel or a format.",
    );
  }
  const setup: Setup<Config, Value> = {
    definition,
    get config() {
      return prepared().config as Config;
    },
    get value() {
      return prepared().value as Value;
    },
  };
  return setup;
}
