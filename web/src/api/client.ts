import type { Page, Problem } from "@millrace/sdk/api";
import { parseJson, stringifyJson } from "@millrace/sdk/json";
import { translate } from "../i18n/texts.ts";

/** For a read. A change is waited for as long as it takes: giving up would not undo it. */
const PATIENCE = 15_000;

/** The node answered with problem details. */
export class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

export const refusedWith = (error: unknown, status: number): boolean =>
  error instanceof Refusal && error.problem.status === status;

/** No answer came, or the one that came was not the node's. */
export class Unreachable extends Error {
  constructor(cause: unknown) {
    super(
      translate([
        "The node does not answer. Check that it is running, and try again.",
        "Uzel neodpovídá. Ověřte, že běží, a zkuste to znovu.",
        "Uzol neodpovedá. Overte, že beží, a skúste to znova.",
      ]),
      { cause },
    );
  }
}

export type Query = Record<string, string | number | undefined>;

export interface Api {
  get<Answer>(path: string, query?: Query): Promise<Answer>;
  /** Every page of a list that is short by nature, such as that of the queues. */
  all<Item>(path: string, query?: Query): Promise<Item[]>;
  /** With `basedOn`, a definition is changed only if it is still at that version; 0 asks that it be new. */
  send<Answer>(
    method: "POST" | "PUT" | "PATCH" | "DELETE",
    path: string,
    body?: unknown,
    basedOn?: number,
  ): Promise<Answer>;
  /** Posts bytes as they are. */
  upload<Answer>(path: string, bytes: Blob): Promise<Answer>;
  /** An answer to be read as it arrives. */
  open(path: string, signal: AbortSignal): Promise<Response>;
}

/** `?a=1&b=2`, without the empty values. */
export function queryString(query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

/** `/queues/a%20b/pause` from `"/queues", "a b", "pause"`. */
export const pathOf = (base: string, ...names: string[]): string => [base, ...names.map(encodeURIComponent)].join("/");

/** Relative to the page. Only the profiles' hooks stand outside the API's own path. */
export const addressOf = (path: string): string => (path.startsWith("/hooks/") ? `.${path}` : `api/v1${path}`);

function preconditionOf(version?: number): Record<string, string> {
  if (version === undefined) return {};
  return version === 0 ? { "if-none-match": "*" } : { "if-match": `"${version}"` };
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
    const response = await fetch(addressOf(path), { ...init, headers, cache: "no-store" }).catch(unreachable);
    if (response.ok) return response;
    if (response.status === 401 || response.status === 403) onRefused?.();
    if (!response.headers.get("content-type")?.includes("json")) unreachable(response.status);
    throw new Refusal(await response.json());
  }

  async function call<Answer>(path: string, init: RequestInit): Promise<Answer> {
    const response = await request(path, { ...init, signal: init.method ? undefined : AbortSignal.timeout(PATIENCE) });
    const text = await response.text().catch(unreachable);
    return (text ? parseJson(text) : undefined) as Answer;
  }

  return {
    get: (path, query = {}) => call(path + queryString(query), {}),
    send: (method, path, body, basedOn) =>
      call(path, {
        method,
        headers: preconditionOf(basedOn),
        body: body === undefined ? undefined : stringifyJson(body),
      }),
    upload: (path, body) =>
      call(path, { method: "POST", headers: { "content-type": body.type || "application/octet-stream" }, body }),
    open: (path, signal) => request(path, { signal }),
    async all<Item>(path: string, query?: Query): Promise<Item[]> {
      const items: Item[] = [];
      let cursor: string | undefined;
      do {
        const page = await call<Page<Item>>(path + queryString({ ...query, limit: 1000, cursor }), {});
        items.push(...page.items);
        cursor = page.next ?? undefined;
      } while (cursor);
      return items;
    },
  };
}
