import type { Page, Problem } from "@millrace/sdk/api";
import { parseJson, stringifyJson } from "@millrace/sdk/json";

const PATIENCE = 15_000;

/** The node answered with problem details. */
export class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

/** No answer came, or the one that came was not the node's. */
export class Unreachable extends Error {
  constructor(cause: unknown) {
    super("The node does not answer. Check that it is running, and try again.", { cause });
  }
}

export type Query = Record<string, string | number | undefined>;

export interface Api {
  get<Answer>(path: string, query?: Query): Promise<Answer>;
  /** Every page of a list that is short by nature, such as that of the queues. */
  all<Item>(path: string): Promise<Item[]>;
  /** With `basedOn`, a definition is changed only if it is still at that version. */
  send<Answer>(
    method: "POST" | "PUT" | "PATCH" | "DELETE",
    path: string,
    body?: unknown,
    basedOn?: number,
  ): Promise<Answer>;
  /** An answer to be read as it arrives. */
  open(path: string, signal: AbortSignal): Promise<Response>;
}

/** `?a=1&b=2`, without the empty values. */
export function queryString(query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

function unreachable(cause: unknown): never {
  throw new Unreachable(cause);
}

/** The HTTP API of the node that served the page. Without `token`, it is called with the session's cookie. */
export function createApi({ token, onRefused }: { token?: string; onRefused?(): void } = {}): Api {
  async function request(path: string, init: RequestInit): Promise<Response> {
    const headers = {
      ...(token && { authorization: `Bearer ${token}` }),
      "content-type": "application/json",
      ...init.headers,
    };
    const response = await fetch(`api/v1${path}`, { ...init, headers, cache: "no-store" }).catch(unreachable);
    if (response.ok) return response;
    if (response.status === 401 || response.status === 403) onRefused?.();
    if (!response.headers.get("content-type")?.includes("json")) unreachable(response.status);
    throw new Refusal(await response.json());
  }

  async function call<Answer>(path: string, init: RequestInit): Promise<Answer> {
    const response = await request(path, { ...init, signal: AbortSignal.timeout(PATIENCE) });
    const text = await response.text().catch(unreachable);
    return (text ? parseJson(text) : undefined) as Answer;
  }

  return {
    get: (path, query = {}) => call(path + queryString(query), {}),
    send: (method, path, body, basedOn) =>
      call(path, {
        method,
        headers: basedOn === undefined ? {} : { "if-match": `"${basedOn}"` },
        body: body === undefined ? undefined : stringifyJson(body),
      }),
    open: (path, signal) => request(path, { signal }),
    async all<Item>(path: string): Promise<Item[]> {
      const items: Item[] = [];
      let cursor: string | undefined;
      do {
        const page = await call<Page<Item>>(path + queryString({ limit: 1000, cursor }), {});
        items.push(...page.items);
        cursor = page.next ?? undefined;
      } while (cursor);
      return items;
    },
  };
}
