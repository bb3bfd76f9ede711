import type { Role } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import type { Context } from "hono";
import { z } from "zod";
import type { Caller } from "../kernel/caller.ts";
import type { Deed } from "./gate.ts";

/** One operation of the API. The router and the OpenAPI document are both made from these. */
export interface Route<Query extends z.ZodObject = z.ZodObject> {
  method: "get" | "post" | "put" | "patch" | "delete";
  /** Below /api/v1, with `{parameters}`. */
  path: string;
  /** The path starts at the server's root instead, and is no part of the OpenAPI document. */
  root?: true;
  /** No session is taken, since a link could then make a browser do it. A token may come as the Basic password. */
  tokenOnly?: true;
  id: string;
  summary: string;
  /** Who may call it. */
  roles: readonly Role[] | "open";
  /** Whether each success goes to the audit even if the handler says nothing. The default is all but GET and open routes. */
  audited?: boolean;
  query?: Query;
  /** Descriptions, by name. */
  headers?: Record<string, string>;
  /** For the document. The handler gets the body as it came, and the kernel checks it. */
  body?: z.ZodType;
  /** Describes a body of any type, which the handler reads with `readBody`. */
  anyBody?: string;
  /** Who calls, if the handler finds that out by other means than the gate's, such as a signature. */
  callerOf?(c: Context): Caller | undefined;
  answers: Record<number, { description: string; schema?: z.ZodType; mediaType?: string }>;
  handle(request: RouteRequest<z.output<Query>>): Response | Promise<Response>;
}

export interface RouteRequest<Query = unknown> {
  c: Context;
  caller: Caller;
  query: Query;
  body: unknown;
  /** Hands over the body chunk by chunk, and holds it back while a promise from `take` is open. `mend` ends a 413. */
  readBody(limit: { bytes: number; mend: string }, take: (chunk: Buffer) => Promise<void> | undefined): Promise<void>;
  /** Tells the audit of what has been done. The action and the target are the route's unless given. */
  audit(deed: Partial<Deed>): void;
  /** For an answer that comes late: the caller as it is now. Throws a Refusal if it would no longer be let in. */
  readmit(): Promise<Caller>;
}

export const ADMINS: readonly Role[] = ["admin"];
export const OPERATORS: readonly Role[] = ["admin", "operator"];
export const VIEWERS: readonly Role[] = ["admin", "operator", "viewer"];
/** A trigger's handlers must keep it to its own jobs. */
export const STARTERS: readonly Role[] = ["admin", "operator", "trigger"];
export const EVERY_ROLE: readonly Role[] = ["admin", "operator", "viewer", "trigger"];

export const route = <Query extends z.ZodObject>(described: Route<Query>): Route => described as unknown as Route;

const JSON_HEADERS = {
  "content-type": "application/json",
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
};

export function json(value: unknown, status = 200, headers?: Record<string, string>): Response {
  const text = stringifyJson(value);
  // Text would stay on the heap until its client has read it.
  return new Response(text.length > 65_536 ? Buffer.from(text) : text, {
    status,
    headers: { ...JSON_HEADERS, ...headers },
  });
}

export const noContent = (): Response => new Response(null, { status: 204 });

/** A whole number in a query string. */
export const integerParameter = (schema: z.ZodNumber = z.int()) =>
  z.preprocess((text) => (typeof text === "string" && /^-?\d+$/.test(text) ? Number(text) : text), schema);

/** The `{name}` in a route's path. */
export const nameIn = (c: Context): string => c.req.param("name") as string;
