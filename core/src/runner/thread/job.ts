import { type Job, PermanentError, type Trace } from "@millrace/sdk";
import { ExecutedJob } from "@millrace/sdk/executor/job";
import type { Offers } from "@millrace/sdk/executor/offers";
import { parseJson, stringifyJson } from "@millrace/sdk/json";
import type { Batch, JobOrder, Reach, ThreadTerms, ThrottleMode } from "../messages.ts";
import { Brake, type PauseKind } from "./brake.ts";
import { fillInput } from "./fill-input.ts";
import type { Outlet } from "./outlet.ts";
import { imported, type OwnCode } from "./own-code.ts";
import { jobFetch } from "./reach/job-fetch.ts";
import { checkPath, type Project } from "./reach/path-check.ts";

const NO_TERMS: ThreadTerms = {};

/** The executor's job, with what only a node has: contexts, the throttle, and the features' own code. */
export class RunningJob extends ExecutedJob<ThreadTerms> {
  readonly priority: number;
  /** What a feature added to the claim. */
  readonly cargo: string | undefined;
  readonly trace: Trace | undefined;
  readonly #outlet: Outlet;
  readonly #own: OwnCode;
  readonly #reach: Reach;
  readonly #project: Project;
  readonly #throttle: ThrottleMode;
  #brake: Brake | undefined;

  constructor(order: JobOrder, { queue, reaches, throttle }: Batch, project: Project, outlet: Outlet, own: OwnCode) {
    super(order, queue, order[7] ? (parseJson(order[7]) as ThreadTerms) : NO_TERMS, outlet);
    this.priority = order[6];
    this.cargo = order[8] ?? undefined;
    this.trace = order[9] ?? this.terms.trace;
    this.#throttle = this.terms.throttle ?? throttle;
    this.#reach = widened(reaches[order[5]] as Reach, this.terms);
    this.#project = project;
    this.#outlet = outlet;
    this.#own = own;
  }

  get context(): string {
    return this.#reach.context;
  }

  get fetch(): Job["fetch"] {
    return jobFetch(this.#reach, this.signal, this.trace);
  }

  get path(): Job["path"] {
    return (path, { write = false } = {}) => checkPath(path, write, this.#project, this.#reach);
  }

  get address(): Job["address"] {
    return async (host, port) => (await import("./reach/checked-addresses.ts")).addressFor(host, port, this.#reach);
  }

  get mail(): Job["mail"] {
    return (mail) => {
      if (!this.#own.mail) throw new PermanentError("this node was built without mail");
      this.#own.mail(this, mail);
    };
  }

  /** While the node is throttled, a promise to await before the next phase or record. */
  pause(kind: PauseKind): Promise<void> | undefined {
    if (!this.#outlet.pace.read()) return undefined;
    this.#brake ??= new Brake(this, this.#throttle, this.#outlet);
    return this.#brake.pause(kind);
  }

  /** For how many milliseconds this attempt has paused. They count toward no time limit. */
  get throttledFor(): number {
    return this.#brake?.held ?? 0;
  }

  /** Asks a feature in the node. */
  async call<Result>(name: string, body?: unknown): Promise<Result> {
    return parseJson((await this.ask({ ask: "call", name, body: stringifyJson(body ?? null) })) as string) as Result;
  }

  hold(): Promise<void> | undefined {
    return this.terms.throttle ? undefined : this.pause("phase");
  }

  get driver(): ExecutedJob["driver"] {
    const { slots, driver } = this.terms;
    if (!driver) return slots && (async (input, next) => next(await fillInput(input, this)));
    const load = this.#own.drivers[driver.name] as OwnCode["drivers"][string];
    return async (input, next) => (await imported(load)).default(input, this, next);
  }

  async runOwn(input: unknown, offers: Offers, extensions: string[]): Promise<unknown> {
    const load = this.#own.activities[this.activity] as OwnCode["activities"][string];
    return (await imported(load)).default(input, this, offers, extensions);
  }
}

function widened(reach: Reach, { allow }: ThreadTerms): Reach {
  if (!allow) return reach;
  const { hosts = [], folders = [] } = allow;
  return { ...reach, hosts: [...reach.hosts, ...hosts], folders: [...reach.folders, ...folders] };
}
