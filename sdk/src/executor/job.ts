import type { EnqueueOptions, Job, JobLog, Occurrence, PluginState, Run } from "../job.ts";
import { parseJson } from "../json.ts";
import { PermanentError } from "../verdicts.ts";
import { createJobLog } from "./job-log.ts";
import { pluginOf } from "./names.ts";
import type { Offers } from "./offers.ts";
import { owner } from "./owner.ts";
import type { Added, Answer, JobLink, Question } from "./protocol.ts";
import { remember, secretsInChildren, withSecretsMarked } from "./secrets.ts";
import { type Addition, collecting, noteAddition, readAdditions, writeAdditions } from "./step-additions.ts";
import { MAX_BYTES, storable } from "./storable.ts";

const MAX_CHILDREN = { jobs: 100_000, characters: 100_000_000 };
const MOST_FLOWS = 1000;
const LONGEST_NAME = 256;
const PROGRESS_EVERY = 50;

/** `input` is null if it has to be asked for. `resumed` says that the job may have saved steps. */
export type Order = readonly [
  id: number,
  activity: string,
  attempt: number,
  resumed: 0 | 1,
  input: string | null,
  ...unknown[],
];

export interface JobTerms {
  occurrence?: Occurrence;
  run?: Run;
  /** It may run for years, so its log has a limit on its rate instead of its length. */
  rollingLog?: boolean;
  /** They run inside those of its queue. */
  extensions?: string[];
}

/** Commits what a job adds while that goes on. */
export interface Outflow {
  added(): void;
  /** Resolves once all that was added is committed. */
  drained(): Promise<void>;
}

/** One attempt's `job`. Most jobs use little of it, so its parts are made when they are first asked for. */
export abstract class ExecutedJob<Terms extends JobTerms = JobTerms> implements Job {
  readonly number: number;
  readonly activity: string;
  readonly attempt: number;
  readonly queue: string;
  readonly children: string[] = [];
  readonly terms: Terms;
  effects: Record<string, string[]> | undefined;
  /** Set by a feature's own code: a success leaves the job waiting for that feature to end it. */
  waits: true | undefined;
  /** Set by a feature's own code, for a job that has no end to wait for. */
  outflow: Outflow | undefined;
  readonly #order: Order;
  readonly #link: JobLink;
  #controller: AbortController | undefined;
  #log: JobLog | undefined;
  #stepNames: Set<string> | undefined;
  /** It has repeated what an encrypted step added, which may hold a secret that this thread has never seen. */
  #addedSecretly: true | undefined;
  /** Of what has been added: by effect, and under null for the children. */
  #characters: Map<string | null, number> | undefined;
  #progress: { sentAt: number; unsent?: string; timer?: NodeJS.Timeout } | undefined;
  #closed = false;

  constructor(order: Order, queue: string, terms: Terms, link: JobLink) {
    [this.number, this.activity, this.attempt] = order;
    this.queue = queue;
    this.terms = terms;
    this.#order = order;
    this.#link = link;
  }

  abstract get context(): string;
  abstract get fetch(): Job["fetch"];
  abstract get path(): Job["path"];
  abstract get address(): Job["address"];
  abstract get mail(): Job["mail"];

  /** A promise, if the attempt has to wait before it begins. */
  abstract hold(): Promise<void> | undefined;
  /** Set if the host has code of its own to run around the extensions and the activity, which `next` starts. */
  abstract get driver(): ((input: unknown, next: (input: unknown) => unknown) => unknown) | undefined;
  /** Runs an activity of the host's own. */
  abstract runOwn(input: unknown, offers: Offers, extensions: string[]): unknown;

  get id(): string {
    return String(this.number);
  }

  get occurrence(): Occurrence | undefined {
    return this.terms.occurrence;
  }

