import type { Accepted, JobView, Problem } from "./api.ts";
import type { ActivityName, InputAnd, InputOf, OutputOf } from "./inferred.ts";
import type { EnqueueOptions } from "./job.ts";
import { parseJson, stringifyJson } from "./json.ts";
import type { Plugin } from "./plugin.ts";

export type { ActivityName, InputOf, OutputOf } from "./inferred.ts";

/** Shorter than proxies let a request be silent. */
const WAIT = "wait=30s";
/** A node that is stopping answers at once. */
const LEAST_BETWEEN_WAITS = 250;

export interface ClientOptions {
  /** Of a node, such as `http://127.0.0.1:7410`; with the path, if it is mounted below one. */
  url: string;
  token: string;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface CallOptions {
  /** Ends the call. A job that has been accepted goes on. */
  signal?: AbortSignal;
}

export interface Client<Offering = Plugin> {
  /** Resolves once the job is on disk. */
  enqueue<Name extends ActivityName<Offering>>(
    activity: Name,
    ...rest: InputAnd<InputOf<Offering, Name>, EnqueueOptions & CallOptions>
  ): Promise<Accepted>;
  /** Enqueues a job and gives its output, however long that takes. Unless it succeeds, this throws a `JobFailed`. */
  run<Name extends ActivityName<Offering>>(
    activity: Name,
    ...rest: InputAnd<InputOf<Offering, Name>, EnqueueOptions & CallOptions>
  ): Promise<OutputOf<Offering, Name>>;
  job(id: string, options?: CallOptions): Promise<JobView>;
  /** The job, once it has succeeded, broken or been cancelled. */
  ended(id: string, options?: CallOptions): Promise<JobView>;
  cancel(id: string, options?: CallOptions): Promise<JobView>;
  retry(id: string, options?: CallOptions): Promise<JobView>;
  /** Any other route, by its path below `/api/v1`. `@millrace/sdk/api` has the types of the answers. */
  request<Answer = unknown>(method: string, path: string, body?: unknown, options?: CallOptions): Promise<Answer>;
}

/** An answer that is not a success. */
export class Refused extends Error {
  override readonly name: string = "Refused";
  readonly status: number;
  /** The fields at fault. */
  readonly errors: NonNullable<Problem["errors"]>;

  constructor({ status, detail, errors = [] }: Pick<Problem, "status" | "detail" | "errors">) {
    super(detail);
    this.status = status;
    this.errors = errors;
  }
}

export class JobFailed extends Error {
  override readonly name: string = "JobFailed";
  readonly job: JobView;

  constructor(job: JobView) {
    const how = job.state === "cancelled" ? "was cancelled" : `broke: ${job.error?.message}`;
    super(`job ${job.id} (${job.activity}) ${how}`);
    this.job = job;
  }
}

/**
 * Names a stored secret where an input has a secret field. It is typed as the string that the activity will get.
 *
 * @example
 * await client.run("shop.sync", { password: namedSecret("shop") });
 */
export function namedSecret(name: string): string {
  return { secret: name } as unknown as string;
}

/**
 * A client of a node's HTTP API, typed by a plugin or a union of plugins.
 *
 * @example
 * import type shop from "./plugins/shop.ts";
 * const client = createClient<typeof shop>({ url, token });
 * const { number } = await client.run("shop.invoice", { orderId: "A-1" });
 */
export function createClient<Offering = Plugin>({ url, token, fetch: send = fetch }: ClientOptions): Client<Offering> {
  if (!/^https?:\/\//i.test(url)) throw new TypeError(`url must be a node's address, such as http://127.0.0.1:7410`);
  // The error of `fetch` would quote it.
  if (!/^[!-~]+$/.test(token ?? ""))
    throw new TypeError("token must be a token of that node, with no space or line end");
  const base = `${url.replace(/\/+$/, "")}/api/v1`;
  const pathOf = (id: string): string => `/jobs/${encodeURIComponent(id)}`;

  async function request<Answer>(method: string, path: string, body?: unknown, options?: CallOptions): Promise<Answer> {
    const response = await send(base + path, {
      method,
      headers: { authorization: `Bearer ${token}`, ...(body !== undefined && { "content-type": "application/json" }) },
      body: body === undefined ? undefined : stringifyJson(body),
      // One that is followed turns a POST into a GET, whose answer would pass for a success.
      redirect: "manual",
      signal: options?.signal,
    });
    const { status, ok, headers } = response;
    const text = await response.text();
    if (status === 204) return undefined as Answer;
    if (!/^application\/(problem\+)?json/.test(headers.get("content-type") ?? ""))
      throw new Refused({
        status,
        detail: `${url} answered ${status}, but not as a Millrace node does. Check the url.`,
      });
    if (ok) return parseJson(text) as Answer;
    throw new Refused({ detail: `${url} answered ${status}`, ...(parseJson(text) as object), status });
  }

  async function ended(id: string, options?: CallOptions): Promise<JobView> {
    for (;;) {
      const began = Date.now();
      const job = await request<JobView>("GET", `${pathOf(id)}?${WAIT}`, undefined, options);
      if (hasEnded(job)) return job;
      await new Promise((resolve) => setTimeout(resolve, Math.max(0, began + LEAST_BETWEEN_WAITS - Date.now())));
    }
  }

  function post(path: string, activity: string, input?: unknown, given: EnqueueOptions & CallOptions = {}) {
    const { signal, ...options } = given;
    return request<Accepted>("POST", path, { ...options, activity, input }, { signal });
  }

  const client: Client = {
    request,
    ended,
    enqueue: (activity, input, options) => post("/jobs", activity, input, options),
    async run(activity, input, options) {
      const first = await post(`/jobs?${WAIT}`, activity, input, options);
      const job = "output" in first ? (first as JobView) : await ended(first.id, options);
      if (job.state !== "succeeded") throw new JobFailed(job);
      return job.output;
    },
    job: (id, options) => request("GET", pathOf(id), undefined, options),
    cancel: (id, options) => request("POST", `${pathOf(id)}/cancel`, {}, options),
    retry: (id, options) => request("POST", `${pathOf(id)}/retry`, {}, options),
  };
  return client as unknown as Client<Offering>;
}

const hasEnded = ({ state }: JobView): boolean => state === "succeeded" || state === "broken" || state === "cancelled";
