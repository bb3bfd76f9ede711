import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import type { Page, Problem } from "@millrace/sdk/api";
import { parseJson, stringifyJson } from "@millrace/sdk/json";
import { hanging, note } from "../output/terminal.ts";
import { type Address, findAddress } from "./address.ts";
import type { ClientOptions } from "./options.ts";
import { send } from "./send.ts";

type Query = Record<string, string | number | undefined>;
type Body = string | Uint8Array;
type Reply = { status: number; type: string; text: string };

export const LARGEST_PAGE = 1000;
const SLOW_ANSWER_MS = 5000;
const READ_TIMEOUT_MS = 30_000;
/** A change to every job of a filter takes as long as there are jobs. */
const WRITE_TIMEOUT_MS = 300_000;

/** The path of one job, queue, node or the like. */
export function pathOf(collection: string, name: string): string {
  // A URL drops these segments, escaped or not, and the request would reach another route.
  if (/^\.{0,2}$/.test(name))
    throw new Error(`"${name}" names none of the ${collection}. See "millrace ${collection}".`);
  return `/${collection}/${encodeURIComponent(name)}`;
}

/** A node's refusal, with the fields that it names. */
export class Refused extends Error {
  readonly fields: string[];

  constructor(problem: Pick<Problem, "detail" | "errors">) {
    super(describeProblem(problem));
    this.fields = problem.errors?.map(({ field }) => field) ?? [];
  }
}

/** A node's HTTP API. A refusal or a failure is thrown as an error for the user to read. */
export class Client {
  readonly address: Address;

  constructor(options: ClientOptions) {
    this.address = findAddress(options);
  }

  /** A `patient` read waits as long as a change does. */
  get<Answer>(path: string, query: Query = {}, { patient = false } = {}): Promise<Answer> {
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(query)) if (value !== undefined) search.set(name, String(value));
    return this.#request("GET", search.size > 0 ? `${path}?${search}` : path, undefined, patient);
  }

  /** Every item of a list, from all its pages. */
  async all<Item>(path: string, query: Query = {}): Promise<Page<Item>> {
    const items: Item[] = [];
    let cursor = query.cursor;
    do {
      const page: Page<Item> = await this.get(path, { ...query, limit: LARGEST_PAGE, cursor });
      items.push(...page.items);
      cursor = page.next ?? undefined;
    } while (cursor !== undefined);
    return { items, next: null };
  }

  post<Answer>(path: string, body: unknown = {}): Promise<Answer> {
    return this.#request("POST", path, stringifyJson(body));
  }

  put<Answer>(path: string, body: unknown): Promise<Answer> {
    return this.#request("PUT", path, stringifyJson(body));
  }

  patch<Answer>(path: string, body: unknown): Promise<Answer> {
    return this.#request("PATCH", path, stringifyJson(body));
  }

  delete(path: string): Promise<void> {
    return this.#request("DELETE", path);
  }

  /** Posts bytes as they are. */
  upload<Answer>(path: string, bytes: Uint8Array): Promise<Answer> {
    return this.#request("POST", path, bytes);
  }

  /** A body that may be of any length, and take any time. Without a `type`, it must come as a file. */
  async *download(path: string, type?: string): AsyncGenerator<Uint8Array> {
    const fits = ({ statusCode, headers }: IncomingMessage): boolean =>
      statusCode === 200 && (type ? headers["content-type"] === type : "content-disposition" in headers);
    const { url } = this.address;
    const answer = await this.#exchange("GET", path, {}, async (response) =>
      fits(response) ? { body: response } : replyOf(response),
    );
    if ("type" in answer) {
      this.#interpret(answer);
      throw this.#strange(answer);
    }
    try {
      yield* answer.body;
    } catch (error) {
      throw new Error(`the answer from ${url} broke off (${causeOf(error)}). The node's log may have the cause.`);
    }
  }

  async #request<Answer>(method: string, path: string, body?: Body, patient = true): Promise<Answer> {
    const signal = AbortSignal.timeout(patient ? WRITE_TIMEOUT_MS : READ_TIMEOUT_MS);
    return this.#interpret(await this.#exchange(method, path, { body, signal }, replyOf)) as Answer;
  }

  #interpret(reply: Reply): unknown {
    const { url } = this.address;
    const { status, type, text } = reply;
    if (status === 204) return undefined;
    if (!/^application\/(problem\+)?json/.test(type)) throw this.#strange(reply);
    if (status === 401) throw new Error(`the node at ${url} refused the token. Check MILLRACE_TOKEN or --token.`);
    const answer = parseJson(text);
    if (status >= 300) throw new Refused({ detail: `${url} answered ${status}`, ...(answer as object) });
    return answer;
  }

  #strange({ status }: Reply): Error {
    return new Error(
      `${this.address.url} answered ${status}, but not as a Millrace node does. Check MILLRACE_URL or --url.`,
    );
  }

  async #exchange<Result>(
    method: string,
    path: string,
    { body, signal }: { body?: Body; signal?: AbortSignal },
    read: (response: IncomingMessage) => Promise<Result>,
  ): Promise<Result> {
    const { url, token, fingerprint } = this.address;
    const slow = setTimeout(() => note(`Waiting for the node at ${url} to answer…`), SLOW_ANSWER_MS);
    try {
      const headers = {
        authorization: `Bearer ${token}`,
        ...(typeof body === "string" && { "content-type": "application/json" }),
      };
      return await read(await send(new URL(`${url}/api/v1${path}`), { method, body, headers, signal }, fingerprint));
    } catch (error) {
      if (/certificate/i.test(causeOf(error) ?? "")) {
        throw new Error(
          `the node at ${url} is not trusted (${causeOf(error)}). Use a name that its certificate has, and name a private authority's certificate in ${process.versions.deno ? "DENO_CERT" : "NODE_EXTRA_CA_CERTS"}.`,
        );
      }
      throw new Error(
        `no node answers at ${url} (${causeOf(error)}). Start one with "millrace start", or check the address.`,
      );
    } finally {
      clearTimeout(slow);
    }
  }
}

async function replyOf(response: IncomingMessage): Promise<Reply> {
  return { status: response.statusCode ?? 0, type: response.headers["content-type"] ?? "", text: await text(response) };
}

function causeOf(error: unknown): string | undefined {
  const failure = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
  return failure.message || failure.code;
}

function describeProblem({ detail, errors = [] }: Pick<Problem, "detail" | "errors">): string {
  const unsaid = errors.filter(({ field, message }) => !detail.includes(message) || !detail.includes(field));
  return hanging([detail, ...unsaid.map(({ field, message }) => `${field}: ${message}`)].join("\n"));
}