  get run(): Run | undefined {
    return this.terms.run;
  }

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    return this.#controller.signal;
  }

  get log(): JobLog {
    this.#log ??= createJobLog(this.number, this.attempt, this.#link, this.terms.rollingLog);
    return this.#log;
  }

  get state(): PluginState {
    const set = async (key: string, value: string | null): Promise<void> => {
      await this.ask({ ask: "set-state", key: checkName(key, "a state key"), value });
    };
    return {
      get: async <Value>(key: string) => {
        const json = await this.ask({ ask: "state", key: checkName(key, "a state key") });
        return json === undefined ? undefined : (parseJson(json) as Value);
      },
      set: async (key, value) => set(key, storable(value, `the state "${key}"`, MAX_BYTES.state)),
      delete: (key) => set(key, null),
    };
  }

  // These three are fields, so that they still work when taken apart from the job: `run(input, { step })`.

  readonly progress = (value: unknown): void => {
    this.#progress ??= { sentAt: 0 };
    this.#progress.unsent = storable(value, "the progress", MAX_BYTES.progress, this);
    if (Date.now() - this.#progress.sentAt >= PROGRESS_EVERY) this.#sendProgress();
    else this.#progress.timer ??= setTimeout(() => this.#sendProgress(), PROGRESS_EVERY);
  };

  readonly step = async <Result>(name: string, work: () => Result | Promise<Result>): Promise<Result> => {
    this.#stepNames ??= new Set();
    if (this.#stepNames.has(checkName(name, "a step's name"))) {
      throw new PermanentError(
        `the step "${name}" is used twice in one attempt. Give each its own name, such as "${name}-2".`,
      );
    }
    this.#stepNames.add(name);
    try {
      const earlier = this.#order[3] ? await this.#answerTo({ ask: "step", name }) : {};
      if (earlier.added && earlier.secrets) this.#addedSecretly = true;
      for (const addition of earlier.added ? readAdditions(earlier.added) : []) this.#add(addition);
      const saved = earlier.value ?? (await this.#runStep(name, work));
      return (saved === "" ? undefined : parseJson(saved)) as Result;
    } catch (error) {
      // The activity may catch this and try the step again.
      this.#stepNames.delete(name);
      throw error;
    }
  };

  readonly enqueue = (activity: string, input?: unknown, options?: EnqueueOptions): void => {
    this.#checkOpen();
    const child = storable({ ...options, activity, input }, `the job for ${activity}`, MAX_BYTES.child);
    if (this.children.length >= MAX_CHILDREN.jobs || !this.#hasRoomFor(child)) {
      throw new PermanentError(
        `a job may enqueue ${MAX_CHILDREN.jobs} others, of 100 MB together. Split the work over several jobs.`,
      );
    }
    this.#add([null, child]);
  };

  get startFlow(): Job["startFlow"] {
    return (flow, input, options) => {
      const start = storable({ ...options, flow, input }, `the start of the flow ${flow}`, MAX_BYTES.child, this);
      if ((this.effects?.startFlow?.length ?? 0) >= MOST_FLOWS || !this.#hasRoomFor(start))
        throw new PermanentError(`a job may start ${MOST_FLOWS} runs, of 100 MB together. Use a forEach in one flow.`);
      this.addEffect("startFlow", start);
    };
  }

  get secret(): Job["secret"] {
    return async (name) => (await this.ask({ ask: "secret", name: checkName(name, "a secret's name") })) as string;
  }

  /** Leaves JSON for a feature, to be committed with the job's success. */
  addEffect(name: string, json: string): void {
    this.#checkOpen();
    this.#add([name, json]);
  }

  /** Of what has been added for a feature, or as children. What a saved step added counts too. */
  charactersOf(effect: string | null): number {
    return this.#characters?.get(effect) ?? 0;
  }

  /** Takes away what has been added, which then counts toward no limit. */
  takeAdded(): Added {
    const added = { secrets: secretsInChildren(this), children: this.children.splice(0), effects: this.effects };
    this.effects = undefined;
    this.#characters = undefined;
    return added;
  }

  /** The input's JSON, if it came with the job and can hold no secret. */
  get plainInput(): string | undefined {
    const json = this.#order[4];
    return json === null || json.includes('"secret"') ? undefined : json;
  }

  async fetchInput(): Promise<string> {
    const json = this.#order[4] ?? ((await this.ask({ ask: "input" })) as string);
    return json.includes('"secret"') ? ((await this.ask({ ask: "input-with-secrets" })) ?? json) : json;
  }

  abort(reason: string): void {
    this.#controller ??= new AbortController();
    // The signal's listeners are the job's own code.
    owner.run(this, () => this.#controller?.abort(new DOMException(reason, "AbortError")));
  }

  close(): void {
    this.#sendProgress();
    this.#closed = true;
  }

  async #runStep(name: string, work: () => unknown): Promise<string> {
    this.signal.throwIfAborted();
    const additions: Addition[] = [];
    const value = await collecting(this, additions, work);
    const result = value === undefined ? "" : storable(value, `the result of the step "${name}"`, MAX_BYTES.step);
    await this.ask({
      ask: "save-step",
      name,
      result,
      ...(additions.length > 0 && { added: writeAdditions(additions), secrets: this.#addedSecretly && [] }),
    });
    return result;
  }

  #hasRoomFor(json: string): boolean {
    return this.charactersOf(null) + this.charactersOf("startFlow") + json.length <= MAX_CHILDREN.characters;
  }

  #add(addition: Addition): void {
    const [effect, json] = addition;
    this.#characters ??= new Map();
    this.#characters.set(effect, this.charactersOf(effect) + json.length);
    if (effect === null) this.children.push(json);
    else {
      this.effects ??= {};
      this.effects[effect] ??= [];
      this.effects[effect].push(json);
    }
    if (this.outflow) this.outflow.added();
    else noteAddition(this, addition);
  }

  #sendProgress(): void {
    if (this.#closed || this.#progress?.unsent === undefined) return;
    clearTimeout(this.#progress.timer);
    this.#link.say(["progress", this.number, this.#progress.unsent]);
    this.#progress = { sentAt: Date.now() };
  }

  protected async ask(question: Question): Promise<string | undefined> {
    return (await this.#answerTo(question)).value;
  }

  async #answerTo(question: Question): Promise<Answer> {
    this.#checkOpen();
    // A saved position must never be ahead of the work that was handed on.
    if (this.outflow && (question.ask === "set-state" || question.ask === "save-step")) await this.outflow.drained();
    const answer = await this.#link.ask(this.number, withSecretsMarked(this, question));
    if (answer.secrets) remember(answer.secrets, pluginOf(this.activity), this);
    return answer;
  }

  #checkOpen(): void {
    if (this.#closed) throw new Error(`job ${this.id} has ended. Await all of its work before the activity returns.`);
  }
}

function checkName(name: string, what: string): string {
  if (typeof name === "string" && name.length > 0 && name.length <= LONGEST_NAME) return name;
  throw new PermanentError(`${what} must be a string of 1 to ${LONGEST_NAME} characters`);
}
