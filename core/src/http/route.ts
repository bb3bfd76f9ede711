import { stringifyJson } from "@millrace/sdk/json";
import type { Context } from "hono";
import { z } from "zod";

/** One operation of the API. The router and the OpenAPI document are both made from these. */
export interface Route<Query extends z.ZodObject = z.ZodObject> {
  method: "get" | "post" | "put" | "delete";
  /** Below /api/v1, with `{parameters}`. */
  path: string;
  id: string;
  summary: string;
  query?: Query;
  /** Descriptions, by name. */
  headers?: Record<string, string>;
  /** For the document. The handler gets the body as it came, and the kernel checks it. */
  body?: z.ZodType;
  answers: Record<number, { description: string; schema?: z.ZodType; mediaType?: string }>;
  handle(request: { c: Context; query: z.output<Query>; body: unknown }): Response | Promise<Response>;
}

export const route = <Query extends z.ZodObject>(described: Route<Query>): Route => described as unknown as Route;

export function json(value: unknown, status = 200, headers?: Record<string, string>): Response {
  return new Response(stringifyJson(value), { status, headers: { "content-type": "application/json", ...headers } });
}

export const noContent = (): Response => new Response(null, { status: 204 });

/** A whole number in a query string. */
export const integerParameter = (schema: z.ZodNumber = z.int()) =>
  z.preprocess((text) => (typeof text === "string" && /^-?\d+$/.test(text) ? Number(text) : text), schema);
