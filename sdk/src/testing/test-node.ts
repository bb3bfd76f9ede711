import type { Channel } from "../channel.ts";
import { type Duration, parseDuration } from "../duration.ts";
import { entered } from "../executor/entered.ts";
import { faultOf, manifestOf } from "../executor/manifest.ts";
import { pluginOf } from "../executor/names.ts";
import { addOffers, noOffers } from "../executor/offers.ts";
import type { Answer, Manifest, Question } from "../executor/protocol.ts";
import { QUEUE_DEFAULTS } from "../executor/retry-delay.ts";
import { Setups } from "../executor/setups.ts";
import { withSecrets } from "../executor/with-secrets.ts";
import type { Extension } from "../extension.ts";
import type { Format } from "../format.ts";
import type { ActivityName, InputAnd, InputOf, OutputOf } from "../inferred.ts";
import type { Job } from "../job.ts";
import { parseJson, stringifyJson } from "../json.ts";
import type { Plugin } from "../plugin.ts";
import { HeldJob, type Host } from "./held-job.ts";
import type { TestJob, TestJobOptions } from "./test-job.ts";

/** A job that snoozes for ever would never let `drain` return. */
const MOST_EVENTS = 10_000;

export interface TestNodeOptions {
  /** Of the first plugin. */
  config?: Record<string, unknown>;
  /** Of the others, by their names. */
  configs?: Record<string, Record<string, unknown>>;
  /** The stored secrets, by name. */
  secrets?: Record<string, string>;
  /** What the first plugin's `job.state` holds at first. */
  state?: Record<string, unknown>;
  /** Where the clock starts. The default is the real time. */
  now?: Date | string;
  /** These three are as in a queue, with the same defaults. */
  extensions?: string[];
  retry?: { attempts?: number; initialDelay?: Duration; factor?: number; maxDelay?: Duration };
  timeout?: Duration;
  /** Answers `job.fetch`, in place of the network. */
  fetch?: Job["fetch"];
  /** Where the relative paths of `job.path` start. */
  folder?: string;
}

/**
 * Runs plugins through the executor of a node's threads, with no server. Its clock moves only when it is told to.
 *
 * @example
 * const node = new TestNode(shop, { config: { currency: "EUR" } });
 * const job = await node.run("shop.invoice", { orderId: "A-1" }, { inject: { retry: { afterStep: "reserve" } } });
 * assert.equal(job.state, "succeeded");
 */
export class TestNode<const Offering extends Plugin = Plugin> {
  readonly #options: TestNodeOptions;
  readonly #manifests = new Map<string, Manifest>();
  readonly #setups: Setups;
  readonly #host: Host;
  readonly #jobs: HeldJob[] = [];
  readonly #states = new Map<string, Map<string, string>>();
  readonly #first: string;
  #now: number;

  constructor(plugins: Offering | readonly Offering[], options: TestNodeOptions = {}) {
    const { extensions = [], retry, timeout = QUEUE_DEFAULTS.timeout, now = new Date(), state = {} } = options;
    const offers = noOffers();
    this.#options = options;
    this.#now = instantOf(now, "now");
    this.#setups = new Setups((plugin) => this.#configOf(plugin));
    for (const [index, plugin] of ([plugins].flat() as Plugin[]).entries()) {
      const fault = faultOf(plugin);
      if (fault) throw new TypeError(`a node would not load this plugin: ${fault.message}`);
      this.#manifests.set(plugin.name, manifestOf(plugin, true, false));
      this.#states.set(plugin.name, new Map());
      addOffers(offers, plugin.setup ? entered(plugin, () => this.#setups.enter(plugin, index)) : plugin, false);
    }
    const [first] = this.#manifests.keys();
    if (first === undefined) throw new TypeError("a TestNode needs a plugin");
    this.#first = first;
    for (const [key, value] of Object.entries(state)) this.#states.get(first)?.set(key, stringifyJson(value));
    for (const name of extensions) found(offers.extensions, "extension", name);
    this.#host = {
      offers,
      extensions,
      retry: { ...QUEUE_DEFAULTS.retry, ...retry },
      timeout: lengthOf(timeout, "timeout"),
      surroundings: options,
      now: () => this.#now,
      answer: (job, question) => this.#answer(job, question),
      adopt: (children) => this.#adopt(children),
    };
  }

  /** What `Date` tells its jobs. Their timers stay real. */
  get now(): Date {
    return new Date(this.#now);
  }

  /** All that it has had, children included, the oldest first. */
  get jobs(): readonly TestJob[] {
    return this.#jobs;
  }

  /** What a plugin's `job.state` holds; by default, the first plugin's. */
  state(plugin: string = this.#first): Record<string, unknown> {
    return Object.fromEntries([...found(this.#states, "plugin", plugin)].map(([key, json]) => [key, parseJson(json)]));
  }

  /** Starts a job, unless it is delayed, and does not wait for it. */
  start<Name extends ActivityName<Offering>>(
    activity: Name,
    ...[input, options = {}]: InputAnd<InputOf<Offering, Name>, TestJobOptions>
  ): TestJob<OutputOf<Offering, Name>> {
    found(this.#host.offers.activities, "activity", activity);
    for (const name of options.extensions ?? []) this.extension(name);
    const job = this.#make(activity, input, options, 0);
    this.#jobs.push(job);
    if (job.state === "queued") job.proceed().catch(() => {});
    return job as TestJob<never>;
  }

  /** Runs a job's first attempt. Its retries and its children wait for `advance` or `drain`. */
  async run<Name extends ActivityName<Offering>>(
    activity: Name,
    ...rest: InputAnd<InputOf<Offering, Name>, TestJobOptions>
  ): Promise<TestJob<OutputOf<Offering, Name>>> {
    return this.start(activity, ...rest).settled();
  }

  /** Moves the clock on, and runs each retry, snooze, child and timeout that comes due, in order. */
  async advance(by: Duration): Promise<void> {
    const until = this.#now + lengthOf(by, "advance");
    await this.#runUntil(until, () => true);
    this.#now = Math.max(this.#now, until);
  }

  /** Moves the clock on until no job waits for it. */
  async drain(): Promise<void> {
    await Promise.all(this.#jobs.map((job) => job.state === "running" && job.settled()));
    await this.#runUntil(Number.MAX_SAFE_INTEGER, ({ state }) => state !== "running");
  }

  /**
   * Runs a function as a job of the first plugin, and gives what it returns or throws. That is how a channel, a format
   * or a profile's hook gets the node's clock, `fetch` and log.
   *
   * @example
   * const records = await node.within(() => readWith(node.format("shop.lines"), "a\nb\n"));
   */
  async within<Result>(work: (job: Job) => Result | Promise<Result>): Promise<Result> {
    const job = this.#make(`${this.#first}.(within)`, null, {}, 0);
    let result: Promise<Result> | undefined;
    job.work = async (running) => {
      result = (async () => work(running))();
      await result;
    };
    this.#jobs.push(job);
    await job.proceed();
    return result ?? Promise.reject(new Error(job.error?.message ?? "an extension did not call `next`"));
  }

  /** These three are as a thread has them: each sets its plugin up when it is first used. */
  channel(name: string): Channel {
    return found(this.#host.offers.channels, "channel", name);
  }

  format(name: string): Format {
    return found(this.#host.offers.formats, "format", name);
  }

  extension(name: string): Extension {
    return found(this.#host.offers.extensions, "extension", name);
  }

  /** Cancels the running jobs, and tears the plugins down. */
  async close(): Promise<void> {
    const ends = await Promise.allSettled(this.#jobs.map((job) => job.state === "running" && job.cancel()));
    const faults = ends.flatMap((end) => (end.status === "rejected" ? [(end.reason as Error).message] : []));
    faults.push(...(await this.#setups.tearDown()));
    if (faults.length > 0) throw new Error(faults.join("\n"));
  }

  async #runUntil(until: number, counts: (job: HeldJob) => boolean): Promise<void> {
    for (let events = 0; events < MOST_EVENTS; events++) {
      let next: HeldJob | undefined;
      for (const job of this.#jobs) if (counts(job) && job.dueAt < (next?.dueAt ?? until + 1)) next = job;
      if (!next) return;
      this.#now = Math.max(this.#now, next.dueAt);
      await next.proceed();
    }
    throw new Error(
      `the jobs have not come to rest after ${MOST_EVENTS} attempts. Use \`advance\` with a shorter time.`,
    );
  }

  /** `ahead` is how many jobs will be added before it. */
  #make(activity: string, given: unknown, options: TestJobOptions, ahead: number): HeldJob {
    const { delay = "0s", runAt } = options;
    const at = runAt === undefined ? this.#now + lengthOf(delay, "delay") : instantOf(runAt, "runAt");
    const none = this.#schemaOf(activity)?.type === "object" ? {} : null;
    const input = parseJson(stringifyJson(given === undefined ? none : given));
    const id = String(this.#jobs.length + ahead + 1);
    return new HeldJob({ id, activity, input, options, runAt: new Date(at) }, this.#host);
  }

  /** A child for a plugin that is not here stays as it is. */
  #adopt(requests: string[]): TestJob[] {
    const children = requests.map((json, index) => {
      const { activity, input, ...options } = parseJson(json) as TestJobOptions & { activity: string; input: unknown };
      if (this.#manifests.has(pluginOf(activity))) found(this.#host.offers.activities, "activity", activity);
      return this.#make(activity, input, options, index);
    });
    for (const child of children) this.#jobs.push(child);
    return children;
  }

  #schemaOf(activity: string): Record<string, unknown> | undefined {
    return this.#manifests.get(pluginOf(activity))?.activities[activity]?.input;
  }

  readonly #secret = async (name: string): Promise<string> => {
    const { secrets = {} } = this.#options;
    if (Object.hasOwn(secrets, name)) return secrets[name] as string;
    throw new Error(`there is no secret ${JSON.stringify(name)}. Add it to the TestNode's \`secrets\`.`);
  };

  async #configOf(plugin: string): Promise<Answer> {
    const { config, configs = {} } = this.#options;
    const given = configs[plugin] ?? (plugin === this.#first ? config : undefined) ?? {};
    return withSecrets(this.#manifests.get(plugin)?.config, given, this.#secret);
  }

  async #answer({ activity, input }: TestJob, question: Question): Promise<Answer> {
    const state = this.#states.get(pluginOf(activity)) as Map<string, string>;
    switch (question.ask) {
      case "input":
        return withSecrets(this.#schemaOf(activity), input, this.#secret);
      case "secret": {
        const value = await this.#secret(question.name);
        return { value, secrets: [{ value, named: true }] };
      }
      case "state":
        return { value: state.get(question.key) };
      case "set-state":
        if (question.value === null) state.delete(question.key);
        else state.set(question.key, question.value);
        return {};
      default:
        return {};
    }
  }
}

function found<Part>(parts: Map<string, Part>, kind: string, name: string): Part {
  const part = parts.get(name);
  if (part) return part;
  throw new TypeError(
    `there is no ${kind} ${JSON.stringify(name)}. There are: ${[...parts.keys()].join(", ") || "none"}.`,
  );
}

function lengthOf(duration: string, what: string): number {
  const milliseconds = parseDuration(duration);
  if (milliseconds === undefined) throw new TypeError(`${what} takes a duration such as "30s", not ${duration}`);
  return milliseconds;
}

function instantOf(instant: Date | string, what: string): number {
  const at = new Date(instant).getTime();
  if (Number.isNaN(at)) throw new TypeError(`${what} takes a Date or an ISO 8601 instant, not ${instant}`);
  return at;
}
